import { toBankId } from '../../../payments/bank-ids.js';
import { takeTurns } from '../../../platform/threads/packed.js';
import type { ReportItem } from '../../iso20022/reading/bank-report.js';
import { isDebitOf } from '../../messages/interpret-item.js';
import { type Outcome, viewItem } from '../../messages/messages.views.js';
import type { Target } from '../../messages/payment-finder.js';
import { EntryHearing } from './entry-hearing.js';
import type { Minutes } from './hear-statuses.js';
import type { Hearing } from './hearing.js';
import { isFrom } from './mentions.js';

/** What an entry says of whole batches comes first, since its details may list only a part, or too much. */
export async function hearEntry(
  entry: EntryHearing,
  items: ReportItem[],
  minutes?: Minutes,
): Promise<void> {
  const named = items.flatMap((item) =>
    item.scope === 'transaction' && item.kind === 'debit' ? entry.targetsOf(item) : [],
  );
  const covered = new Map<string, Outcome>();
  const byBatch = new Map<ReportItem, Target[]>();
  let waits = false;
  for (const item of items.filter(({ scope }) => scope !== 'transaction')) {
    // Banks echo the batch's id on each payment that they book singly, with or without a fee.
    if (item.isSummary && (fits(item, named) || isOnePayment(items, named))) continue;
    const batch = entry.targetsOf(item);
    const ids = new Set(batch.map(({ payment }) => payment.id));
    const listed = named.filter(({ payment }) => ids.has(payment.id));
    if (!batch[0] || (item.isSummary && fits(item, listed))) continue;
    const debited = debitedBy(item, batch);
    if (debited.length === 0) wait(entry, item, batch[0].payment.fileId);
    waits ||= debited.length === 0 && listed.length > 1;
    entry.hearing.finder.speakFor(debited.length);
    for (const target of debited) covered.set(target.payment.id, entry.debit(target));
    // Details may list a rejected payment, which the line then leaves out.
    if (debited.length > 0) for (const id of ids) covered.set(id, covered.get(id) ?? 'ignored');
    byBatch.set(
      item,
      debited.filter(({ payment }) => !listed.some((one) => one.payment.id === payment.id)),
    );
    await takeTurns();
  }

  for (const item of items) {
    const targets =
      item.scope === 'transaction' ? entry.targetsOf(item) : (byBatch.get(item) ?? []);
    if (targets.length === 0 && !item.isSummary) {
      if (entry.origin.source === entry.origin.type) minutes?.unmatched.push(item);
      minutes?.outcomes.push(viewItem(item, 'unmatched'));
    }
    for (const target of targets) {
      const { id } = target.payment;
      const known = item.kind === 'debit' ? covered.get(id) : undefined;
      const outcome = known ?? (waits && item.isUnderbooked ? 'ignored' : entry.hear(item, target));
      minutes?.outcomes.push(viewItem(item, outcome, toBankId(id)));
    }
    if (items.length > 1) await takeTurns();
  }
}

/** A rejection may have made a batch's debit fit. */
export async function hearWaiting(hearing: Hearing): Promise<void> {
  for (const mention of [...hearing.mentions.waiting]) {
    const line = hearing.lines.get(mention.lineId);
    if (!mention.waiting || line?.dismissed || line?.byHand) continue;
    await takeTurns();
    const { item, origin } = mention.waiting;
    const entry = new EntryHearing(hearing, origin, false);
    const debited = debitedBy(item, entry.targetsOf(item));
    if (debited.length === 0) continue;
    hearing.mentions.remove(mention);
    if (!mention.lineId) hearing.matchedLate.push(item);
    for (const target of debited) entry.debit(target);
  }
}

/** The payments that are not rejected if the amount is theirs, all if it is the whole batch's, else none. */
function debitedBy(item: ReportItem, targets: Target[]): Target[] {
  // A file of several currencies is debited in each of them.
  const inCurrency = targets.filter(({ payment }) => payment.asset === item.amount?.currency);
  const batch = inCurrency.length > 0 ? inCurrency : targets;
  const standing = batch.filter(({ payment }) => payment.status !== 'rejected');
  return [standing, batch].find((payments) => fits(item, payments)) ?? [];
}

function isOnePayment([item, summary, ...more]: ReportItem[], named: Target[]): boolean {
  return (
    item !== undefined &&
    more.length === 0 &&
    item.amount?.value === summary?.amount?.value &&
    fits(item, named)
  );
}

function fits(item: ReportItem, targets: Target[]): boolean {
  const asset = targets[0]?.payment.asset;
  if (!asset || targets.some(({ payment }) => payment.asset !== asset)) return false;
  return isDebitOf(item, {
    asset,
    units: targets.reduce((sum, { payment }) => sum + BigInt(payment.amount), 0n),
  });
}

function wait({ hearing, origin, isMute }: EntryHearing, item: ReportItem, fileId: string): void {
  const isKnown = [...hearing.mentions.waiting].some(
    (known) =>
      isFrom(known, origin) && JSON.stringify(known.waiting?.item) === JSON.stringify(item),
  );
  if (!isMute && !isKnown)
    hearing.mentions.add(origin, { fileId, role: 'waiting', waiting: { item, origin } });
}
