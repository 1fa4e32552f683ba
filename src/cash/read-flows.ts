import { KEPT_NOW } from '../banking/accounts/kept-accounts.js';
import { accountKeyOf } from '../payments/lookups/lookup-keys.js';
import { PAYMENT_TEXT } from '../payments/lookups/similar-payments.js';
import { asDay } from '../platform/database/columns.js';
import { type Queryable, statement } from '../platform/database/statement.js';
import { offsetOf } from '../platform/days.js';
import { groupBy } from '../platform/group-by.js';
import {
  type CashFlow,
  type Position,
  type Unexplained,
  dayOfFlow,
  groupsOf,
  withoutCovered,
} from './forecast.js';

// A credit that a month of statements has not shown is no longer waited for.
const OWN_CREDIT_DAYS = 30;

const BANKS = `b AS MATERIALIZED (
  SELECT * FROM json_to_recordset($2) AS b (id uuid, asset text, "offset" int, today date, "beganOn" date, "asOf" date, "accountKeys" uuid[]))`;
const dayOfTime = (time: string): string =>
  `((${time} AT TIME ZONE 'UTC') + b."offset" * interval '1 minute')::date`;
const SUBMITTED = dayOfTime(
  '(SELECT submitted_at FROM bank_files WHERE (tenant_id, id) = ($1, p.file_id))',
);
const OF_PAYMENT = `p.id AS "paymentId", p.plan_id AS "planId", p.instruction #>> '{beneficiary,name}' AS counterparty, ${PAYMENT_TEXT} AS text`;

const OPEN_PAYMENTS = statement<CashFlow>(`
  WITH ${BANKS}
  SELECT 'payment' AS kind, b.id AS "bankAccountId", ${asDay('execution_date')} AS date, -amount AS units,
         ${asDay(SUBMITTED)} AS since, file_id || batch AS batch, ${OF_PAYMENT}
  FROM payments p JOIN b ON b.id = p.bank_account_id WHERE p.tenant_id = $1 AND status IN ('queued', 'submitted', 'accepted')`);

// What was booked before the first statement began is in its opening balance.
const BOOKED = statement<CashFlow>(`
  WITH ${BANKS}
  SELECT CASE o.kind WHEN 'return' THEN 'return' ELSE 'payment' END AS kind, b.id AS "bankAccountId", o.amount AS units,
         ${asDay(`CASE o.kind WHEN 'return' THEN ${dayOfTime('o.created_at')} ELSE execution_date END`)} AS date,
         ${asDay(SUBMITTED)} AS since, CASE o.kind WHEN 'settlement' THEN file_id || batch END AS batch, ${OF_PAYMENT}
  FROM open_items o JOIN payments p ON (p.tenant_id, p.id) = ($1, o.payment_id) JOIN b ON b.id = p.bank_account_id
  WHERE o.tenant_id = $1 AND o.payment_id IS NOT NULL AND ${dayOfTime('o.created_at')} >= "beganOn"`);

const OWN_CREDITS = statement<CashFlow>(`
  WITH ${BANKS}
  SELECT 'own_credit' AS kind, b.id AS "bankAccountId", ${asDay('execution_date')} AS date, l.amount AS units, ${asDay(SUBMITTED)} AS since,
         p.id AS "paymentId", p.plan_id AS "planId", ${PAYMENT_TEXT} AS text,
         (SELECT holder ->> 'name' FROM bank_accounts WHERE (tenant_id, id) = ($1, p.bank_account_id)) AS counterparty
  FROM b, LATERAL (SELECT * FROM payment_lookups WHERE account_key = ANY ("accountKeys") AND asset = b.asset AND is_live OFFSET 0) AS l,
  LATERAL (SELECT * FROM payments WHERE (tenant_id, id) = ($1, l.payment_id) OFFSET 0) AS p
  WHERE (status IN ('queued', 'submitted', 'accepted') OR status = 'settled' AND execution_date >= greatest("beganOn", coalesce("asOf", today) - ${OWN_CREDIT_DAYS}))
    AND NOT EXISTS (SELECT FROM own_credits WHERE payment_id = p.id)`);

