import { asDay } from '../../../platform/database/columns.js';
import { newId } from '../../../platform/database/ids.js';
import { type Queryable, prepared } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { inPieces } from '../../../platform/threads/packed.js';
import { addToLineTotal } from '../accounts/account-directory.js';
import type { StatementAccount } from '../accounts/statement-account.entity.js';
import type { KeptEntry } from '../statement-page.entity.js';
import type { BankLine } from './bank-line.entity.js';
import type { LineDetails } from './line-details.js';

export type Line = BankLine &
  Pick<StatementAccount, 'asset' | 'bankAccountId'> & { isClosed: boolean };

/** Of `bank_lines l` and `statement_accounts a`: its rows in the journal must not change. */
export const IS_CLOSED = '(coalesce(l.journal_on, l.booked_on) <= a.closed_through) IS TRUE';

const CLOSED_THROUGH = '(SELECT closed_through FROM statement_accounts WHERE id = $1)';

/** The `journal_on` of a line of that day that the account `$1` gets now. */
export const lateDayFor = (day: string): string =>
  `CASE WHEN ${day} <= ${CLOSED_THROUGH} THEN ${CLOSED_THROUGH} + 1 END`;

/** Of `bank_lines l` and `statement_accounts a`. */
export const LINE_COLUMNS = `
  l.id, l.statement_account_id AS "statementAccountId", l.kind, ${asDay('l.booked_on')} AS "bookedOn",
  ${asDay('l.value_date')} AS "valueDate", l.amount, l.open, l.dismissed, l.by_hand AS "byHand", l.fundings,
  l.counterparty, l.counterparty_account AS "counterpartyAccount", l.text, l.remittance, l.reference,
  l.end_to_end_id AS "endToEndId", l.ids, l.reason, l.reason_text AS "reasonText", l.other_words AS "otherWords",
  l.note, a.asset, a.bank_account_id AS "bankAccountId",
  ${asDay('l.journal_on')} AS "journalOn", ${IS_CLOSED} AS "isClosed"`;

const BY_IDS = prepared<Line>(`
  SELECT ${LINE_COLUMNS} FROM unnest($2::uuid[]) AS wanted,
    LATERAL (SELECT * FROM bank_lines WHERE id = wanted OFFSET 0) AS l,
    LATERAL (SELECT * FROM statement_accounts WHERE id = l.statement_account_id OFFSET 0) AS a
  WHERE a.tenant_id = $1`);

const OPEN_IDS = prepared<{ id: string }>(`
  SELECT id FROM bank_lines WHERE statement_account_id = $1 AND open <> 0 ORDER BY booked_on, id`);

const DETAILS = `"valueDate" date, counterparty text, "counterpartyAccount" text, text text, remittance text,
  reference text, "endToEndId" text, ids uuid, reason text, "reasonText" text, "otherWords" text[]`;
const DETAIL_COLUMNS = `value_date, counterparty, counterparty_account, text, remittance, reference, end_to_end_id,
  ids, reason, reason_text, other_words`;

const INSERT = prepared(`
  INSERT INTO bank_lines (statement_account_id, kind, open, journal_on, id, booked_on, amount, ${DETAIL_COLUMNS})
  SELECT $1, 'entry', l.units, ${lateDayFor('l.day')}, l.*
  FROM json_to_recordset($2) AS l (id uuid, day date, units numeric, ${DETAILS})`);

const DESCRIBE = prepared(`
  UPDATE bank_lines SET (${DETAIL_COLUMNS}) = (d."valueDate", d.counterparty, d."counterpartyAccount", d.text, d.remittance,
    d.reference, d."endToEndId", d.ids, d.reason, d."reasonText", d."otherWords")
  FROM json_to_recordset($1) AS d (id uuid, ${DETAILS}) WHERE bank_lines.id = d.id`);

const DELETE = prepared('DELETE FROM bank_lines WHERE id = $1');

