import { type Invariant, differences } from '../ledger/invariants.js';

export const PAYMENT_INVARIANTS: Invariant[] = [
  {
    rule: "An account's inFlight is the sum of its open payments",
    sql: differences(
      `SELECT tenant_id, account, asset, sum(amount) FROM payments
       WHERE status IN ('queued', 'submitted', 'accepted') GROUP BY 1, 2, 3`,
      'SELECT tenant_id, account, asset, in_flight FROM balances',
    ),
  },
  {
    rule: 'What has left for a payment is its amount once settled, less what came back',
    sql: differences(
      `SELECT tenant_id, upper(replace(id::text, '-', '')), asset, amount - returned_amount
       FROM payments WHERE status IN ('settled', 'returned')`,
      `SELECT tenant_id, reference, asset, sum(amount) FROM entries
       WHERE account = 'system:payouts' GROUP BY 1, 2, 3`,
    ),
  },
];
