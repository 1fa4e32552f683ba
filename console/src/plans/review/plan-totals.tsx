import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { keeperOf } from '../../accounts/keeper';
import { useBankAccounts } from '../../api/lookups';
import type { BankAccount, Payment, Schemas } from '../../api/types';
import { negated, sum } from '../../format/amounts';
import { accountNumberOf, counted } from '../../format/text';
import { Amount } from '../../ui/amount';
import { Facts } from '../../ui/facts';
import { type Column, Detail, Table } from '../../ui/lists/table';
import { Loaded } from '../../ui/loaded';
import { Status } from '../../ui/status';
import { countByStatus, unpaidInWords } from '../plan-words';
import { outputsOf } from '../step-amounts';
import { bookTotalsOf } from './book-totals';
import type { Review } from './use-review';

interface Payer {
  asset: string;
  bankAccount?: Schemas['BankAccountView'] | BankAccount;
  count: number;
  /** Those of them that were cancelled or came back. */
  unpaid: string;
  /** Absent while a rate has yet to settle one of the amounts. */
  total?: string;
}

/** One for each currency, as an account keeps a currency at one bank account. */
function payersOf({ plan, status, results, trial }: Review, bankAccounts: BankAccount[]): Payer[] {
  const outputs = outputsOf(plan.steps, results);
  const payouts = plan.steps.flatMap((step, index) =>
    step.type === 'pay' ? [{ asset: step.asset, amount: outputs[index]?.amount }] : [],
  );
  return [...new Set(payouts.map(({ asset }) => asset))].sort().map((asset) => {
    const payments = status.payments?.filter((payment) => payment.asset === asset) ?? [];
    const amounts =
      payments.length > 0
        ? payments.map(stillPaid)
        : payouts.filter((payout) => payout.asset === asset).map(({ amount }) => amount);
    const known = amounts.filter((amount) => amount !== undefined);
    // The trial's own, since its version stands for that and the list may be older.
    const bankAccount =
      trial?.bankAccounts.find((payer) => payer.asset === asset) ??
      bankAccounts.find(({ bankAccountId }) => bankAccountId === payments[0]?.bankAccountId) ??
      keeperOf(bankAccounts, plan.account, asset);
    const total = known.length === amounts.length ? sum(known) : undefined;
    return {
      asset,
      bankAccount,
      count: amounts.length,
      unpaid: unpaidInWords(countByStatus(payments)),
      total,
    };
  });
}

function stillPaid({ status, amount, returnedAmount }: Payment): string {
  const back = status === 'cancelled' || status === 'rejected' ? amount : (returnedAmount ?? '0');
  return sum([amount, negated(back)]);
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
    cell: ({ asset, total, count, unpaid }) => (
      <>
        <strong>{total ? <Amount asset={asset} amount={total} /> : `${asset}, by the rate`}</strong>
        <Detail>
          {counted(count, 'payment')}
          {unpaid && `, less ${unpaid}`}
        </Detail>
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
          {review.plan.steps.some(({ type }) => type !== 'pay') && (
            <Facts of={bookTotalsOf(review)} />
          )}
        </>
      )}
    </Loaded>
  );
}
