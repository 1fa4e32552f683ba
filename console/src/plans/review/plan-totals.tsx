import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { keeperOf } from '../../accounts/keeper';
import { useBankAccounts } from '../../api/lookups';
import type { BankAccount, Payment, Schemas } from '../../api/types';
import {
  type Money,
  formatTotals,
  isZero,
  negated,
  sum,
  totalsByAsset,
} from '../../format/amounts';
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
  fromAsset: string;
  /** What is set aside for it, if the bank converts. */
  cost: Money[];
  bankAccount?: Schemas['BankAccountView'] | BankAccount;
  count: number;
  /** Those of them that were cancelled or came back. */
  unpaid: string;
  /** Absent while a rate has yet to settle one of the amounts. */
  total?: string;
}

/** One for each currency, and for each that the bank converts it from. An account keeps a currency at one bank account. */
function payersOf({ plan, status, results, trial }: Review, bankAccounts: BankAccount[]): Payer[] {
  const outputs = outputsOf(plan.steps, results);
  const paymentOf = new Map(status.payments?.map((payment) => [payment.step, payment]));
  const payouts = plan.steps.flatMap((step, index) =>
    step.type === 'pay'
      ? {
          asset: step.asset,
          fromAsset: step.fromAsset ?? step.asset,
          output: outputs[index],
          input: results?.[index]?.input,
          payment: paymentOf.get(index),
        }
      : [],
  );
  const kinds = Map.groupBy(payouts, ({ asset, fromAsset }) => `${asset} ${fromAsset}`);
  return [...kinds.keys()].sort().map((kind) => {
    const same = kinds.get(kind) ?? [];
    const [asset = '', fromAsset = ''] = kind.split(' ');
    const payments = same.flatMap(({ payment }) => payment ?? []);
    const amounts =
      payments.length > 0 ? payments.map(stillPaid) : same.map(({ output }) => output?.amount);
    const known = amounts.filter((amount) => amount !== undefined);
    // The trial's own, since its version stands for that and the list may be older.
    const bankAccount =
      trial?.bankAccounts.find((payer) => payer.asset === fromAsset) ??
      bankAccounts.find(({ bankAccountId }) => bankAccountId === payments[0]?.bankAccountId) ??
      keeperOf(bankAccounts, plan.account, fromAsset);
    return {
      asset,
      fromAsset,
      bankAccount,
      count: amounts.length,
      unpaid: unpaidInWords(countByStatus(payments)),
      total: known.length === amounts.length ? sum(known) : undefined,
      cost: totalsByAsset(
        same.flatMap(({ input, payment }) =>
          payment && isZero(stillPaid(payment)) ? [] : (input ?? []),
        ),
      ),
    };
  });
}

/** What comes back of a converted payment is in another currency, so it takes off the whole. */
function stillPaid({ status, amount, debit, returnedAmount }: Payment): string {
  const isAllBack = status === 'cancelled' || status === 'rejected' || (debit && returnedAmount);
  return sum([amount, negated(isAllBack ? amount : (returnedAmount ?? '0'))]);
}

const PAYER_COLUMNS: Column<Payer>[] = [
  {
    header: 'Paying bank account',
    cell: ({ fromAsset, bankAccount }) =>
      bankAccount ? (
        <>
          {bankAccount.name}
          <Detail>{accountNumberOf(bankAccount)}</Detail>
        </>
      ) : (
        <Status tone="bad" label={`None for ${fromAsset}`} />
      ),
  },
  {
    header: 'Total',
    kind: 'amount',
    cell: ({ asset, total, count, unpaid, cost }) => (
      <>
        <strong>{total ? <Amount asset={asset} amount={total} /> : `${asset}, by the rate`}</strong>
        <Detail>
          {counted(count, 'payment')}
          {unpaid && `, less ${unpaid}`}
        </Detail>
        {cost.length > 0 && <Detail>for about {formatTotals(cost)}</Detail>}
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
              keyOf={({ asset, fromAsset }) => asset + fromAsset}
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
