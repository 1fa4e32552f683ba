import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/types';
import type { Money } from '../../format/amounts';
import { accountNumberOf, counted } from '../../format/text';
import { Amount } from '../../ui/amount';
import { type Column, Detail, Table } from '../../ui/lists/table';
import { outputsOf } from '../step-amounts';
import type { Review } from './use-review';

const MOST_SHOWN = 5;

interface Payee {
  index: number;
  step: Schemas['PayStep'];
  output?: Money;
}

const COLUMNS: Column<Payee>[] = [
  {
    header: 'Paid to',
    cell: ({ step }) => (
      <>
        {step.beneficiary.name}
        <Detail>{accountNumberOf(step.beneficiary)}</Detail>
      </>
    ),
  },
  {
    header: 'Amount',
    kind: 'amount',
    cell: ({ output }) => (output ? <Amount {...output} /> : 'By the rate'),
  },
];

/** Who is paid, where the list of steps is out of sight. Of many, it shows the largest. */
export function Payees({ review: { plan, results } }: { review: Review }): ReactNode {
  const outputs = outputsOf(plan.steps, results);
  const payees = plan.steps.flatMap((step, index) =>
    step.type === 'pay' ? { index, step, output: outputs[index] } : [],
  );
  if (payees.length === 0) return null;
  const others = payees.length - MOST_SHOWN;
  const shown = others > 0 ? payees.toSorted(largestFirst).slice(0, MOST_SHOWN) : payees;
  return (
    <div>
      <Table label="Who is paid" columns={COLUMNS} rows={shown} keyOf={({ index }) => index} />
      {others > 0 && (
        <Text size="xs" c="dimmed" mt={4}>
          These are the largest amounts. Steps lists {counted(others, 'more payment')}.
        </Text>
      )}
    </div>
  );
}

const BY_VALUE = new Intl.Collator('en', { numeric: true });

function largestFirst(one: Payee, other: Payee): number {
  return BY_VALUE.compare(other.output?.amount ?? '', one.output?.amount ?? '');
}
