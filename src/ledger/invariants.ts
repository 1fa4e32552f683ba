export interface Violation {
  tenantId: string;
  /** What is affected, such as an account's bucket. */
  subject: string;
  asset: string | null;
  /** In minor units, or a count where there is no asset. */
  expected: string;
  found: string;
}

/** A rule of the books, and the SQL that selects its violations. */
export interface Invariant {
  rule: string;
  sql: string;
}

/** Selects where two queries for (tenant_id, subject, asset, amount) disagree. A missing row is zero. */
export function differences(expected: string, found: string): string {
  return `
    SELECT tenant_id AS "tenantId", subject, asset,
           coalesce(expected.amount, 0) AS expected, coalesce(found.amount, 0) AS found
    FROM (${expected}) AS expected (tenant_id, subject, asset, amount)
    FULL JOIN (${found}) AS found (tenant_id, subject, asset, amount) USING (tenant_id, subject, asset)
    WHERE coalesce(expected.amount, 0) <> coalesce(found.amount, 0)`;
}

/** A FROM clause: the entries of users' accounts, each with the cause of its booking. */
export const BOOKED_ENTRIES = `(
  SELECT e.*, b.cause, b.cause_id COLLATE "default" AS cause_id, b.part
  FROM entries e JOIN bookings b ON (b.tenant_id, b.id) = (e.tenant_id, e.booking_id)
  WHERE bucket <> 'system') AS booked`;

export const LEDGER_INVARIANTS: Invariant[] = [
  {
    rule: 'The entries of each booking sum to zero in each asset',
    sql: `
      SELECT tenant_id AS "tenantId", 'booking ' || booking_id AS subject, asset,
             0 AS expected, sum(amount) AS found
      FROM entries GROUP BY tenant_id, booking_id, asset HAVING sum(amount) <> 0`,
  },
  {
    rule: 'Each entry belongs to one booking, and each booking has entries',
    sql: `
      SELECT tenant_id AS "tenantId", 'booking ' || id AS subject, NULL AS asset,
             coalesce(entered.count, 0) AS expected, coalesce(booked.count, 0) AS found
      FROM (SELECT DISTINCT tenant_id, booking_id AS id, 1 AS count FROM entries) AS entered
      FULL JOIN (SELECT tenant_id, id, count(*) FROM bookings GROUP BY 1, 2) AS booked
        USING (tenant_id, id)
      WHERE entered.count IS DISTINCT FROM booked.count`,
  },
  {
    rule: 'Each balance is the sum of its entries',
    sql: differences(
      `SELECT tenant_id, account || ' ' || bucket, asset, sum(amount) FROM entries
       WHERE bucket <> 'system' GROUP BY 1, 2, 3`,
      `SELECT tenant_id, account || ' ' || bucket, asset, amount FROM balances, LATERAL (VALUES
         ('available', available), ('inFlight', in_flight), ('pledged', pledged), ('owed', owed)
       ) AS buckets (bucket, amount)`,
    ),
  },
  {
    rule: 'Each entry shows the running balance',
    sql: `
      SELECT * FROM (
        SELECT tenant_id AS "tenantId", account || ' entry ' || id AS subject, asset,
               sum(amount) OVER (PARTITION BY tenant_id, account, asset, bucket
                                 ORDER BY created_at, id) AS expected,
               balance_after AS found
        FROM entries WHERE bucket <> 'system') AS running
      WHERE expected <> found`,
  },
  {
    // What a statement's line, or the bank's word on a payment, has booked may take an account anywhere.
    rule: 'No plan or withdrawal has spent more than the account had, with its overdraft',
    sql: `
      SELECT tenant_id AS "tenantId", account || ' entry ' || id AS subject, asset, floor AS expected, balance AS found FROM (
        SELECT *, sum(amount) OVER (PARTITION BY tenant_id, account, asset, bucket ORDER BY created_at, id) AS balance,
               CASE WHEN bucket = 'available' AND kind <> 'pledge' THEN -coalesce(overdraft, 0) ELSE 0 END AS floor
        FROM ${BOOKED_ENTRIES}) AS running
      WHERE balance < floor AND amount < 0
        AND (bucket <> 'available' OR cause = 'step' OR cause = 'funding' AND cause_id !~ '^line/[0-9a-f-]{36}/')`,
  },
  {
    rule: 'What an account owes is the sum of its debts',
    sql: differences(
      'SELECT tenant_id, borrower, asset, sum(amount) FROM debts GROUP BY 1, 2, 3',
      'SELECT tenant_id, account, asset, owed FROM balances',
    ),
  },
  {
    rule: 'Each deposit and withdrawal is booked once',
    sql: differences(
      `SELECT tenant_id, account || ' ' || reference, asset,
              CASE type WHEN 'deposit' THEN amount ELSE -amount END
       FROM fundings`,
      `SELECT tenant_id, account || ' ' || cause_id, asset, sum(amount) FROM ${BOOKED_ENTRIES}
       WHERE cause = 'funding' GROUP BY 1, 2, 3`,
    ),
  },
];
