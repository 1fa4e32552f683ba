import { type GivenApproval, weighApprovals } from '../approvals/approvals.js';
import type { Circumstances, Lapse } from '../approvals/coverage.js';
import type { Need } from '../approvals/policy/need.js';
import { missingGroupsOf } from '../approvals/policy/progress.js';
import { Register } from '../beneficiaries/register.js';
import { isMakerOf } from '../history/actor.js';
import type { Caller } from '../identity/caller.js';
import type { TenantControls } from '../identity/tenants.js';
import type { StoredPlan } from '../plans/plans.service.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal } from '../platform/errors/refusal.js';
import { changedMeanwhile } from '../platform/http/version.js';
import { findExecution } from './executions.js';
import { atStep } from './steps/run-steps.js';
import type { Trial } from './trial.js';

// What must hold of a plan before it is approved or executed.
export async function requireDraft(tx: Transaction, plan: StoredPlan): Promise<void> {
  if (plan.status !== 'draft') throw noLongerDraft((await findExecution(tx, plan))?.id);
}

/** Without an execution, the plan was aborted as a draft. */
export function noLongerDraft(executionId: string | undefined): Refusal {
  if (!executionId) return new Refusal('plan_aborted', 'The plan was aborted. Create a new one.');
  const detail = 'The plan has already been executed; its status route shows the result.';
  return new Refusal('plan_already_executed', detail, { executionId });
}

export function onHold(): Refusal {
  const detail =
    'Payments are on hold, as they are after a restore from a backup. An operator must end the hold first.';
  return new Refusal('on_hold', detail);
}

export function requireHash(plan: StoredPlan, approvedHash: string | undefined): void {
  if (approvedHash === undefined || approvedHash === plan.hash) return;
  throw new Refusal('plan_hash_mismatch', 'The planHash sent is not the hash of this plan.');
}

/** A plan that cannot be run has no version, and is refused for that cause. */
export function requireVersion(trial: Trial | undefined, seen: string | undefined): void {
  if (!trial || seen === undefined) return;
  if (trial.refusal) throw trial.refusal;
  if (seen !== trial.view.version) throw changedMeanwhile('What the plan would do');
}

export function requireFourEyes(
  plan: StoredPlan,
  { actor, ownerId }: Caller,
  { fourEyes }: TenantControls,
): void {
  if (!fourEyes || !isMakerOf(plan, actor.id, ownerId)) return;
  throw new Refusal(
    'four_eyes_required',
    'The API key or person that created a plan may not execute it.',
  );
}

export function requirePayableBeneficiaries(
  { terms }: StoredPlan,
  register: Register,
  { verifiedOnly }: Need,
): void {
  const payees = terms.steps.flatMap((step, index) => (step.type === 'pay' ? { step, index } : []));
  // A block is the graver of the two, wherever its step stands.
  for (const { step, index } of payees)
    atStep(step, index, () => register.requireNotBlocked(step.beneficiary));
  for (const { step, index } of verifiedOnly ? payees : [])
    atStep(step, index, () => register.requireVerified(step.beneficiary));
}

const LAPSES_IN_WORDS: Record<Lapse, string> = {
  amounts_changed: ' One has lapsed, as an amount has changed by over 2%.',
  new_warning: ' One has lapsed, as there is a new grave warning.',
  bank_accounts_changed: ' Those given while other bank accounts would have paid it do not count.',
  approver_removed: ' One has lapsed, as its giver is no longer an approver.',
};

/**
 * Returns the approvals that count. `now` must be of the very rates and bank accounts that the plan
 * then runs on, so that no change can slip in between the check and the payment.
 */
export function requireApprovals(
  need: Need,
  given: GivenApproval[],
  now: () => Circumstances,
): GivenApproval[] {
  const { counting, lapsed } =
    given.length > 0 ? weighApprovals(given, now()) : { counting: [], lapsed: [] };
  const missingGroups = missingGroupsOf(need, counting);
  if (counting.length >= need.required && missingGroups.length === 0) return counting;
  const groups = missingGroups.map((group) => ` Somebody of "${group}" must approve it.`);
  const lapses = [...new Set(lapsed.map(({ why }) => LAPSES_IN_WORDS[why]))];
  const count = `The plan has ${Math.min(counting.length, need.required)} of the ${need.required} approvals that it needs.`;
  throw new Refusal('approval_required', [count, ...groups, ...lapses].join(''));
}
