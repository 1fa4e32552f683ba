import type { OpenItem } from '../../../ledger/open-items/open-item.entity.js';
import {
  OPEN_ITEM_COLUMNS,
  OPEN_ITEM_RECORD,
  closeOpenItems,
  restoreOpenItems,
} from '../../../ledger/open-items/open-items.js';
import { type Queryable, prepared, statement } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { inPieces } from '../../../platform/threads/packed.js';
import { type Line, explainLines } from '../../statements/lines/line-store.js';
import type { Tie } from './tie.entity.js';

const COLUMNS = `${OPEN_ITEM_COLUMNS}, line_id AS "lineId", statement_account_id AS "statementAccountId", made_by AS "madeBy", rule_id AS "ruleId",
  expected_id AS "expectedId", code, parts`;
const RECORDS = `json_to_recordset($1) AS r (${OPEN_ITEM_RECORD}, "lineId" uuid, "statementAccountId" uuid, "madeBy" text, "ruleId" uuid, "expectedId" uuid, code text, parts json)`;

const OF_LINES = prepared<Tie>(`
  SELECT ${COLUMNS} FROM unnest($1::uuid[]) AS wanted, LATERAL (
    SELECT * FROM ties WHERE line_id = wanted OFFSET 0) AS t`);

const OF_PAYMENTS = prepared<Tie>(`
  SELECT ${COLUMNS} FROM unnest($1::uuid[]) AS wanted, LATERAL (
    SELECT * FROM ties WHERE payment_id = wanted OFFSET 0) AS t`);

const INSERT = prepared(`
  INSERT INTO ties AS t (tenant_id, booking_id, account, asset, amount, kind, other_account, plan_id,
                         payment_id, reference, created_at, line_id, statement_account_id, made_by, rule_id, expected_id, code, parts)
  SELECT * FROM ${RECORDS}
  ON CONFLICT (line_id, booking_id, account) DO UPDATE SET amount = t.amount + excluded.amount, made_by = excluded.made_by`);

const DELETE = prepared(`
  DELETE FROM ties t USING ${RECORDS}
  WHERE (t.line_id, t.booking_id, t.account) = (r."lineId", r."bookingId", r.account)`);

const ADD_TO_TOTALS = prepared(`
  INSERT INTO tied_totals AS t (tenant_id, statement_account_id, account, amount)
  SELECT "tenantId", "statementAccountId", account, $2 * sum(amount) FROM ${RECORDS} GROUP BY 1, 2, 3
  ON CONFLICT (tenant_id, statement_account_id, account) DO UPDATE SET amount = t.amount + excluded.amount`);

const MARK_EXPECTED = statement(`
  UPDATE expected_items e SET line_id = CASE WHEN $2 THEN r."lineId" END FROM ${RECORDS} WHERE (e.tenant_id, e.id) = (r."tenantId", r."expectedId")`);

export function tieOf(
  item: OpenItem,
  line: Pick<Line, 'id' | 'statementAccountId'>,
  madeBy: Tie['madeBy'],
  code: string | null = null,
): Tie {
  return {
    ...item,
    lineId: line.id,
    statementAccountId: line.statementAccountId,
    madeBy,
    ruleId: null,
    expectedId: null,
    code,
    parts: null,
  };
}

/** Its booking was made for the line, and is reversed when the tie goes. */
export function isBookedForLine({ madeBy }: Pick<Tie, 'madeBy'>): boolean {
  return madeBy === 'book' || madeBy === 'reversal';
}

export function tiesOfLines(db: Queryable, lineIds: string[]): Promise<Tie[]> {
  return db.query(OF_LINES, [lineIds]);
}

export function tiesOfPayments(db: Queryable, paymentIds: string[]): Promise<Tie[]> {
  return db.query(OF_PAYMENTS, [paymentIds]);
}

/** Each amount leaves its open item and its line's open part together, which keeps the causes adding up. */
export async function addTies(tx: Transaction, ties: Tie[]): Promise<void> {
  for (const piece of inPieces(ties)) {
    closeOpenItems(
      tx,
      piece.filter((tie) => !isBookedForLine(tie)),
    );
    tx.send(INSERT, [JSON.stringify(piece)]);
    await count(tx, piece, 1n);
  }
}

/** Their bookings are outstanding again. */
export async function undoTies(tx: Transaction, ties: Tie[]): Promise<void> {
  for (const piece of inPieces(ties)) {
    restoreOpenItems(tx, piece);
    await dropTies(tx, piece);
  }
}

/** For bookings that have been reversed. */
export async function dropTies(tx: Transaction, ties: Tie[]): Promise<void> {
  if (ties.length === 0) return;
  tx.send(DELETE, [JSON.stringify(ties)]);
  await count(tx, ties, -1n);
}

function count(tx: Transaction, ties: Tie[], sign: bigint): Promise<void> {
  tx.send(ADD_TO_TOTALS, [JSON.stringify(ties), String(sign)]);
  if (ties.some(({ expectedId }) => expectedId))
    tx.send(MARK_EXPECTED, [JSON.stringify(ties), sign > 0n]);
  explainLines(
    tx,
    ties.map(({ lineId, amount, madeBy }) => ({
      lineId,
      units: String(sign * BigInt(amount)),
      fundings: Number(isBookedForLine({ madeBy })),
    })),
  );
  return tx.catchUp();
}
