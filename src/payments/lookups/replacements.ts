import { type Queryable, statement } from '../../platform/database/statement.js';
import { PAYMENT_COLUMNS } from '../payment-queries.js';
import { Payment } from '../payment.entity.js';

/** SQL for the later live payments `again` to the same name, of the same amount and digits, as the payment whose lookup is `l`. */
export const PAID_AGAIN = `payment_lookups again WHERE again.is_live AND again.payment_id > l.payment_id
  AND (again.name_key, again.asset, again.amount, again.text_key) = (l.name_key, l.asset, l.amount, l.text_key)`;

const MOST_LISTED = 5;

const FIRST = statement<Payment>(`
  SELECT ${PAYMENT_COLUMNS}
  FROM payment_lookups l, LATERAL (SELECT again.payment_id FROM ${PAID_AGAIN} ORDER BY 1 LIMIT ${MOST_LISTED}) AS later
    JOIN payments p ON (p.tenant_id, p.id) = ($1, later.payment_id)
  WHERE (l.tenant_id, l.payment_id) = ($1, $2) ORDER BY p.id`);

/** The first few, at whatever account. It is only likely that they pay the same debt. */
export function replacementsOf(db: Queryable, { tenantId, id }: Payment): Promise<Payment[]> {
  return db.query(FIRST, [tenantId, id]);
}