const DEALS = statement<CashFlow>(`
  WITH ${BANKS}
  SELECT 'deal' AS kind, b.id AS "bankAccountId", ${asDay('d.day')} AS date, o.amount AS units, ${asDay(dayOfTime('o.created_at'))} AS since,
         d.plan_id AS "planId", d.reference AS text
  FROM deals d, LATERAL (
    SELECT * FROM open_items WHERE (tenant_id, account, booking_id) = ($1, d.account, d.booking_id) AND asset = ANY (d.assets) OFFSET 0) AS o,
  LATERAL (SELECT bank_account_id FROM ${KEPT_NOW} AS k WHERE (k.tenant_id, k.account, k.asset) = ($1, o.account, o.asset) OFFSET 0) AS k
  JOIN b ON b.id = k.bank_account_id
  WHERE d.tenant_id = $1 AND d.day >= coalesce("beganOn", today)`);

// A customer who is late may never pay, while a debit that is late will come.
const EXPECTED = statement<CashFlow>(`
  WITH ${BANKS}
  SELECT 'expected' AS kind, b.id AS "bankAccountId", ${asDay('date')} AS date, amount AS units, e.id AS "expectedId", counterparty, reference AS text
  FROM expected_items e JOIN b ON b.id = e.bank_account_id WHERE tenant_id = $1 AND line_id IS NULL AND (amount < 0 OR date >= today)`);

const UNEXPLAINED = statement<Unexplained & { id: string }>(`
  SELECT w.id, units, ${asDay('booked_on')} AS date, "isOpen"
  FROM json_to_recordset($1) AS w (id uuid, "statementAccountId" uuid, amounts numeric[], credits numeric[], since date), LATERAL (
    SELECT open AS units, booked_on, true AS "isOpen" FROM bank_lines l
    WHERE statement_account_id = "statementAccountId" AND open = ANY (amounts) AND open <> 0 AND kind = 'entry'
      AND NOT EXISTS (SELECT FROM own_credits WHERE line_id = l.id)
    UNION ALL
    SELECT amount, booked_on, false FROM bank_lines l
    WHERE cardinality(credits) > 0 AND statement_account_id = "statementAccountId" AND booked_on >= since AND amount = ANY (credits)
      AND kind = 'entry' AND open = 0 AND NOT dismissed AND NOT EXISTS (SELECT FROM own_credits WHERE line_id = l.id)
      AND NOT EXISTS (SELECT FROM ties WHERE line_id = l.id AND (payment_id IS NOT NULL OR expected_id IS NOT NULL))) AS l`);

/** What the bank has yet to book on these accounts, each on the day on which it is expected. */
export async function readFlows(
  db: Queryable,
  tenantId: string,
  positions: Position[],
): Promise<CashFlow[]> {
  const banks = positions.map(
    ({ bankAccount: { id, asset, timeZone, holder }, today, beganOn, asOf }) => ({
      id,
      asset,
      offset: offsetOf(timeZone),
      today,
      beganOn,
      asOf,
      // A payment may name its bank by the BIC alone.
      accountKeys: [holder, { ...holder, sortCode: undefined, routingNumber: undefined }].map(
        (party) => accountKeyOf(tenantId, party),
      ),
    }),
  );
  const found = await Promise.all(
    [OPEN_PAYMENTS, BOOKED, OWN_CREDITS, DEALS, EXPECTED].map((sql) =>
      db.query(sql, [tenantId, JSON.stringify(banks)]),
    ),
  );
  const flowsOf = groupBy(found.flat(), ({ bankAccountId }) => bankAccountId);
  const wanted = positions.map(({ bankAccount: { id }, statementAccountId }) => {
    const flows = flowsOf.get(id) ?? [];
    const credits = flows.filter(({ kind, since }) => kind === 'own_credit' && since);
    return {
      id,
      statementAccountId,
      amounts: [...new Set(groupsOf(flows).map(({ units }) => units))],
      credits: credits.map(({ units }) => units),
      since: credits.map(({ since }) => since).sort()[0],
    };
  });
  const linesOf = groupBy(await db.query(UNEXPLAINED, [JSON.stringify(wanted)]), ({ id }) => id);
  return positions.flatMap((position) => {
    const { id } = position.bankAccount;
    return withoutCovered(flowsOf.get(id) ?? [], linesOf.get(id) ?? []).map((flow) => ({
      ...flow,
      date: dayOfFlow(position, flow.date),
    }));
  });
}
