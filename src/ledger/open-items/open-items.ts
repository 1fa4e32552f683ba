import { type Queryable, prepared, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import type { OpenItem } from './open-item.entity.js';

/** Reads a row of `open_items` as an `OpenItem`. */
export const OPEN_ITEM_COLUMNS = `
  tenant_id AS "tenantId", booking_id AS "bookingId", account, asset, amount, kind,
  other_account AS "otherAccount", plan_id AS "planId", payment_id AS "paymentId", reference,
  created_at AS "createdAt"`;

/** The same members, as `json_to_recordset` takes them. */
export const OPEN_ITEM_RECORD = `
  "tenantId" uuid, "bookingId" uuid, account text, asset text, amount numeric, kind text,
  "otherAccount" text, "planId" uuid, "paymentId" uuid, reference text, "createdAt" timestamptz`;

const OF_PAYMENTS = prepared<OpenItem>(`
  SELECT ${OPEN_ITEM_COLUMNS} FROM unnest($2::uuid[]) AS wanted, LATERAL (
    SELECT * FROM open_items WHERE tenant_id = $1 AND payment_id = wanted OFFSET 0) AS o
  ORDER BY booking_id`);

const ANY_FUNDING = statement<object>(`
  SELECT FROM open_items WHERE tenant_id = $1 AND asset = $2 AND kind IN ('deposit', 'withdrawal') LIMIT 1`);

const SAME_ITEM = `(o.tenant_id, o.account, o.asset, o.booking_id) = (c."tenantId", c.account, c.asset, c."bookingId")`;

const CLOSE = prepared(`
  WITH c AS (
    SELECT "tenantId", account, asset, "bookingId", sum(amount) AS amount
    FROM json_to_recordset($1) AS c (${OPEN_ITEM_RECORD}) GROUP BY 1, 2, 3, 4),
  whole AS (DELETE FROM open_items o USING c WHERE ${SAME_ITEM} AND o.amount - c.amount = 0)
  UPDATE open_items o SET amount = o.amount - c.amount FROM c WHERE ${SAME_ITEM} AND o.amount - c.amount <> 0`);

const RESTORE = prepared(`
  INSERT INTO open_items AS o (tenant_id, booking_id, account, asset, amount, kind, other_account,
                               plan_id, payment_id, reference, created_at)
  SELECT "tenantId", "bookingId", account, asset, sum(amount), kind, "otherAccount",
         "planId", "paymentId", reference, "createdAt"
  FROM json_to_recordset($1) AS r (${OPEN_ITEM_RECORD}) GROUP BY 1, 2, 3, 4, 6, 7, 8, 9, 10, 11
  ON CONFLICT (tenant_id, account, asset, booking_id) DO UPDATE SET amount = o.amount + excluded.amount`);

/** Their settlements and returns, oldest first. */
export function openItemsOfPayments(
  db: Queryable,
  tenantId: string,
  paymentIds: string[],
): Promise<OpenItem[]> {
  return db.query(OF_PAYMENTS, [tenantId, paymentIds]);
}

export async function hasOpenFundings(
  db: Queryable,
  tenantId: string,
  asset: string,
): Promise<boolean> {
  return (await db.query(ANY_FUNDING, [tenantId, asset])).length > 0;
}

/** Takes each amount off its item, which goes once nothing is left of it. */
export function closeOpenItems(tx: Transaction, items: OpenItem[]): void {
  if (items.length > 0) tx.send(CLOSE, [JSON.stringify(items)]);
}

export function restoreOpenItems(tx: Transaction, items: OpenItem[]): void {
  if (items.length > 0) tx.send(RESTORE, [JSON.stringify(items)]);
}
