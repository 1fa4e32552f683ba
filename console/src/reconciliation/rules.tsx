import { Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import type { BankAccount, LineDetails, Schemas } from '../api/types';
import { PendingProposals, SecondPersonNote } from '../approvals/second-person';
import { formatMoney, isNegative } from '../format/amounts';
import { readAmount } from '../format/typed-amount';
import { ActionDialog } from '../forms/action-dialog';
import type { FormProps } from '../forms/dialog-form';
import { AmountField, ChoiceField, CodeField, Fields, TextField } from '../forms/fields';
import type { Sending } from '../forms/use-action-form';
import { useMay } from '../session/session';
import { PagedTable } from '../ui/lists/paged-table';
import { type Column, Detail } from '../ui/lists/table';
import { useSearch } from '../ui/use-search';
import { KeptAccountField, soleAccountOf } from './kept-account-field';

type Rule = Schemas['RuleView'];
type TypedRule = {
  direction: Rule['direction'];
  text: string;
  account: string;
  maxAmount: string;
  code: string;
};

const DIRECTIONS = [
  { value: 'debit', label: 'Money out, as a withdrawal' },
  { value: 'credit', label: 'Money in, as a deposit' },
];

/** The form for a new rule, which starts from the line if one is given. */
export function ruleForm(bankAccount: BankAccount, line?: LineDetails): FormProps<TypedRule> {
  const { bankAccountId } = bankAccount;
  return {
    name: `rule-${line?.lineId ?? 'new'}`,
    confirm: 'Make rule',
    initial: {
      direction: !line || isNegative(line.amount) ? 'debit' : 'credit',
      text: line?.counterparty ?? line?.text ?? '',
      account: soleAccountOf(bankAccount),
      maxAmount: '',
      code: line?.suggestedCode ?? '',
    },
    blame: { item_mismatch: 'account', unknown_account: 'account' },
    async send(values, { write }) {
      const maxAmount = readAmount(values.maxAmount, 'maxAmount');
      await write.POST('/api/bank/rules', { body: { ...values, bankAccountId, maxAmount } });
      return 'The rule is made. It books lines that arrive from now on.';
    },
    children: (form) => (
      <>
        <Text size="sm">
          A rule books fitting lines of later statements by itself, unless they may be a payment's,
          or expected money. Lines that are open now stay open.
        </Text>
        <TextField form={form} path="text" label="Party or text contains" />
        <Fields>
          <ChoiceField form={form} path="direction" label="Books" choices={DIRECTIONS} />
          <KeptAccountField form={form} bankAccount={bankAccount} />
          <AmountField form={form} path="maxAmount" label="Up to (optional)" />
          <CodeField form={form} path="code" />
        </Fields>
        {form.values.direction === 'debit' && <SecondPersonNote />}
      </>
    ),
  };
}

export function Rules({ bankAccount }: { bankAccount: BankAccount }): ReactNode {
  const { bankAccountId, asset } = bankAccount;
  const [{ cursor }] = useSearch();
  const rules = useApi('get', '/api/bank/rules', { params: { query: { bankAccountId, cursor } } });
  const mayEdit = useMay('reconcile');
  const columns: Column<Rule>[] = [
    {
      header: 'Rule',
      cell: ({ text, direction, account, maxAmount, code }) => (
        <>
          Lines with “{text}”
          <Detail>
            Booked as {direction === 'debit' ? 'withdrawals from' : 'deposits to'} {account}
            {maxAmount && `, up to ${formatMoney({ asset, amount: maxAmount })} each`}
            {code && `, with the code ${code}`}
          </Detail>
        </>
      ),
    },
    { header: 'Actions', kind: 'controls', cell: (rule) => mayEdit && <DeleteRule rule={rule} /> },
  ];
  return (
    <Stack gap="md">
      <PendingProposals actions={['rule.create']} />
      {mayEdit && (
        <Group>
          <ActionDialog label="New rule" title="New rule" {...ruleForm(bankAccount)} />
        </Group>
      )}
      <PagedTable
        label="Rules"
        query={rules}
        columns={columns}
        keyOf={({ ruleId }) => ruleId}
        empty="No rules. One can book regular lines, such as bank fees, by itself."
      />
    </Stack>
  );
}

function DeleteRule({ rule: { ruleId, text } }: { rule: Rule }): ReactNode {
  async function send(_values: unknown, { write }: Sending<unknown>): Promise<string> {
    await write.DELETE('/api/bank/rules/{ruleId}', { params: { path: { ruleId } } });
    return 'The rule is deleted.';
  }
  return (
    <ActionDialog
      name={`delete-${ruleId}`}
      label="Delete"
      title={`Delete the rule for “${text}”`}
      confirm="Delete rule"
      isDestructive
      initial={{}}
      send={send}
    >
      {() => <Text size="sm">What it has booked stays booked. Later lines will stay open.</Text>}
    </ActionDialog>
  );
}
