import { isDeepStrictEqual } from 'node:util';
import { prepared } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { groupBy } from '../../../platform/group-by.js';
import { takeTurns } from '../../../platform/threads/packed.js';
import type { AccountStatements } from '../account-statements.js';
import { addToLineTotal } from '../accounts/account-directory.js';
import { entriesOfDays, setLineIds } from '../page-store.js';
import type { PageEntries } from '../statement-page.entity.js';
import { dayPart } from './day-parts.js';
import { DayRuns } from './day-runs.js';
import { type LineChanges, applyPairing, noLineChanges } from './line-changes.js';
import type { LineDetails } from './line-details.js';
import { IS_CLOSED, LINE_COLUMNS, type Line, describeLines, insertLines } from './line-store.js';
import { type KnownLine, pairEntries } from './pair-entries.js';

const DAYS_AT_A_TIME = 31;

// A line may go for one that it repeats only if all that explains it can be undone without a person.
const OF_DAYS = prepared<Line & KnownLine>(`
  SELECT ${LINE_COLUMNS}, l.by_hand OR ${IS_CLOSED} OR EXISTS (
           SELECT FROM ties WHERE line_id = l.id AND rule_id IS NULL AND (made_by <> 'ids' OR kind = 'return')) AS "isKept"
  FROM statement_accounts a, unnest($2::date[]) AS wanted, LATERAL (
    SELECT * FROM bank_lines
    WHERE statement_account_id = a.id AND booked_on = wanted AND amount IS NOT NULL AND kind = 'entry' OFFSET 0) AS l
  WHERE a.id = $1`);

/** Works the lines of these days out from all the entries that statements show for them, and stores the difference. */
export async function pairDays(
  tx: Transaction,
  statementAccountId: string,
  statements: AccountStatements,
  days: string[],
): Promise<LineChanges> {
  const changes = noLineChanges();
  const closed = new Set<string>();
  for (let start = 0; start < days.length; start += DAYS_AT_A_TIME) {
    const some = days.slice(start, start + DAYS_AT_A_TIME);
    const wanted = some.flatMap((day) =>
      statements.showing(day).flatMap(({ pages }) => pages.map(({ id }) => ({ pageId: id, day }))),
    );
    const [rows, lines] = await Promise.all([
      entriesOfDays(tx, wanted),
      tx.query(OF_DAYS, [statementAccountId, some]),
    ]);
    for (const { id, isClosed } of lines) if (isClosed) closed.add(id);
    const [rowsOf, linesOf] = [
      groupBy(rows, ({ day }) => day),
      groupBy(lines, ({ bookedOn }) => bookedOn),
    ];
    for (const day of some) {
      const changedRows = await pairDay(
        day,
        statements,
        rowsOf.get(day) ?? [],
        linesOf.get(day) ?? [],
        changes,
      );
      for (const [row, lineIds] of changedRows) setLineIds(tx, row, lineIds);
    }
  }
  addToLineTotal(tx, statementAccountId, await insertLines(tx, statementAccountId, changes.added));
  await describeLines(
    tx,
    changes.described.filter(({ id }) => !closed.has(id)),
  );
  return changes;
}

/** It touches no database, and waits only to let other requests in. Returns the rows whose entries have other lines now, with those lines. */
export async function pairDay(
  day: string,
  statements: AccountStatements,
  rows: PageEntries[],
  lines: (KnownLine & LineDetails)[],
  changes: LineChanges,
): Promise<Map<PageEntries, (string | null)[]>> {
  await takeTurns();
  const byPage = groupBy(rows, ({ pageId }) => pageId);
  const rowsOf = (pageId: string): PageEntries[] => byPage.get(pageId) ?? [];
  const parts = statements.showing(day).map((statement) => dayPart(statement, day, rowsOf));
  const known = new Map(lines.map((line) => [line.id, line]));
  const runs = new DayRuns(parts, statements.runs);
  await applyPairing(day, await pairEntries(runs, lines), known, changes);
  for (const part of parts) {
    const { statement } = part;
    if (statement.day === day && !statement.awaitsPages)
      statements.markRestated(statement, runs.liesWithinAnother(part));
  }

  const changed = new Map<PageEntries, (string | null)[]>();
  for (const { statement, entries } of parts) {
    let next = 0;
    for (const row of statement.pages.flatMap(({ id }) => rowsOf(id))) {
      const lineIds = entries.slice(next, (next += row.entries.length)).map(({ lineId }) => lineId);
      if (!isDeepStrictEqual(lineIds, row.lineIds)) changed.set(row, lineIds);
    }
  }
  return changed;
}
