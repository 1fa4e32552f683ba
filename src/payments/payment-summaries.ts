import { ApiProperty } from '@nestjs/swagger';
import { formatTotals } from '../money/amounts.js';
import { type Queryable, statement } from '../platform/database/statement.js';
import { groupBy } from '../platform/group-by.js';
import { TEXT_MAP } from '../platform/http/operation.js';
import { INSTRUCTED_ASSET } from './instructed.js';
import { type PaymentStatus, WHEREABOUTS } from './payment-states.js';

/** Where an executed plan's payments stand. */
export class PaymentSummary {
  @ApiProperty({
    type: 'object',
    additionalProperties: { type: 'integer' },
    description: 'How many have each status.',
  })
  counts!: Partial<Record<PaymentStatus, number>>;
  @ApiProperty({
    ...TEXT_MAP,
    description: 'By currency, what is paid or on its way, less what came back.',
  })
  totals!: Record<string, string>;
}

// What comes back of a converted payment is in another currency, so it takes off the whole.
const SUMS = statement<{
  planId: string;
  status: PaymentStatus;
  asset: string;
  count: number;
  units: string;
}>(`
  SELECT plan_id AS "planId", status, ${INSTRUCTED_ASSET} AS asset, count(*)::int,
         sum(CASE WHEN instructed_asset IS NULL THEN amount - returned_amount WHEN status = 'returned' THEN 0 ELSE instructed_amount END) AS units
  FROM payments p WHERE tenant_id = $1 AND plan_id = ANY ($2) GROUP BY 1, 2, 3 ORDER BY 3`);

/** For those of the plans that have payments. */
export async function paymentSummaries(
  db: Queryable,
  tenantId: string,
  planIds: string[],
): Promise<Map<string, PaymentSummary>> {
  const summaries = new Map<string, PaymentSummary>();
  for (const [planId, rows] of groupBy(
    await db.query(SUMS, [tenantId, planIds]),
    (row) => row.planId,
  )) {
    const counts: PaymentSummary['counts'] = {};
    for (const { status, count } of rows) counts[status] = (counts[status] ?? 0) + count;
    const paid = rows.filter(({ status }) => WHEREABOUTS[status] !== 'refunded');
    summaries.set(planId, {
      counts,
      totals: formatTotals(paid.map(({ asset, units }) => ({ asset, units: BigInt(units) }))),
    });
  }
  return summaries;
}
