import { asDay } from '../../platform/database/columns.js';
import { prepared } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { groupBy } from '../../platform/group-by.js';
import { INSTRUCTED_AMOUNT, INSTRUCTED_ASSET, IS_ALL_BACK } from '../instructed.js';
import { PAYMENT_TEXT } from '../lookups/similar-payments.js';
import { type CheckedStep, type LivePayment, WITHIN_DAYS, keysSought } from './find-duplicates.js';

// Either side's today may be a day from UTC's, so the query looks that much further.
const SOUGHT_DAYS = WITHIN_DAYS + 2;
// Few enough for one plan to take them all, and enough that small plans seldom wait for each other.
const LOCKS_PER_TENANT = 32;

export interface CheckedPlan {
  planId: string;
  executionDate: string | undefined;
  steps: CheckedStep[];
}

const LOCK = prepared(
  'SELECT pg_advisory_xact_lock(hashtextextended(name, 0)) FROM unnest($1::text[]) AS name',
);

const TODAY = "(now() AT TIME ZONE 'UTC')::date";
const OLDEST_QUEUED =
  "(SELECT min(execution_date) FROM bank_files WHERE tenant_id = $1 AND status = 'queued')";

// A reference counts at any date. A date in the past becomes today, for the step and for a payment that is still queued.
const LIVE = prepared<LivePayment & { planId: string }>(`
  SELECT s."planId", s.key, p.id AS "paymentId", ${INSTRUCTED_ASSET} AS asset, ${INSTRUCTED_AMOUNT} AS amount,
         ${PAYMENT_TEXT} AS text, ${asDay('p.execution_date')} AS "executionDate",
         (SELECT time_zone FROM bank_accounts WHERE (tenant_id, id) = ($1, p.bank_account_id) AND p.status = 'queued') AS "queuedIn"
  FROM json_to_recordset($2) AS s ("planId" uuid, key text, "isReference" boolean, "executionDate" date),
  LATERAL (SELECT greatest(s."executionDate", ${TODAY}) AS day) AS due,
  LATERAL (SELECT CASE WHEN "isReference" THEN '-infinity' ELSE due.day - ${SOUGHT_DAYS} END AS first,
                  CASE WHEN "isReference" THEN 'infinity' ELSE due.day + ${SOUGHT_DAYS} END AS last) AS days,
  LATERAL (SELECT payment_id FROM duplicate_keys
           WHERE key = s.key::uuid AND day BETWEEN least(first, ${OLDEST_QUEUED}) AND last OFFSET 0) AS k,
  LATERAL (SELECT * FROM payments WHERE tenant_id = $1 AND id = k.payment_id OFFSET 0) AS p
  WHERE greatest(p.execution_date, CASE WHEN p.status = 'queued' THEN ${TODAY} END) BETWEEN first AND last
    AND (p.attention IS NOT NULL OR (p.status NOT IN ('cancelled', 'rejected') AND NOT ${IS_ALL_BACK}))
  ORDER BY p.id DESC`);

/** The accounts of the steps that may repeat an invoice. */
export function checkedAccounts(plans: CheckedPlan[]): string[] {
  const steps = plans.flatMap((plan) => plan.steps).filter((step) => keysSought(step).length > 0);
  return steps.map(({ accountKey }) => accountKey);
}

/** Until the transaction ends, no other plan is checked against the accounts or names with these keys. Lock ledger accounts first. */
export function lockPayees(tx: Transaction, tenantId: string, keys: string[]): void {
  const locks = new Set(keys.map((key) => parseInt(key.slice(0, 2), 16) % LOCKS_PER_TENANT));
  if (locks.size > 0)
    tx.send(LOCK, [[...locks].map((lock) => `payees ${lock} of ${tenantId}`).sort()]);
}

/** By plan, the payments that its steps may repeat. It takes one query, and none if no step has a reference or a digit. */
export async function livePaymentsFor(
  tx: Transaction,
  tenantId: string,
  plans: CheckedPlan[],
): Promise<Map<string, LivePayment[]>> {
  const searches = new Map<string, object>();
  for (const { planId, executionDate, steps } of plans)
    for (const step of steps)
      for (const key of keysSought(step))
        searches.set(planId + key, {
          planId,
          key,
          isReference: key === step.byReference,
          executionDate,
        });
  const found =
    searches.size > 0
      ? await tx.query(LIVE, [tenantId, JSON.stringify([...searches.values()])])
      : [];
  return groupBy(found, ({ planId }) => planId);
}

/** Such plans cannot be checked together, since the payments of one are not there yet for the next to find. */
export function mayRepeatEachOther(plans: CheckedPlan[]): boolean {
  const stored = new Set<string | undefined>();
  const sought = new Set<string | undefined>();
  return plans.some(({ steps }) => {
    const meets = steps.some(
      (step) =>
        keysSought(step).some((key) => stored.has(key)) ||
        sought.has(step.byText) ||
        sought.has(step.byOrder),
    );
    for (const step of steps) {
      stored.add(step.byReference).add(step.byText).add(step.byOrder);
      for (const key of keysSought(step)) sought.add(key);
    }
    return meets;
  });
}
