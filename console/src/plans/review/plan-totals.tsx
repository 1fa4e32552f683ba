import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { keeperOf } from '../../accounts/keeper';
import { useBankAccounts } from '../../api/lookups';
import type { BankAccount } from '../../api/types';
import { sum } from '../../format/amounts';
import { accountNumberOf, counted } from '../../format/text';
import { Amount } from '../../ui/amount';
import { Loaded } from '../../ui/loaded';
import { Status } from '../../ui/status';
import { type Column, Detail, Table } from '../../ui/lists/table';
import { BookTotals } from './book-totals';
import { outputsOf } from '../step-amounts';
import type { Review } from './use-review';

interface Payer {
  asset: string;
  bankAccount?: BankAccount;
  count: number;
  /** Absent while a rate has yet to settle one of the amounts. */
  total?: string;
}

/** One for each currency, as an account keeps a currency at one bank account. */
export function payersOf({ plan, status, results }: Review, bankAccounts: BankAccount[]): Payer[] {
  const outputs = outputsOf(plan.steps, results);
  const payouts = plan.steps.flatMap((step, index) =>
    step.type === 'pay' ? [{ asset: step.asset, index, amount: outputs[index]?.amount }] : [],
  );
  return [...new Set(payouts.map(({ asset }) => asset))].sort().map((asset) => {
    const own = payouts.filter((payout) => payout.asset === asset);
    const amounts = own.flatMap(({ amount }) => amount ?? []);
    const id =
      status.payments?.find((payment) => payment.asset === asset)?.bankAccountId ??
      results?.[own[0]?.index ?? 0]?.bankAccountId;
    const bankAccount =
      bankAccounts.find(({ bankAccountId }) => bankAccountId === id) ??
      keeperOf(bankAccounts, plan.account, asset);
    const total = amounts.length === own.length ? sum(amounts) : undefined;
    return { asset, bankAccount, count: own.length, total };
  });
}

const PAYER_COLUMNS: Column<Payer>[] = [
  {
    header: 'Paying bank account',
    cell: ({ asset, bankAccount }) =>
      bankAccount ? (
        <>
          {bankAccount.name}
          <Detail>{accountNumberOf(bankAccount)}</Detail>
        </>
      ) : (
        <Status tone="bad" label={`None for ${asset}`} />
      ),
  },
  {
    header: 'Total',
    kind: 'amount',
    cell: ({ asset, total, count }) => (
      <>
        <strong>{total ? <Amount asset={asset} amount={total} /> : `${asset}, by the rate`}</strong>
        <Detail>{counted(count, 'payment')}</Detail>
      </>
    ),
  },
];

/** Totals by currency, and the bank accounts that pay them. */
export function PlanTotals({ review }: { review: Review }): ReactNode {
  return (
    <Loaded query={useBankAccounts()}>
      {(bankAccounts) => (
        <>
          {review.plan.steps.some(({ type }) => type === 'pay') ? (
            <Table
              label="Totals and paying bank accounts"
              columns={PAYER_COLUMNS}
              rows={payersOf(review, bankAccounts)}
              keyOf={({ asset }) => asset}
            />
          ) : (
            <Text size="sm" c="dimmed">
              Nothing leaves the bank. This plan moves money within the books.
            </Text>
          )}
          <BookTotals review={review} />
        </>
      )}
    </Loaded>
  );
}
