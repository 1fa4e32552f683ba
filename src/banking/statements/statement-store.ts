import { isDeepStrictEqual } from 'node:util';
import { asDay } from '../../platform/database/columns.js';
import { prepared, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { groupBy } from '../../platform/group-by.js';
import { inPieces } from '../../platform/threads/packed.js';
import { type AccountStatements, daysOf } from './account-statements.js';
import type { BankStatement } from './bank-statement.entity.js';
import type { Statement } from './join-pages.js';
import { startOf } from './statement-order.js';

type Listed = Omit<BankStatement, 'statementAccountId'>;

const LISTED = prepared<Listed>(`
  SELECT id, opening, closing, ${asDay('closing_date')} AS "closingDate", total, line_count AS "lineCount",
         awaits_pages AS "awaitsPages", ${asDay('day')} AS day, position
  FROM bank_statements WHERE statement_account_id = $1`);

const DELETE = prepared('DELETE FROM bank_statements WHERE id = ANY ($1)');

const INSERT = prepared(`
  INSERT INTO bank_statements (statement_account_id, id, opening, closing, closing_date, total, line_count,
    awaits_pages, day, position)
  SELECT $1, s.* FROM json_to_recordset($2) AS s (id uuid, opening numeric, closing numeric, "closingDate" date,
    total numeric, "lineCount" int, "awaitsPages" boolean, day date, position int)`);

// The opening line has its account's id. Once it exists it stays, as bookings may be tied to it.
const SET_OPENING = prepared(`
  WITH before AS (SELECT amount, dismissed FROM bank_lines WHERE id = $1),
  line AS (
    INSERT INTO bank_lines AS l (id, statement_account_id, kind, booked_on, amount, open)
    SELECT $1, $1, 'opening', $2, $3, $3 WHERE ($3::numeric <> 0 OR EXISTS (SELECT FROM before))
      AND (SELECT closed_through FROM statement_accounts WHERE id = $1) IS NULL
    ON CONFLICT (id) DO UPDATE SET booked_on = $2, amount = $3,
      open = CASE WHEN l.dismissed THEN 0 ELSE l.open + $3 - l.amount END
    WHERE (l.booked_on, l.amount) <> ($2, $3) RETURNING dismissed)
  UPDATE statement_accounts SET line_total = line_total + $3 - coalesce((SELECT amount FROM before), 0)
  WHERE id = $1 AND EXISTS (SELECT FROM line WHERE NOT dismissed)`);

const SET_BEGINNING = prepared(
  'UPDATE statement_accounts SET began_on = $2 WHERE id = $1 AND began_on IS DISTINCT FROM $2',
);
const UNSHOWN_LINE = statement<object>(`
  SELECT unnest(line_ids) FROM page_entries WHERE page_id = ANY ($1)
  EXCEPT SELECT unnest(line_ids) FROM page_entries WHERE page_id = ANY ($2) AND day = ANY ($3) LIMIT 1`);

const MARK_RESTATED = prepared('UPDATE statement_pages SET is_restated = $2 WHERE id = $1');

/**
 * Brings the list of statements, and the opening line, in line with the pages. Their entries must have their lines.
 * Gives the statements that are whole for the first time.
 */
export async function saveStatements(
  tx: Transaction,
  statementAccountId: string,
  statements: AccountStatements,
): Promise<Statement[]> {
  for (const paged of statements.listed.filter(({ awaitsPages }) => awaitsPages))
    await markIfRestated(tx, paged, statements);
  for (const { id, isRestated } of statements.marked) tx.send(MARK_RESTATED, [id, isRestated]);

  const stored = new Map(
    (await tx.query(LISTED, [statementAccountId])).map((row) => [row.id, row]),
  );
  const whole = statements.listed.filter(
    ({ id, awaitsPages }) => !awaitsPages && (stored.get(id)?.awaitsPages ?? true),
  );
  const rows = [...groupBy(statements.listed, ({ day }) => day).values()].flatMap((ofDay) =>
    ofDay.map(rowOf),
  );
  const changed = rows.filter(
    (row) => !(isDeepStrictEqual(stored.get(row.id), row) && stored.delete(row.id)),
  );
  if (stored.size > 0) tx.send(DELETE, [[...stored.keys()]]);
  for (const piece of inPieces(changed))
    tx.send(INSERT, [statementAccountId, JSON.stringify(piece)]);

  const { earliest } = statements;
  tx.send(SET_BEGINNING, [statementAccountId, earliest ? startOf(earliest) : null]);
  if (earliest) tx.send(SET_OPENING, [statementAccountId, startOf(earliest), earliest.opening]);
  return whole;
}

/** A statement that lacks a page is restated once closed ones cover its day, and show every line that it has. */
async function markIfRestated(
  tx: Transaction,
  paged: Statement,
  statements: AccountStatements,
): Promise<void> {
  const closed = statements.ordered.filter(
    (one) => one.closing !== null && one.day >= startOf(paged) && startOf(one) <= paged.day,
  );
  if (!closed.some(({ day }) => day >= paged.day)) return;
  const idsOf = (some: Statement[]): string[] =>
    some.flatMap(({ pages }) => pages.map(({ id }) => id));
  const unshown = await tx.query(UNSHOWN_LINE, [idsOf([paged]), idsOf(closed), daysOf(paged)]);
  if (unshown.length === 0) statements.markRestated(paged, true);
}

function rowOf(
  { id, opening, closing, closingDate, total, lineCount, awaitsPages, day }: Statement,
  position: number,
): Listed {
  return { id, opening, closing, closingDate, total, lineCount, awaitsPages, day, position };
}
