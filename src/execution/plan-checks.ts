import type { GivenApproval } from '../approvals/approvals.js';
import { stillCovers } from '../approvals/coverage.js';
import type { ListedBankAccount } from '../banking/accounts/bank-accounts.js';
import type { Actor } from '../history/actor.js';
import type { TenantControls } from '../identity/tenants.js';
import type { StoredPlan } from '../plans/plans.service.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal } from '../platform/errors/refusal.js';
import { changedMeanwhile } from '../platform/http/version.js';
import { findExecution } from './executions.js';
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
  actor: Actor,
  { fourEyes }: TenantControls,
): void {
  if (!fourEyes || plan.createdBy !== actor.id) return;
  throw new Refusal(
    'four_eyes_required',
    'The API key or person that created a plan may not execute it.',
  );
}

/**
 * Returns the approvals that count. `banks` must be the very ones that the plan is then paid from,
 * so that a change of bank account cannot slip in between the check and the payment.
 */
export function requireApprovals(
  plan: StoredPlan,
  given: GivenApproval[],
  banks: readonly ListedBankAccount[],
  { approvals: required }: TenantControls,
): GivenApproval[] {
  const own = given.filter(({ planId }) => planId === plan.id);
  const counting = own.filter(({ coverage }) => stillCovers(coverage, banks));
  if (counting.length >= required) return counting;
  const lapsed =
    own.length > counting.length
      ? ' Those given while other bank accounts would have paid it do not count.'
      : '';
  throw new Refusal(
    'approval_required',
    `The plan has ${counting.length} of the ${required} approvals that it needs.${lapsed}`,
  );
}
