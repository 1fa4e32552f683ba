import type { Payment } from '../../../payments/payment.entity.js';
import { takeTurns } from '../../../platform/threads/packed.js';
import { type ReportItem, exactMoney } from '../../formats/bank-report.js';
import { isDebitOf } from '../../messages/interpret-item.js';
import type { Target } from '../../messages/payment-finder.js';
import { EntryHearing } from './entry-hearing.js';
import type { Hearing } from './hearing.js';

/** The payments that are not rejected if the amount is theirs, all if it is the whole batch's, else none. */
export function debitedBy(item: ReportItem, targets: Target[]): Target[] {
  const batch = inCurrencyOf(item, targets);
  return [standingOf(batch), batch].find((payments) => fits(item, payments)) ?? [];
}

export function fits(item: ReportItem, targets: Target[]): boolean {
  const asset = targets[0]?.payment.asset;
  if (!asset || targets.some(({ payment }) => payment.asset !== asset)) return false;
  return isDebitOf(item, { asset, units: totalOf(targets) });
}

/** Looks again at batches' debits that did not fit. A rejection may have made one fit, or ruled that out. */
export async function hearWaiting(hearing: Hearing): Promise<void> {
  for (const mention of hearing.mentions.waiting()) {
    const line = hearing.lines.get(mention.lineId);
    if (line?.dismissed || line?.byHand) continue;
    await takeTurns();
    const { item, origin, isTold } = mention.waiting;
    const entry = new EntryHearing(hearing, origin, false);
    const batch = inCurrencyOf(item, entry.targetsOf(item));
    const debited = debitedBy(item, batch);
    if (debited.length > 0) {
      hearing.mentions.remove(mention);
      if (!mention.lineId) hearing.matchedLate.push(item);
      for (const target of debited) entry.debit(target);
    } else if (!isTold && item.amount && !mayFitLater(item, standingOf(batch))) {
      // The rejected ones too, so that it makes no difference when they were rejected.
      for (const target of batch) hearing.apply(target, { signal: 'debitMismatch' });
      hearing.mentions.remove(mention);
      hearing.mentions.wait(mention.fileId, { item, origin, isTold: true });
    }
  }
}

/** Whether the payment is flagged only because this line's debit did not fit its batch. */
export function isDoubtedOnlyBy(hearing: Hearing, lineId: string, payment: Payment): boolean {
  if (payment.attention !== 'debit_mismatch' || payment.returns.length > 0) return false;
  if (hearing.mentions.of(payment.id).some(({ role }) => role === 'other')) return false;
  const told = hearing.mentions
    .waiting()
    .filter(({ fileId, waiting }) => fileId === payment.fileId && waiting.isTold);
  return told.length > 0 && told.every((mention) => mention.lineId === lineId);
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

function standingOf(batch: Target[]): Target[] {
  return batch.filter(({ payment }) => payment.status !== 'rejected');
}

function totalOf(targets: Target[]): bigint {
  return targets.reduce((sum, { payment }) => sum + BigInt(payment.amount), 0n);
}
