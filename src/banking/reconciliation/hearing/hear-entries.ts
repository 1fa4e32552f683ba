import { toBankId } from '../../../payments/bank-ids.js';
import { takeTurns } from '../../../platform/threads/packed.js';
import type { ReportItem } from '../../formats/bank-report.js';
import { type Outcome, viewItem } from '../../messages/messages.views.js';
import type { Target } from '../../messages/payment-finder.js';
import { debitedBy, fits } from './batch-debits.js';
import { EntryHearing } from './entry-hearing.js';
import type { Minutes } from './hear-statuses.js';

/** What an entry's debits of whole batches have done. */
interface BatchesHeard {
  /** By payment. The entry's details have nothing to add for these. */
  outcomes: Map<string, Outcome>;
  /** The payments that each debit paid, and that the details do not list. */
  unlisted: Map<ReportItem, Target[]>;
  /** The details claim more than was booked, which rejections may yet explain. */
  awaitsRejections: boolean;
}

/** What an entry says of whole batches comes first, since its details may list only a part, or too much. */
export async function hearEntry(
  entry: EntryHearing,
  items: ReportItem[],
  minutes?: Minutes,
): Promise<void> {
  const batches = items.some(isOfBatch) ? await hearBatches(entry, items) : undefined;
  for (const item of items) {
    const targets = isOfBatch(item) ? (batches?.unlisted.get(item) ?? []) : entry.targetsOf(item);
    if (targets.length === 0 && !item.isSummary) {
      if (entry.origin.source === entry.origin.type) minutes?.unmatched.push(item);
      minutes?.outcomes.push(viewItem(item, 'unmatched'));
    }
    for (const target of targets) {
      const { id } = target.payment;
      const known = item.kind === 'debit' ? batches?.outcomes.get(id) : undefined;
      const isHeldBack = batches?.awaitsRejections && item.isUnderbooked;
      const outcome = known ?? (isHeldBack ? 'ignored' : entry.hear(item, target));
      minutes?.outcomes.push(viewItem(item, outcome, toBankId(id)));
    }
    if (items.length > 1 || targets.length > 0) await takeTurns();
  }
}

async function hearBatches(entry: EntryHearing, items: ReportItem[]): Promise<BatchesHeard> {
  const heard: BatchesHeard = { outcomes: new Map(), unlisted: new Map(), awaitsRejections: false };
  const named = items.flatMap((item) =>
    !isOfBatch(item) && item.kind === 'debit' ? entry.targetsOf(item) : [],
  );
  const namedIds = idsOf(named);
  const isUnderbooked = items.some((item) => item.isUnderbooked);
  for (const item of items.filter(isOfBatch)) {
    await takeTurns();
    // Banks echo the batch's id on each payment that they book singly, with or without a fee.
    if (item.isSummary && (fits(item, named) || isOnePayment(items, named))) continue;
    const batch = entry.targetsOf(item);
    const ids = idsOf(batch);
    const listed = named.filter(({ payment }) => ids.has(payment.id));
    if (!batch[0] || (item.isSummary && fits(item, listed))) continue;

    const debited = debitedBy(item, batch);
    if (debited.length === 0) {
      const holdsDetailsBack = isUnderbooked && listed.length > 1;
      heard.awaitsRejections ||= holdsDetailsBack;
      const isTold = listed.length > 0 && !holdsDetailsBack;
      const waiting = { item, origin: entry.origin, isTold };
      if (!entry.isMute) entry.hearing.mentions.wait(batch[0].payment.fileId, waiting);
      continue;
    }
    entry.hearing.finder.speakFor(debited.length);
    for (const target of debited) heard.outcomes.set(target.payment.id, entry.debit(target));
    // Details may list a rejected payment, which the line then leaves out.
    for (const id of ids) heard.outcomes.set(id, heard.outcomes.get(id) ?? 'ignored');
    heard.unlisted.set(
      item,
      debited.filter(({ payment }) => !namedIds.has(payment.id)),
    );
  }
  return heard;
}

function isOfBatch({ scope }: ReportItem): boolean {
  return scope !== 'transaction';
}

function idsOf(targets: Target[]): Set<string> {
  return new Set(targets.map(({ payment }) => payment.id));
}

function isOnePayment([item, summary, ...more]: ReportItem[], named: Target[]): boolean {
  return (
    item !== undefined &&
    more.length === 0 &&
    item.amount?.value === summary?.amount?.value &&
    fits(item, named)
  );
}
