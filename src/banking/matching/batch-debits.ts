import { takeTurns } from '../../platform/threads/packed.js';
import { type ReportItem, exactMoney } from '../formats/bank-report.js';
import { EntryEvidence } from './entry-evidence.js';
import { isDebitOf, paysFor } from './interpret-item.js';
import type { LockedPayments, Target } from './locked-payments.js';

/** The payments that are not rejected if the amount is theirs, all if it is the whole batch's, else none. */
export function debitedBy(item: ReportItem, targets: Target[]): Target[] {
  const batch = inCurrencyOf(item, targets);
  return [unrejected(batch), batch].find((payments) => fits(item, payments)) ?? [];
}

export function fits(item: ReportItem, targets: Target[]): boolean {
  return paysFor(
    item,
    targets.map(({ payment }) => payment),
  );
}

/** Looks again at batches' debits that did not fit. A rejection may have made one fit, or ruled that out. */
export async function retryWaitingDebits(payments: LockedPayments): Promise<void> {
  for (const debit of payments.waiting.all) {
    const { item, origin, lineId, hasFlagged } = debit;
    const line = payments.lines.get(lineId);
    if (line?.dismissed || line?.byHand) continue;
    await takeTurns();
    const entry = new EntryEvidence(payments, origin);
    const batch = inCurrencyOf(item, entry.targetsOf(item));
    const debited = debitedBy(item, batch);
    if (debited.length > 0) {
      payments.waiting.remove(debit);
      if (!lineId) payments.waiting.fitted.push(item);
      for (const target of debited)
        entry.addDebit(target, debit.misdirected.includes(target.payment.id));
    } else if (!hasFlagged && item.amount && !mayFitLater(item, unrejected(batch))) {
      // The rejected ones too, so that it makes no difference when they were rejected.
      for (const target of batch) entry.add(target, { says: 'debitMismatch', isOfBatch: true });
      payments.waiting.remove(debit);
      payments.waiting.add({ ...debit, hasFlagged: true });
    }
  }
}

/** One more rejection takes at least the smallest payment off the total. */
function mayFitLater(item: ReportItem, standing: Target[]): boolean {
  const total = totalOf(standing);
  return [exactMoney(item.amount), exactMoney(item.instructedAmount)].some(
    (money) =>
      money &&
      isDebitOf(item, money) &&
      standing.some(
        ({ payment }) =>
          payment.asset === money.asset && money.units <= total - BigInt(payment.amount),
      ),
  );
}

/** A file of several currencies is debited in each of them. */
function inCurrencyOf({ amount }: ReportItem, targets: Target[]): Target[] {
  const inCurrency = targets.filter(({ payment }) => payment.asset === amount?.currency);
  return inCurrency.length > 0 ? inCurrency : targets;
}

function unrejected(batch: Target[]): Target[] {
  return batch.filter(({ payment }) => payment.status !== 'rejected');
}

function totalOf(targets: Target[]): bigint {
  return targets.reduce((sum, { payment }) => sum + BigInt(payment.amount), 0n);
}
