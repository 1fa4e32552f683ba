import type { Party } from '../../parties/party.js';
import { type Queryable, prepared } from '../../platform/database/statement.js';
import type { PaymentStatus } from '../payment-states.js';
import type { PayeeKeys } from './lookup-keys.js';

export interface PlannedPayment extends PayeeKeys {
  asset: string;
  amount: string;
}

/** What the tenant has paid that bears on a planned payment. */
export interface EarlierPayments {
  isAccountKnown: boolean;
  /** The most ever paid to the account in the currency. */
  largestAmount: string | null;
  /** The latest with the same account, amount and text. */
  twin: { id: string; createdAt: string } | null;
  /** The latest to the same name, if the account is not known. */
  namesake: { beneficiary: Party; status: PaymentStatus } | null;
}

// Each use is one descent of an index, however many payments the tenant has made.
const firstPaid = (value: string, condition: string, order: string): string => `(
  SELECT ${value} FROM (SELECT * FROM payment_lookups WHERE ${condition} ORDER BY ${order} OFFSET 0) AS l,
  LATERAL (
    SELECT * FROM payments WHERE tenant_id = $1 AND id = l.payment_id OFFSET 0) AS p
  WHERE p.status NOT IN ('rejected', 'returned', 'cancelled') LIMIT 1)`;

const TO_ACCOUNT = 'account_key = s."accountKey"';
const IN_CURRENCY = `${TO_ACCOUNT} AND asset = s.asset`;

const EARLIER = prepared<EarlierPayments>(`
  SELECT known IS NOT NULL AS "isAccountKnown",
    ${firstPaid('l.amount', IN_CURRENCY, 'amount DESC')} AS "largestAmount",
    ${firstPaid(
      "json_build_object('id', p.id, 'createdAt', p.created_at)",
      `${IN_CURRENCY} AND amount = s.amount AND text_key = s."textKey"`,
      'payment_id DESC',
    )} AS twin,
    CASE WHEN known IS NULL THEN ${firstPaid(
      "json_build_object('beneficiary', p.instruction -> 'beneficiary', 'status', p.status)",
      'name_key = s."nameKey"',
      'payment_id DESC',
    )} END AS namesake
  FROM json_to_recordset($2) AS s (
    position int, "accountKey" uuid, "nameKey" uuid, "textKey" uuid, asset text, amount numeric),
  LATERAL (SELECT ${firstPaid('true', TO_ACCOUNT, 'asset')} AS known OFFSET 0) AS k
  ORDER BY position`);

/** One row for each planned payment, in their order, from one query. */
export function earlierPayments(
  db: Queryable,
  tenantId: string,
  planned: PlannedPayment[],
): Promise<EarlierPayments[]> {
  const rows = planned.map((payment, position) => ({ ...payment, position }));
  return db.query(EARLIER, [tenantId, JSON.stringify(rows)]);
}
