import { ApiProperty } from '@nestjs/swagger';
import { type Queryable, statement } from '../platform/database/statement.js';
import { NULLABLE_TEXT, TIME } from '../platform/http/operation.js';
import { Payment } from './payment.entity.js';

const OUTCOMES = ['accepted', 'settled', 'rejected', 'returned'] as const;

export class OutcomeView {
  @ApiProperty({ type: String, enum: OUTCOMES }) status!: (typeof OUTCOMES)[number];
  @ApiProperty({ ...TIME, description: 'When it was recorded here.' }) at!: Date;
  @ApiProperty({ ...NULLABLE_TEXT, description: 'All that had come back by then.' })
  returnedAmount!: string | null;
}

// The condition on the type is that of the index `events_by_payment`.
const OF_PAYMENT = statement<OutcomeView>(`
  SELECT data ->> 'status' AS status, created_at AS at, data ->> 'returnedAmount' AS "returnedAmount" FROM events
  WHERE data ->> 'paymentId' = $2 AND tenant_id = $1
    AND type IN ('payment.accepted', 'payment.settled', 'payment.rejected', 'payment.returned')
  ORDER BY serial`);

/** Each outcome that the payment has had, oldest first, whether or not it was undone later. */
export function outcomesOf(db: Queryable, { tenantId, id }: Payment): Promise<OutcomeView[]> {
  return db.query(OF_PAYMENT, [tenantId, id]);
}
