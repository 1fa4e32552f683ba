// Each parameter here is SQL, such as `$3` or a column.

/** `Rights.bankAccountIds`, for a row `p` of `people`. */
export const OWN_BANK_ACCOUNTS = `CASE WHEN p.accounts IS NOT NULL THEN ARRAY(
  SELECT DISTINCT b.id::text FROM bank_account_listings own JOIN bank_accounts b ON (b.tenant_id, b.id) = (own.tenant_id, own.bank_account_id)
  WHERE own.tenant_id = p.tenant_id AND own.account = ANY (p.accounts) AND NOT b.is_default
    AND NOT EXISTS (SELECT FROM bank_account_listings WHERE bank_account_id = b.id AND account <> ALL (p.accounts))) END`;

/** `list` is null for all. */
export function isAmong(value: string, list: string, type: 'text' | 'uuid' = 'text'): string {
  return `(${list}::${type}[] IS NULL OR ${value} = ANY (${list}))`;
}

/** A page of several accounts' rows. `page` is asked for each as `own`, so it stays quick however few and old theirs are. */
export function newestOfEach(accounts: string, page: string, order: string, limit: string): string {
  return `SELECT of_one.* FROM unnest(${accounts}::text[]) AS own, LATERAL (${page}) AS of_one ORDER BY ${order} LIMIT ${limit}`;
}

/** The plan is on one of the accounts. The statement's `$1` is the tenant. */
export function isOwnPlan(planId: string, accounts: string): string {
  return `(${accounts}::text[] IS NULL OR ${planId} IN (SELECT id FROM plans WHERE tenant_id = $1 AND account = ANY (${accounts})))`;
}

export function showsPayees(planId: string, payrollsOf: string): string {
  return `(${payrollsOf}::uuid IS NULL OR NOT EXISTS (SELECT FROM payrolls WHERE payrolls.plan_id = ${planId} AND ${payrollsOf} <> ALL (makers)))`;
}

/** For a row that shows a plan's reference and not its id, so that `withhold` cannot judge it. The statement's `$1` is the tenant. */
export function planReferenceSeen(planId: string, accounts: string, payrollsOf: string): string {
  return `(SELECT reference FROM plans WHERE (tenant_id, id) = ($1, ${planId})
    AND ${isAmong('plans.account', accounts)} AND ${showsPayees('plans.id', payrollsOf)})`;
}

// The same as `accountKeyOf`, for an IBAN.
const keyOfIban = (iban: string): string => `left(encode(sha256(convert_to(
  $1::uuid || CASE WHEN ${iban} LIKE 'GB%' THEN substr(${iban}, 9, 6) || ' ' || substr(${iban}, 15) ELSE ${iban} END, 'UTF8')), 'hex'), 32)::uuid`;

/** The payments that a line seems to be, or to return less a fee, by its party's account and its amount, whatever a person does to it. */
const seemingPayments = (line: string, index: 'is_live' | 'NOT is_live'): string => `
  SELECT payment_id FROM payment_lookups
  WHERE ${index} AND account_key = ${keyOfIban(`${line}.counterparty_account`)}
    AND amount BETWEEN abs(${line}.amount) AND abs(${line}.amount) * CASE WHEN ${line}.amount > 0 THEN 1.1 ELSE 1 END`;

/** No payment that the line names is withheld, by whatever means it names it. The statement's `$1` is the tenant. */
export function lineShowsParty(line: string, payrollsOf: string): string {
  return `(${payrollsOf}::uuid IS NULL OR NOT EXISTS (
    SELECT FROM (
      SELECT plan_id FROM bank_files WHERE tenant_id = $1 AND id = ANY (ARRAY(
        SELECT file_id FROM evidence WHERE line_id = ${line}.id UNION SELECT file_id FROM waiting_debits WHERE line_id = ${line}.id))
      UNION ALL
      SELECT plan_id FROM payments WHERE tenant_id = $1 AND id = ANY (ARRAY(
        SELECT payment_id FROM ties WHERE line_id = ${line}.id
        UNION ALL ${seemingPayments(line, 'is_live')} UNION ALL ${seemingPayments(line, 'NOT is_live')}
        UNION ALL SELECT CASE WHEN ${line}.end_to_end_id ~* '^[0-9a-f]{32}$' THEN ${line}.end_to_end_id::uuid END))
      UNION ALL
      SELECT plan_id FROM payments WHERE tenant_id = $1 AND short_id = upper(${line}.end_to_end_id)
    ) AS named WHERE NOT ${showsPayees('named.plan_id', payrollsOf)}))`;
}

const row = (table: string, id: string): string =>
  `FROM ${table} WHERE tenant_id = $1 AND id = ${id}`;
const ofStatementAccount = (table: string, id: string): string => `
  SELECT bank_account_id::text AS within, NULL::uuid AS "planId"
  FROM ${table} x JOIN statement_accounts a ON a.id = x.statement_account_id WHERE a.tenant_id = $1 AND x.id = ${id}`;

/** For each kind of thing, the ledger account or bank account that it is `within`, and its `planId` if it has one. */
export const WHEREABOUTS_OF = {
  plan: (id: string): string => `SELECT account AS within, id AS "planId" ${row('plans', id)}`,
  payment: (id: string): string =>
    `SELECT account AS within, plan_id AS "planId" ${row('payments', id)}`,
  file: (id: string): string =>
    `SELECT account AS within, id AS "planId" ${row('plans', `(SELECT plan_id ${row('bank_files', id)})`)}`,
  line: (id: string): string => ofStatementAccount('bank_lines', id),
  statement: (id: string): string => ofStatementAccount('bank_statements', id),
  rule: (id: string): string =>
    `SELECT bank_account_id::text AS within, NULL::uuid AS "planId" ${row('bank_rules', id)}`,
  expected: (id: string): string =>
    `SELECT bank_account_id::text AS within, NULL::uuid AS "planId" ${row('expected_items', id)}`,
  proposal: (id: string): string => `SELECT within, NULL::uuid AS "planId" ${row('proposals', id)}`,
  bankAccount: (id: string): string =>
    `SELECT id::text AS within, NULL::uuid AS "planId" ${row('bank_accounts', id)}`,
};
