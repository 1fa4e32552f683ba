import { prepared } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { isAllBack } from '../instructed.js';
import { WHEREABOUTS } from '../payment-states.js';
import type { Payment } from '../payment.entity.js';
import type { PaymentChange } from '../transition.js';

const SET_LIVE = prepared(`
  UPDATE payment_lookups SET is_live = l."isLive" FROM json_to_recordset($1) AS l ("tenantId" uuid, id uuid, "isLive" boolean)
  WHERE (tenant_id, payment_id) = (l."tenantId", l.id)`);

/** It may have been paid, or may yet be. */
export function isLive(payment: Payment): boolean {
  return (
    payment.attention !== null ||
    (WHEREABOUTS[payment.status] !== 'refunded' && !isAllBack(payment))
  );
}

/** Takes payments that are no longer live out of the indexes that warnings read, and puts back those that are again. */
export function updateLookups(tx: Transaction, changes: PaymentChange[]): void {
  const rows = changes
    .filter(({ before, after }) => isLive(before) !== isLive(after))
    .map(({ after }) => ({ tenantId: after.tenantId, id: after.id, isLive: isLive(after) }));
  if (rows.length > 0) tx.send(SET_LIVE, [JSON.stringify(rows)]);
}
