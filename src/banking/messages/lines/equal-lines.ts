import { prepared } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import type { BookedEntry, ReportItem } from '../../formats/bank-report.js';
import type { BankStatement } from '../statements/bank-statement.entity.js';
import type { Counts } from '../statements/statement-runs.js';
import { asDay } from '../statements/statement-store.js';
import type { Naming } from './advices.js';

// Equal lines are told apart by their ids only up to a payroll's worth of them.
const MAX_EQUAL_LINES_READ = 1000;

/** The lines that there are of one key and day. */
export interface EqualLines {
  key: string;
  day: string;
  count: number;
  counts: Counts;
  /** Null for lines with no reference, whose ids are part of their key. */
  lines: { id: string; ids: string | null }[] | null;
}

/** Equal lines that more than one statement shows. */
interface Repeated extends Pick<EqualLines, 'count' | 'counts'> {
  /** The last of them. */
  line: BookedEntry & { statementId: string; item: ReportItem };
  /** Entries of its key with ids that no line has. */
  unused: Pick<Naming, 'ids' | 'endToEndId' | 'items'>[] | null;
}

const OF_KEY = 'statement_account_id = $1 AND key = wanted.key AND booked_on = wanted.day';

// A line that one statement alone shows has no row in repeated_lines.
const STORED = prepared<EqualLines>(`
  SELECT wanted.key, ${asDay('wanted.day')} AS day, last.ordinal AS count,
         coalesce((SELECT counts FROM repeated_lines WHERE ${OF_KEY}),
                  json_build_object(last.statement_id, last.ordinal)) AS counts,
         (SELECT json_agg(l) FROM (
            SELECT id, ids FROM bank_lines WHERE ${OF_KEY} AND last.reference IS NOT NULL
            ORDER BY ordinal LIMIT ${MAX_EQUAL_LINES_READ}) AS l) AS lines
  FROM json_to_recordset($2) AS wanted (key uuid, day date), LATERAL (
    SELECT ordinal, statement_id, reference FROM bank_lines WHERE ${OF_KEY} ORDER BY ordinal DESC LIMIT 1) AS last`);

const SAVE_COUNTS = prepared(`
  INSERT INTO repeated_lines (statement_account_id, booked_on, key, counts)
  SELECT $1, r.* FROM json_to_recordset($2) AS r (day date, key uuid, counts json)
  ON CONFLICT (statement_account_id, booked_on, key) DO UPDATE SET counts = excluded.counts`);

const REPEATED_BETWEEN = prepared<Repeated>(`
  SELECT counts, l.ordinal AS count, to_json(l) AS line,
         (SELECT json_agg(json_build_object('ids', ids, 'endToEndId', end_to_end_id, 'items', items))
          FROM advised_entries a WHERE statement_account_id = $1 AND key = wanted.key
            AND NOT EXISTS (SELECT FROM bank_lines WHERE ${OF_KEY} AND ids = a.ids OFFSET 0)) AS unused
  FROM (SELECT key, booked_on AS day, counts FROM repeated_lines
        WHERE statement_account_id = $1 AND booked_on BETWEEN $2 AND $3) AS wanted, LATERAL (
    SELECT ordinal, statement_id AS "statementId", booked_on AS day, key, amount::text AS units, counterparty,
           text, remittance, reference, end_to_end_id AS "endToEndId", ids, item
    FROM bank_lines WHERE ${OF_KEY} ORDER BY ordinal DESC LIMIT 1) AS l`);

const ANY_BETWEEN = prepared<object>(`
  SELECT FROM bank_lines
  WHERE statement_account_id = $1 AND amount IS NOT NULL AND booked_on BETWEEN $2 AND $3 AND kind = 'entry' LIMIT 1`);

/** Entries of one name are equal. */
export function nameOfLine({ day, key }: Pick<BookedEntry, 'day' | 'key'>): string {
  return day + key;
}

/** The stored lines that the entries are equal to, by their name. */
export async function linesEqualTo(
  tx: Transaction,
  statementAccountId: string,
  entries: BookedEntry[],
): Promise<Map<string, EqualLines>> {
  const wanted = new Map(entries.map(({ key, day }) => [nameOfLine({ key, day }), { key, day }]));
  const rows = await tx.query(STORED, [statementAccountId, JSON.stringify([...wanted.values()])]);
  return new Map(rows.map((row) => [nameOfLine(row), row]));
}

export async function hasLinesOnDaysOf(
  tx: Transaction,
  { statementAccountId, firstDay, lastDay }: BankStatement,
): Promise<boolean> {
  return (await tx.query(ANY_BETWEEN, [statementAccountId, firstDay, lastDay])).length > 0;
}

export function repeatedLines(
  tx: Transaction,
  statementAccountId: string,
  { firstDay, lastDay }: { firstDay: string; lastDay: string },
): Promise<Repeated[]> {
  return tx.query(REPEATED_BETWEEN, [statementAccountId, firstDay, lastDay]);
}

export function saveCounts(
  tx: Transaction,
  statementAccountId: string,
  repeated: Pick<EqualLines, 'day' | 'key' | 'counts'>[],
): void {
  if (repeated.length > 0) tx.send(SAVE_COUNTS, [statementAccountId, JSON.stringify(repeated)]);
}
