import { type Queryable, prepared } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { inPieces } from '../../../platform/threads/packed.js';
import type { ReportType } from '../../formats/bank-report.js';
import { addToLineTotal } from '../statements/statement-accounts.js';
import { asDay } from '../statements/statement-store.js';
import type { Naming } from './advices.js';
import type { BankLine } from './bank-line.entity.js';

export type Line = BankLine & {
  asset: string;
  bankAccountId: string | null;
  /** Of the statement that first showed it. */
  type: ReportType;
};

/** Of `bank_lines l` and `statement_accounts a`. */
export const LINE_COLUMNS = `
  l.id, l.statement_account_id AS "statementAccountId", l.statement_id AS "statementId", l.kind,
  ${asDay('l.booked_on')} AS "bookedOn", l.key, l.ordinal, l.amount, l.open, l.dismissed,
  l.by_hand AS "byHand", l.fundings, l.counterparty, l.text, l.remittance, l.reference,
  l.end_to_end_id AS "endToEndId", l.ids, l.item, l.note, a.asset, a.bank_account_id AS "bankAccountId",
  (SELECT type FROM bank_statements WHERE id = l.statement_id) AS type`;

const BY_IDS = prepared<Line>(`
  SELECT ${LINE_COLUMNS} FROM unnest($2::uuid[]) AS wanted,
    LATERAL (SELECT * FROM bank_lines WHERE id = wanted OFFSET 0) AS l,
    LATERAL (SELECT * FROM statement_accounts WHERE id = l.statement_account_id OFFSET 0) AS a
  WHERE a.tenant_id = $1`);

const OPEN_IDS = prepared<{ id: string }>(`
  SELECT id FROM bank_lines WHERE statement_account_id = $1 AND open <> 0 ORDER BY booked_on, id`);

const NAME = prepared(`
  UPDATE bank_lines SET ids = n.ids, end_to_end_id = n."endToEndId"
  FROM json_to_recordset($1) AS n ("lineId" uuid, ids uuid, "endToEndId" text) WHERE id = n."lineId"`);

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
  UPDATE bank_lines SET dismissed = false, by_hand = true, open = amount, note = NULL WHERE id = $1`);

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

export async function nameLines(tx: Transaction, namings: Naming[]): Promise<void> {
  for (const piece of inPieces(namings.filter(({ ids }) => ids))) {
    await tx.query(NAME, [
      JSON.stringify(piece.map(({ lineId, ids, endToEndId }) => ({ lineId, ids, endToEndId }))),
    ]);
  }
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

/** Once nothing is tied to it any more. */
export function reopenLine(tx: Transaction, line: Line): void {
  tx.send(REOPEN, [line.id]);
  if (line.dismissed) addToLineTotal(tx, line.statementAccountId, BigInt(line.amount));
}
