import { Button, Checkbox, Group, Paper, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { FieldFault } from '../api/errors';
import type { PolicyRule, Schemas } from '../api/types';
import { SecondPersonNote, useConfirm } from '../approvals/second-person';
import { moneyIn } from '../format/amounts';
import { firstFewOf } from '../format/text';
import { asTyped, readAmount } from '../format/typed-amount';
import { ActionDialog } from '../forms/action-dialog';
import {
  AccountsField,
  AmountField,
  AssetField,
  ChoiceField,
  Fields,
  TextField,
} from '../forms/fields';
import type { Form, Sending } from '../forms/use-action-form';
import { PolicyTrial } from './policy-trial';
import { ruleInSentence, rulesInWords } from './policy-words';

type Approver = Schemas['ApproverView'];

interface TypedRule {
  approvals: string;
  group: string;
  verifiedOnly: boolean;
  accounts: string[];
  limits: { asset: string; amount: string }[];
}
type Values = { rules: TypedRule[] };

const BLANK_RULE: TypedRule = {
  approvals: '1',
  group: '',
  verifiedOnly: false,
  accounts: [],
  limits: [],
};

function asTypedRule({
  approvals = 0,
  group = '',
  verifiedOnly = false,
  accounts = [],
  over = {},
}: PolicyRule): TypedRule {
  const limits = moneyIn(over).map(({ asset, amount }) => ({ asset, amount: asTyped(amount) }));
  return { approvals: String(approvals), group, verifiedOnly, accounts, limits };
}

function readRule(
  { approvals, group, verifiedOnly, accounts, limits }: TypedRule,
  index: number,
): PolicyRule {
  const at = `rules.${index}.`;
  if (!/^\d{1,2}$/.test(approvals.trim()))
    throw new FieldFault(`${at}approvals`, 'must be a whole number from 0 to 99');
  const over: Record<string, string> = {};
  for (const [place, { asset, amount }] of limits.entries()) {
    if (!asset || asset in over)
      throw new FieldFault(`${at}limits.${place}.asset`, 'must be chosen, and only once');
    over[asset] = readAmount(amount, `${at}limits.${place}.amount`);
    if (!over[asset]) throw new FieldFault(`${at}limits.${place}.amount`, 'is required');
  }
  return {
    ...(limits.length > 0 && { over }),
    ...(accounts.length > 0 && { accounts }),
    approvals: Number(approvals),
    ...(group && { group }),
    ...(verifiedOnly && { verifiedOnly }),
  };
}

/** Undefined while something in it cannot be read. Its fault is told on saving. */
function readableRule(typed: TypedRule): PolicyRule | undefined {
  try {
    return readRule(typed, 0);
  } catch {
    return undefined;
  }
}

function fieldAt(path: string, { rules }: Values): string {
  return path.replace(
    /^rules\.(\d+)\.over\.(\w+)/,
    (_, index: string, asset) =>
      `rules.${index}.limits.${rules[Number(index)]?.limits.findIndex((limit) => limit.asset === asset)}.amount`,
  );
}

export function EditPolicy({
  policy,
  approvers,
}: {
  policy: Schemas['PolicyDto'];
  approvers: Approver[];
}): ReactNode {
  const confirm = useConfirm('Save policy', 'Propose policy');
  async function send(values: Values, { write, version }: Sending<Values>): Promise<string> {
    await write.PUT('/api/policy', { body: { rules: values.rules.map(readRule), version } });
    return 'The policy is changed. It applies to existing drafts too.';
  }
  return (
    <ActionDialog<Values>
      name="edit"
      label="Edit policy"
      title="Edit the policy"
      confirm={confirm}
      size="lg"
      initial={{ rules: policy.rules.map(asTypedRule) }}
      subject={{
        version: policy.version ?? '',
        facts: { 'The policy': rulesInWords(policy.rules) },
      }}
      fieldAt={fieldAt}
      send={send}
    >
      {(form) => (
        <>
          {form.values.rules.map((rule, index) => (
            <RuleFields key={index} form={form} index={index} rule={rule} approvers={approvers} />
          ))}
          <Button variant="default" onClick={() => form.insertListItem('rules', BLANK_RULE)}>
            Add a rule
          </Button>
          <details>
            <summary>Try a payment under these rules</summary>
            <PolicyTrial rules={form.values.rules.flatMap((rule) => readableRule(rule) ?? [])} />
          </details>
          <SecondPersonNote>
            The change needs every approval that the present policy can ask for.
          </SecondPersonNote>
        </>
      )}
    </ActionDialog>
  );
}

function RuleFields(props: {
  form: Form<Values>;
  index: number;
  rule: TypedRule;
  approvers: Approver[];
}): ReactNode {
  const { form, index, rule, approvers } = props;
  const [at, read] = [`rules.${index}.`, readableRule(rule)];
  const groups = [...new Set([...approvers.flatMap((approver) => approver.groups), rule.group])]
    .filter(Boolean)
    .sort();
  const inGroup = approvers
    .filter((approver) => approver.groups.includes(rule.group))
    .map(({ actor }) => actor.name);
  return (
    <Paper withBorder p="sm" radius={8} role="group" aria-label={`Rule ${index + 1}`}>
      <Stack gap="sm">
        <Group justify="space-between" gap="xs" align="flex-start">
          <Text size="sm" fw={500} flex="1 1 14rem">
            {read ? ruleInSentence(read) : `Rule ${index + 1}.`}{' '}
            {rule.group &&
              Boolean(read?.approvals) &&
              `That is ${firstFewOf(inGroup) || 'nobody'}.`}
          </Text>
          <Button variant="subtle" flex="none" onClick={() => form.removeListItem('rules', index)}>
            Remove rule
          </Button>
        </Group>
        <Fields>
          <TextField form={form} path={`${at}approvals`} label="Approvals" inputMode="numeric" />
          <ChoiceField
            form={form}
            path={`${at}group`}
            label="One of them from"
            choices={[{ value: '', label: 'Any approver' }, ...groups]}
          />
        </Fields>
        <Checkbox
          size="xs"
          label="Only verified beneficiaries"
          {...form.getInputProps(`${at}verifiedOnly`, { type: 'checkbox' })}
        />
        {rule.limits.map((_, place) => (
          <Fields key={place} columns={3}>
            <AmountField form={form} path={`${at}limits.${place}.amount`} label="Only over" />
            <AssetField form={form} path={`${at}limits.${place}.asset`} label="Currency" />
            <Button
              variant="subtle"
              mt={{ sm: 26 }}
              onClick={() => form.removeListItem(`${at}limits`, place)}
            >
              Remove limit
            </Button>
          </Fields>
        ))}
        <Group>
          <Button
            variant="subtle"
            onClick={() => form.insertListItem(`${at}limits`, { asset: '', amount: '' })}
          >
            Add a limit
          </Button>
        </Group>
        <AccountsField
          form={form}
          path={`${at}accounts`}
          label="Only for these accounts"
          description="With none ticked, it is for all."
        />
      </Stack>
    </Paper>
  );
}
