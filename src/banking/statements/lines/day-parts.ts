import type { Statement } from '../join-pages.js';
import type { KeptEntry, PageEntries, StatementPage } from '../statement-page.entity.js';

const NONE: string[] = [];

/** An entry in a statement's part of a day. */
export interface DayEntry {
  entry: KeptEntry;
  part: DayPart;
  /** The line that it has been so far. Null if it is new. */
  lineId: string | null;
  /** In capitals, since banks change the case. */
  endToEndIds: string[];
  /** The balance before it, if that is known. */
  balance: bigint | undefined;
}

/** What one statement shows of one day. */
export interface DayPart {
  statement: Statement;
  entries: DayEntry[];
  start: bigint | undefined;
  end: bigint | undefined;
}

type PageRow = Pick<PageEntries, 'entries' | 'lineIds'>;

/** A longer statement starts the day where its earlier lines lead. `rowsOf` gives a page's entries of that day. */
export function dayPart(
  statement: Statement,
  day: string,
  rowsOf: (pageId: string) => PageRow[],
): DayPart {
  const part: DayPart = { statement, entries: [], start: undefined, end: undefined };
  const { awaitsPages, pages } = statement;
  let balance = balanceAt(day, statement.opening, pages);
  for (const page of pages) {
    if (awaitsPages) balance = balanceAt(day, page.opening, [page]);
    for (const { entries, lineIds } of rowsOf(page.id)) {
      for (const [index, entry] of entries.entries()) {
        const endToEndIds = entry.endToEndId
          ? [entry.endToEndId.toUpperCase()]
          : (entry.endToEndIds?.map((id) => id.toUpperCase()) ?? NONE);
        part.entries.push({ entry, part, lineId: lineIds[index] ?? null, endToEndIds, balance });
        if (balance !== undefined) balance += BigInt(entry.units);
      }
    }
  }
  part.start = part.entries[0]?.balance;
  part.end = awaitsPages ? undefined : balance;
  return part;
}

function balanceAt(
  day: string,
  opening: string | null,
  pages: StatementPage[],
): bigint | undefined {
  if (opening === null) return undefined;
  return pages
    .flatMap(({ dayTotals }) => Object.entries(dayTotals))
    .reduce((sum, [other, total]) => (other < day ? sum + BigInt(total) : sum), BigInt(opening));
}
