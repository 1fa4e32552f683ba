import type { Invariant } from '../ledger/invariants.js';

export const EXECUTION_INVARIANTS: Invariant[] = [
  {
    rule: 'The steps of a plan are booked once if it was executed, and otherwise never',
    sql: `
      SELECT tenant_id AS "tenantId", 'plan ' || plan_id AS subject, NULL AS asset,
             (executions.id IS NOT NULL)::int AS expected, coalesce(bookings, 0) AS found
      FROM executions FULL JOIN (
        SELECT tenant_id, plan_id, count(DISTINCT created_at) AS bookings FROM entries
        WHERE kind IN ('transfer', 'swap', 'borrow', 'repay', 'pay') GROUP BY 1, 2
      ) AS booked USING (tenant_id, plan_id)
      WHERE (executions.id IS NOT NULL)::int <> coalesce(bookings, 0)`,
  },
];
