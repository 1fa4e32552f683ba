import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/types';
import type { Money } from '../../format/amounts';
import { formatWholeDay } from '../../format/dates';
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
  const shown = payees.length > MOST_SHOWN ? largestOf(payees) : payees;
  const others = payees.length - shown.length;
  return (
    <div>
      <Table label="Who is paid" columns={COLUMNS} rows={shown} keyOf={({ index }) => index} />
      <Text size="sm" mt={4}>
        To be paid{' '}
        {plan.executionDate ? (
          <>
            on <strong>{formatWholeDay(plan.executionDate)}</strong>
          </>
        ) : (
          'as soon as possible'
        )}
        .
      </Text>
      {others > 0 && (
        <Text size="xs" c="dimmed" mt={4}>
          These are the largest in each currency. The plan's steps have{' '}
          {counted(others, 'more payment')}.
        </Text>
      )}
    </div>
  );
}

const BY_VALUE = new Intl.Collator('en', { numeric: true });

/** Currencies cannot be compared here, so each has its share of the rows. */
function largestOf(payees: Payee[]): Payee[] {
  const byAsset = [...Map.groupBy(payees, ({ step }) => step.asset).values()];
  return byAsset.flatMap((same) =>
    same.toSorted(largestFirst).slice(0, Math.ceil(MOST_SHOWN / byAsset.length)),
  );
}

function largestFirst(one: Payee, other: Payee): number {
  return BY_VALUE.compare(other.output?.amount ?? '', one.output?.amount ?? '');
}
