import type { Payout } from '../banking/files/drafting/group-payouts.js';
import type { Duplicate } from '../payments/duplicates/find-duplicates.js';
import type { StoredPlan } from '../plans/plans.service.js';
import type { Queryable } from '../platform/database/statement.js';
import { dateWarnings, fileWarnings } from './file-warnings.js';
import { historyWarnings } from './history-warnings.js';
import type { WarningView } from './warning.view.js';

/** What a person should look at before a plan's payouts leave, in the order of its steps. */
export async function warningsFor(
  db: Queryable,
  { tenantId, terms }: StoredPlan,
  { payouts, duplicates }: { payouts: Payout[]; duplicates: Duplicate[] },
  now: Date,
): Promise<WarningView[]> {
  const warnings = [
    ...(await historyWarnings(db, tenantId, payouts, duplicates, now)),
    ...payouts.flatMap(fileWarnings),
    ...dateWarnings(payouts, terms.executionDate, now),
  ];
  return warnings.sort((a, b) => a.step - b.step);
}
