import type { Actor, Author } from '../../history/actor.js';
import { type Queryable, prepared } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { groupBy } from '../../platform/group-by.js';
import { instructedOf } from '../instructed.js';
import { accountKeyOf, likenessKey } from '../lookups/lookup-keys.js';
import { PAYMENT_TEXT, mostCompared } from '../lookups/similar-payments.js';
import type { PaymentChange } from '../transition.js';

export interface RefundedPayment {
  key: string;
  id: string;
  status: 'rejected' | 'returned';
  text: string;
  actor: Actor;
}

const NOTE = prepared(`
  INSERT INTO refunds (tenant_id, actor, at, payment_id, key)
  SELECT $1, $2, now(), r.* FROM json_to_recordset($3) AS r (id uuid, key uuid)
  ON CONFLICT (tenant_id, payment_id) DO UPDATE SET actor = excluded.actor, at = excluded.at`);

const RECENT = prepared<RefundedPayment>(`
  SELECT s.key, r.* FROM json_to_recordset($2) AS s (key text, most int), LATERAL (
    SELECT p.id, p.status, ${PAYMENT_TEXT} AS text, r.actor
    FROM (SELECT * FROM refunds WHERE key = s.key::uuid AND at >= $3 ORDER BY at DESC OFFSET 0) AS r,
      LATERAL (SELECT * FROM payments WHERE tenant_id = $1 AND id = r.payment_id OFFSET 0) AS p
    WHERE p.status IN ('rejected', 'returned') LIMIT s.most) AS r`);

const WITH_REFERENCE = prepared<RefundedPayment>(`
  SELECT wanted AS key, r.* FROM unnest($2::text[]) AS wanted, LATERAL (
    SELECT p.id, p.status, ${PAYMENT_TEXT} AS text, r.actor
    FROM (SELECT payment_id FROM duplicate_keys WHERE key = wanted::uuid ORDER BY day DESC OFFSET 0) AS k,
      LATERAL (SELECT * FROM refunds WHERE tenant_id = $1 AND payment_id = k.payment_id AND at >= $3 OFFSET 0) AS r,
      LATERAL (SELECT * FROM payments WHERE tenant_id = $1 AND id = k.payment_id OFFSET 0) AS p
    WHERE p.status IN ('rejected', 'returned') ORDER BY p.id DESC LIMIT 1) AS r`);

export function isRefund({ before, after }: PaymentChange): boolean {
  return after.status === 'rejected'
    ? before.status !== 'rejected'
    : BigInt(after.returnedAmount) > BigInt(before.returnedAmount);
}

export function noteRefunds(
  tx: Transaction,
  { tenantId, actor }: Author,
  changes: PaymentChange[],
): void {
  const rows = changes.filter(isRefund).map(({ after }) => {
    const [{ id, instruction }, { asset, units }] = [after, instructedOf(after)];
    return {
      id,
      key: likenessKey(
        accountKeyOf(tenantId, instruction.beneficiary),
        `${asset} ${units}`,
        instruction,
      ),
    };
  });
  if (rows.length > 0) tx.send(NOTE, [tenantId, JSON.stringify(actor), JSON.stringify(rows)]);
}

/** By `likenessKey`, the payments that were refunded since then and still are, latest first. */
export async function refundedSince(
  db: Queryable,
  tenantId: string,
  keys: string[],
  since: Date,
): Promise<Map<string, RefundedPayment[]>> {
  const asked = [...groupBy(keys, (key) => key)].map(([key, same]) => ({
    key,
    most: mostCompared(same.length),
  }));
  const rows =
    asked.length > 0 ? await db.query(RECENT, [tenantId, JSON.stringify(asked), since]) : [];
  return groupBy(rows, ({ key }) => key);
}

/** The same by `byReference`, at any amount and with any text, and only the latest. */
export async function refundedWithReference(
  db: Queryable,
  tenantId: string,
  keys: string[],
  since: Date,
): Promise<Map<string, RefundedPayment[]>> {
  const rows =
    keys.length > 0 ? await db.query(WITH_REFERENCE, [tenantId, [...new Set(keys)], since]) : [];
  return groupBy(rows, ({ key }) => key);
}
