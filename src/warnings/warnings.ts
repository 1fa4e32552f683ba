import type { Payout } from '../banking/files/drafting/group-payouts.js';
import type { Duplicate } from '../payments/duplicates/find-duplicates.js';
import type { StoredPlan } from '../plans/plans.service.js';
import type { Queryable } from '../platform/database/statement.js';
import { type Hold, predatesHoldEnd } from '../platform/hold/hold.js';
import { dateWarnings, fileWarnings } from './file-warnings.js';
import { historyWarnings } from './history-warnings.js';
import type { WarningView } from './warning.view.js';

/** What a person should look at before a plan's payouts leave, in the order of its steps. */
export async function warningsFor(
  db: Queryable,
  { tenantId, id, terms }: StoredPlan,
  { payouts, duplicates }: { payouts: Payout[]; duplicates: Duplicate[] },
  hold: Hold,
): Promise<WarningView[]> {
  const now = hold.readAt;
  const warnings = [
    ...(predatesHoldEnd(id, hold) ? holdWarnings(payouts) : []),
    ...(await historyWarnings(db, tenantId, payouts, duplicates, now)),
    ...payouts.flatMap(fileWarnings),
    ...dateWarnings(payouts, terms.executionDate, now),
  ];
  return warnings.sort((a, b) => a.step - b.step);
}

/** No check for repeats can find a payment that a restore has lost. It is said once, of the first payment. */
function holdWarnings([first]: Payout[]): WarningView[] {
  const message =
    "This plan dates from a hold or before it. If a backup was restored, the plan may have been paid since, with no record here. Look for its payments on the bank's statements first.";
  return first ? [{ step: first.step, code: 'drafted_before_hold', message }] : [];
}
