import { unpack } from '../../platform/threads/packed.js';
import type { AccountReport, BankReport, ReportItem } from '../formats/bank-report.js';
import type { LineChanges, LineItems } from '../statements/lines/line-changes.js';
import { EntryEvidence } from './entry-evidence.js';
import type { Origin } from './evidence.entity.js';
import type { LockedPayments } from './locked-payments.js';
import { matchEntry } from './match-entry.js';
import { type OnOutcome, type Outcome, matchReport } from './match-report.js';

/** Where the entries of one account's report stand. */
export interface ReportPlace extends Omit<Origin, 'lineId' | 'reference'> {
  /** Of a statement: the line of the next entry of that day. Undefined if the entry is to add no evidence. */
  nextLine?: (day: string) => string | undefined;
}

export interface MatchedItem {
  item: ReportItem;
  outcome: Outcome;
  paymentId?: string;
  report: BankReport;
  /** It is on a statement, and so has a line. */
  isOnStatement: boolean;
}

/** Adds all that one message says to the evidence of the payments that it names. Returns each item as `view` shows it, in order. */
export async function matchMessage<View>(
  payments: LockedPayments,
  reports: BankReport[],
  placeOf: (account: AccountReport, report: BankReport) => ReportPlace,
  view: (matched: MatchedItem) => View,
): Promise<View[]> {
  const views: View[][] = [[]];
  const reversals: (() => Promise<void>)[] = [];
  for (const report of reports) {
    const into =
      (list: View[], isOnStatement: boolean): OnOutcome =>
      (item, outcome, paymentId) =>
        void list.push(view({ item, outcome, paymentId, report, isOnStatement }));
    const latest = (): View[] => views.at(-1) ?? [];
    await matchReport(payments, report, into(latest(), false));

    for (const account of report.accounts) {
      const { nextLine, series, numbers, bankAccountIds } = placeOf(account, report);
      for await (const entries of unpack(account.entries)) {
        for (const { items, booked } of entries) {
          const lineId = booked && nextLine?.(booked.day);
          const reference = nextLine ? undefined : booked?.reference;
          const origin: Origin = { series, numbers, bankAccountIds, lineId, reference };
          const entry = new EntryEvidence(payments, origin, nextLine !== undefined && !lineId);
          const onOutcome = into(latest(), nextLine !== undefined);
          if (!items.some(({ isReversal }) => isReversal))
            await matchEntry(entry, items, onOutcome);
          else {
            // It may cancel a second debit that stands later in the message. Its place in the answer is kept.
            const own: View[] = [];
            views.push(own, []);
            reversals.push(() => matchEntry(entry, items, into(own, nextLine !== undefined)));
          }
        }
      }
    }
  }
  for (const reversal of reversals) await reversal();
  return views.flat();
}

/** Before any message is matched: takes back what lines have said that go, or have lost an entry. */
export function withdrawChangedLines(
  payments: LockedPayments,
  { repeats, shrunk }: LineChanges,
): void {
  const [gone, changed] = [new Set(repeats), new Set([...repeats, ...shrunk])];
  if (changed.size === 0) return;
  payments.withdrawFromLines(
    changed,
    ({ source, lineId = '' }) => source === 'line' || gone.has(lineId),
  );
  payments.waiting.removeFromLines(changed);
}

/** For what lines say beyond the messages in hand. */
export async function matchRereadLines(
  payments: LockedPayments,
  { reread, dismissed }: LineChanges,
  place: Omit<Origin, 'lineId'>,
): Promise<void> {
  const isReversal = ({ items }: LineItems): number =>
    Number(items.some((item) => item.isReversal));
  for (const { lineId, items } of reread.toSorted((a, b) => isReversal(a) - isReversal(b)))
    await matchEntry(
      new EntryEvidence(payments, { ...place, lineId }, dismissed.has(lineId)),
      items,
    );
}

/** Gives a page's lines in the order of its entries, but none that is dismissed. */
export function lineReader(
  byDay: ReadonlyMap<string, string[]> | undefined,
  dismissed: ReadonlySet<string>,
): NonNullable<ReportPlace['nextLine']> {
  const read = new Map<string, number>();
  return (day) => {
    const index = read.get(day) ?? 0;
    read.set(day, index + 1);
    const lineId = byDay?.get(day)?.[index];
    return lineId && !dismissed.has(lineId) ? lineId : undefined;
  };
}