const EXPLAIN = prepared(`
  UPDATE bank_lines SET open = open - e.units, fundings = fundings + e.made
  FROM (SELECT "lineId", sum(units) AS units, sum(fundings) AS made
        FROM json_to_recordset($1) AS e ("lineId" uuid, units numeric, fundings int) GROUP BY 1) AS e
  WHERE id = e."lineId"`);

const SET_NOTE = prepared('UPDATE bank_lines SET note = $2 WHERE id = $1');
const DISMISS = prepared(
  'UPDATE bank_lines SET dismissed = true, open = 0, note = $2 WHERE id = $1',
);
const REOPEN = prepared(`
  UPDATE bank_lines SET dismissed = false, by_hand = true, note = NULL,
    open = CASE WHEN dismissed THEN amount ELSE open END WHERE id = $1`);

/** Those that are the tenant's, in the order asked for. */
export async function readLines(
  db: Queryable,
  tenantId: string,
  ids: readonly string[],
): Promise<Line[]> {
  const pieces: Line[][] = [];
  for (const piece of inPieces(ids)) pieces.push(await db.query(BY_IDS, [tenantId, piece]));
  return pieces.flat();
}

export async function openLineIds(db: Queryable, statementAccountId: string): Promise<string[]> {
  return (await db.query(OPEN_IDS, [statementAccountId])).map(({ id }) => id);
}

export type NewLine = Partial<LineDetails> & { id: string; day: string; units: string };

/** The line of an entry that no other statement shows. It names each field, since copying an object is slow. */
export function lineOf(entry: KeptEntry, day: string): NewLine {
  const {
    units,
    valueDate,
    counterparty,
    counterpartyAccount,
    text,
    remittance,
    reference,
    endToEndId,
    ids,
    reason,
    reasonText,
  } = entry;
  return {
    id: newId(),
    day,
    units,
    valueDate,
    counterparty,
    counterpartyAccount,
    text,
    remittance,
    reference,
    endToEndId,
    ids,
    reason,
    reasonText,
  };
}

/** Waits only for what was sent before, so that the database stores these while the next are made. Returns their sum. */
export async function insertLines(
  tx: Transaction,
  statementAccountId: string,
  lines: NewLine[],
): Promise<bigint> {
  for (const piece of inPieces(lines)) {
    const rows = JSON.stringify(piece);
    await tx.catchUp();
    tx.send(INSERT, [statementAccountId, rows]);
  }
  return lines.reduce((sum, { units }) => sum + BigInt(units), 0n);
}

export async function describeLines(
  tx: Transaction,
  lines: (LineDetails & { id: string })[],
): Promise<void> {
  for (const piece of inPieces(lines)) await tx.query(DESCRIBE, [JSON.stringify(piece)]);
}

/** For a line that has proved to repeat another, once nothing is tied to it. */
export function deleteLine(tx: Transaction, line: Line): void {
  tx.send(DELETE, [line.id]);
  addToLineTotal(tx, line.statementAccountId, -BigInt(line.amount));
}

/** Takes the units off what is open, and counts the deposits and withdrawals that were made for it. */
export function explainLines(
  tx: Transaction,
  parts: { lineId: string; units: string; fundings: number }[],
): void {
  tx.send(EXPLAIN, [JSON.stringify(parts)]);
}

export function noteLine(tx: Transaction, line: Line, note: string): void {
  tx.send(SET_NOTE, [line.id, note]);
}

export function dismissLine(tx: Transaction, line: Line, note: string): void {
  tx.send(DISMISS, [line.id, note]);
  addToLineTotal(tx, line.statementAccountId, -BigInt(line.amount));
}

/** From now on only a person explains it. */
export function reopenLine(tx: Transaction, line: Line): void {
  tx.send(REOPEN, [line.id]);
  if (line.dismissed) addToLineTotal(tx, line.statementAccountId, BigInt(line.amount));
}
