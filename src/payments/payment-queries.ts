import { type Queryable, prepared } from '../platform/database/statement.js';
import type { PaymentStatus } from './payment-states.js';
import type { Payment } from './payment.entity.js';

/** Reads a row of `payments`, named `p`, as a `Payment`. */
export const PAYMENT_COLUMNS = `
  p.tenant_id AS "tenantId", p.id, p.plan_id AS "planId", p.plan_reference AS "planReference", p.step,
  p.file_id AS "fileId", p.batch, p.bank_account_id AS "bankAccountId", p.scheme, p.instruction,
  to_char(p.execution_date, 'YYYY-MM-DD') AS "executionDate", p.uetr, p.short_id AS "shortId",
  p.instructed_asset AS "instructedAsset", p.instructed_amount AS "instructedAmount", p.account, p.asset, p.amount,
  p.status, p.reason, p.reason_text AS "reasonText", p.attention,
  p.code, p.returned_amount AS "returnedAmount", p.note, p.created_at AS "createdAt"`;

const OF_PLANS = `
  FROM unnest($2::uuid[]) AS wanted, LATERAL (
    SELECT * FROM payments WHERE plan_id = wanted OFFSET 0) AS p
  WHERE tenant_id = $1`;

const PAYMENTS = prepared<Payment>(`SELECT ${PAYMENT_COLUMNS} ${OF_PLANS} ORDER BY plan_id, step`);

const STATUSES = prepared<{ planId: string; statuses: PaymentStatus[] }>(`
  SELECT plan_id AS "planId", array_agg(DISTINCT status) AS statuses ${OF_PLANS} GROUP BY plan_id`);

/** In the order of their steps. */
export function paymentsOfPlans(
  db: Queryable,
  tenantId: string,
  planIds: string[],
): Promise<Payment[]> {
  return db.query(PAYMENTS, [tenantId, [...new Set(planIds)]]);
}

/** The statuses that occur among each plan's payments. */
export async function paymentStatusesOfPlans(
  db: Queryable,
  tenantId: string,
  planIds: string[],
): Promise<Map<string, PaymentStatus[]>> {
  const rows = await db.query(STATUSES, [tenantId, planIds]);
  return new Map(rows.map(({ planId, statuses }) => [planId, statuses]));
}
