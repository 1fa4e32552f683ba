import { type Invariant, differences } from '../../ledger/invariants.js';

const LINES = 'bank_lines l JOIN statement_accounts a ON a.id = l.statement_account_id';

export const RECONCILIATION_INVARIANTS: Invariant[] = [
  {
    rule: 'What an account holds is what lines explain, and what is outstanding',
    sql: differences(
      'SELECT tenant_id, account, asset, available + in_flight + pledged FROM balances',
      `SELECT tenant_id, account, asset, sum(amount) FROM (
         SELECT tenant_id, account, asset, amount FROM ties
         UNION ALL SELECT tenant_id, account, asset, amount FROM open_items) AS items GROUP BY 1, 2, 3`,
    ),
  },
  {
    rule: 'Each booking is tied, or outstanding, for its own amount',
    sql: `
      SELECT tenant_id AS "tenantId", 'booking ' || booking_id || ' ' || account AS subject, asset,
             coalesce(booked.amount, 0) AS expected, items.amount AS found
      FROM (SELECT tenant_id, booking_id, account, asset, sum(amount) AS amount, every(kind = 'return') AS is_return FROM (
              SELECT tenant_id, booking_id, account, asset, amount, kind FROM ties UNION ALL
              SELECT tenant_id, booking_id, account, asset, amount, kind FROM open_items) AS parts
            GROUP BY 1, 2, 3, 4) AS items
      LEFT JOIN (SELECT tenant_id, booking_id, account, asset, sum(amount) AS amount FROM entries
                 WHERE bucket NOT IN ('system', 'owed') GROUP BY 1, 2, 3, 4) AS booked
        USING (tenant_id, booking_id, account, asset)
      WHERE items.amount IS DISTINCT FROM booked.amount AND (is_return AND items.amount < booked.amount) IS NOT TRUE`,
  },
  {
    // Part of a return may have been taken back, which the rule above therefore allows.
    rule: "A payment's returns are tied, or outstanding, for what has come back",
    sql: differences(
      `SELECT tenant_id, 'payment ' || id, asset, returned_amount FROM payments WHERE returned_amount > 0`,
      `SELECT tenant_id, 'payment ' || payment_id, asset, sum(amount) FROM (
         SELECT tenant_id, payment_id, asset, amount, kind FROM ties
         UNION ALL SELECT tenant_id, payment_id, asset, amount, kind FROM open_items) AS items
       WHERE kind = 'return' GROUP BY 1, 2, 3`,
    ),
  },
  {
    rule: "A line's open part is its amount less what is tied to it",
    sql: differences(
      `SELECT tenant_id, 'line ' || line_id, asset, sum(amount) FROM ties GROUP BY 1, 2, 3`,
      `SELECT tenant_id, 'line ' || l.id, asset, CASE WHEN dismissed THEN 0 ELSE amount END - open FROM ${LINES}`,
    ),
  },
  {
    rule: "The report's running totals are the sums of their lines and ties",
    sql: differences(
      `SELECT tenant_id, 'lines of ' || a.id, asset, sum(amount) FROM ${LINES} WHERE NOT dismissed GROUP BY 1, 2, 3
       UNION ALL
       SELECT tenant_id, concat('ties of ', statement_account_id, ' ', account), asset, sum(amount) FROM ties GROUP BY 1, 2, 3`,
      `SELECT tenant_id, 'lines of ' || id, asset, line_total FROM statement_accounts
       UNION ALL
       SELECT t.tenant_id, concat('ties of ', id, ' ', account), asset, amount
       FROM tied_totals t JOIN statement_accounts ON id = statement_account_id`,
    ),
  },
];
