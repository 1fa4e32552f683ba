import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import type { PolicyRule, Schemas } from '../api/types';
import { PROPOSED } from '../approvals/proposal-words';
import { PendingProposals } from '../approvals/second-person';
import { counted } from '../format/text';
import { useMay, useMe } from '../session/session';
import { type Column, Table } from '../ui/lists/table';
import { Loaded } from '../ui/loaded';
import { Page, Section } from '../ui/page';
import { EditPolicy } from './edit-policy';
import { PolicyTrial } from './policy-trial';
import { ruleInSentence } from './policy-words';

type Approver = Schemas['ApproverView'];

const APPROVER_COLUMNS: Column<Approver>[] = [
  { header: 'Approver', cell: ({ actor }) => actor.name },
  {
    header: 'Groups',
    kind: 'share',
    cell: ({ groups }) => groups.join(', ') || <span className="muted">None</span>,
  },
];

export function PolicyPage(): ReactNode {
  const seesAll = useMay('seeAll');
  const [policy, approvers] = [
    useApi('get', '/api/policy'),
    useApi('get', '/api/policy/approvers', {}, { enabled: seesAll }),
  ];
  const edit = useMay('administerAll') && policy.data && approvers.data && (
    <EditPolicy policy={policy.data} approvers={approvers.data.data} />
  );
  return (
    <Page title="Policy" about="Who must approve a plan before it can be executed." actions={edit}>
      <PendingProposals subject="policy" />
      <Stack gap={24} maw={760}>
        <Loaded query={policy}>
          {({ rules }) => (
            <>
              <Section title="Rules">
                <Rules rules={rules} />
              </Section>
              {seesAll && (
                <Section title="Try a payment">
                  <PolicyTrial rules={rules} />
                </Section>
              )}
            </>
          )}
        </Loaded>
        {seesAll && (
          <Section title="Approvers">
            <Loaded query={approvers}>
              {({ data }) => (
                <Table
                  label="Approvers"
                  columns={APPROVER_COLUMNS}
                  rows={data}
                  keyOf={({ actor }) => actor.id}
                  empty="Nobody is an approver."
                />
              )}
            </Loaded>
          </Section>
        )}
      </Stack>
    </Page>
  );
}

function Rules({ rules }: { rules: PolicyRule[] }): ReactNode {
  const { approvals, fourEyes, secondPerson } = useMe().controls;
  const fixed = [
    approvals > 0 && `Every plan needs ${counted(approvals, 'approval')}.`,
    fourEyes && 'Nobody executes a plan that they made.',
  ].filter(Boolean);
  return (
    <>
      <Table
        label="Rules"
        columns={[{ header: 'Every rule that fits a plan applies', cell: ruleInSentence }]}
        rows={rules}
        keyOf={(_, index) => index}
        empty="No rules."
      />
      {fixed.length > 0 && (
        <Text size="sm">Whoever runs this service has also set: {fixed.join(' ')}</Text>
      )}
      <Text size="sm" c="dimmed">
        {secondPerson
          ? 'Because approvals are required, a second person must also approve'
          : 'Once any approval is required, a second person must also approve'}{' '}
        each request to: {Object.values(PROPOSED).join('; ')}.
      </Text>
    </>
  );
}
