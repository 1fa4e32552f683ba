import { takeTurns } from '../../platform/threads/packed.js';
import type { ReportItem } from '../formats/bank-report.js';
import { debitedBy, fits } from './batch-debits.js';
import type { EntryEvidence } from './entry-evidence.js';
import { wentElsewhere } from './interpret-item.js';
import type { Target } from './locked-payments.js';
import type { OnOutcome, Outcome } from './match-report.js';

/** What an entry's debits of whole batches have done. */
interface BatchResults {
  /** By payment. The entry's details have nothing to add for these. */
  outcomes: Map<string, Outcome>;
  /** The payments that each debit paid, and that the details do not list. */
  unlisted: Map<ReportItem, Target[]>;
  /** The details claim more than was booked, which rejections may yet explain. */
  awaitsRejections: boolean;
}

/** What an entry says of whole batches comes first, since its details may list only a part, or too much. */
export async function matchEntry(
  entry: EntryEvidence,
  given: ReportItem[],
  onOutcome?: OnOutcome,
): Promise<void> {
  const items = given.flatMap((item) => entry.payments.withReferences(item));
  const batches = items.some(isOfBatch) ? await matchBatches(entry, items) : undefined;
  for (const item of items) {
    const targets = isOfBatch(item) ? (batches?.unlisted.get(item) ?? []) : entry.targetsOf(item);
    if (targets.length === 0 && !item.isSummary) onOutcome?.(item, 'unmatched');
    for (const target of targets) {
      const { id } = target.payment;
      const known = item.kind === 'debit' ? batches?.outcomes.get(id) : undefined;
      const isHeldBack = batches?.awaitsRejections && item.isUnderbooked;
      const outcome = known ?? (isHeldBack ? 'ignored' : entry.addItem(item, target));
      onOutcome?.(item, outcome, id);
    }
    if (items.length > 1 || targets.length > 0) await takeTurns();
  }
}

async function matchBatches(entry: EntryEvidence, items: ReportItem[]): Promise<BatchResults> {
  const { payments, origin } = entry;
  const results: BatchResults = {
    outcomes: new Map(),
    unlisted: new Map(),
    awaitsRejections: false,
  };
  const details = items.filter((item) => !isOfBatch(item) && item.kind === 'debit');
  const listed = details.flatMap((item) =>
    entry.targetsOf(item).map((target) => ({ ...target, item })),
  );
  const listedIds = idsOf(listed);
  const misdirected = idsOf(
    listed.filter(({ item, payment }) => wentElsewhere(item, payment, origin)),
  );
  const isUnderbooked = items.some((item) => item.isUnderbooked);
  for (const item of items.filter(isOfBatch)) {
    await takeTurns();
    // Banks echo the batch's id on each payment that they book singly, with or without a fee.
    if (item.isSummary && (fits(item, listed) || isOnePayment(items, listed))) continue;
    const batch = entry.targetsOf(item);
    const ids = idsOf(batch);
    const listedOfBatch = listed.filter(({ payment }) => ids.has(payment.id));
    if (!batch[0] || (item.isSummary && fits(item, listedOfBatch))) continue;

    const debited = debitedBy(item, batch);
    if (debited.length === 0) {
      const holdsDetailsBack = isUnderbooked && listedOfBatch.length > 1;
      results.awaitsRejections ||= holdsDetailsBack;
      const hasFlagged = listedOfBatch.length > 0 && !holdsDetailsBack;
      const { fileId } = batch[0].payment;
      if (!entry.isRepeat)
        payments.waiting.add({ fileId, item, origin, hasFlagged, misdirected: [...misdirected] });
      continue;
    }
    payments.speakFor(debited.length);
    for (const target of debited) {
      const { id } = target.payment;
      const isOnlyOne = debited.length === 1 && batch.length === 1;
      const isMisdirected =
        misdirected.has(id) || (isOnlyOne && wentElsewhere(item, target.payment, origin));
      results.outcomes.set(id, entry.addDebit(target, isMisdirected));
    }
    // Details may list a rejected payment, which the line then leaves out.
    for (const id of ids) results.outcomes.set(id, results.outcomes.get(id) ?? 'ignored');
    results.unlisted.set(
      item,
      debited.filter(({ payment }) => !listedIds.has(payment.id)),
    );
  }
  return results;
}

function isOfBatch({ scope }: ReportItem): boolean {
  return scope !== 'transaction';
}

function idsOf(targets: Target[]): Set<string> {
  return new Set(targets.map(({ payment }) => payment.id));
}

function isOnePayment([item, summary, ...more]: ReportItem[], listed: Target[]): boolean {
  return (
    item !== undefined &&
    more.length === 0 &&
    item.amount?.value === summary?.amount?.value &&
    fits(item, listed)
  );
}
