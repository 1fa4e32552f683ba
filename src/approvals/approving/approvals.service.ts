import { Injectable } from '@nestjs/common';
import { type ListedBankAccount, bankAccountsFor } from '../../banking/accounts/bank-accounts.js';
import { EventLog } from '../../events/event-log.js';
import { requireDraft, requireHash, requireVersion } from '../../execution/plan-checks.js';
import { Simulator } from '../../execution/simulator.js';
import { requirePayer } from '../../execution/steps/pay.js';
import { atStep } from '../../execution/steps/run-steps.js';
import type { Actor, Author } from '../../history/actor.js';
import { recordHistory } from '../../history/history-log.js';
import { findActors } from '../../identity/actors.js';
import { holdMember } from '../../identity/people/members.js';
import { readControls } from '../../identity/tenants.js';
import { type PlanKey, PlansService, type StoredPlan } from '../../plans/plans.service.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { approvalsThatCount, lapsedApprovals, saveApproval } from '../approvals.js';
import { coverageOf } from '../coverage.js';
import type { ApprovalsView, ApproveDto } from './approvals.dto.js';

@Injectable()
export class ApprovalsService {
  constructor(
    private readonly plans: PlansService,
    private readonly simulator: Simulator,
    private readonly events: EventLog,
  ) {}

  /** Funds are not checked, as a plan may be approved before its money has arrived. */
  async approve(
    tx: Transaction,
    author: Author,
    planId: string,
    seen: ApproveDto,
  ): Promise<ApprovalsView> {
    const { tenantId, actor } = author;
    const [drafts, person] = await Promise.all([
      this.plans.lockDrafts(tx, tenantId, [planId]),
      holdMember(tx, { id: actor.id }),
    ]);
    const plan = drafts.get(planId) ?? (await this.plans.find(tx, { tenantId, id: planId }));
    const approverTerm = person?.approverTerm;
    if (!approverTerm) throw new Refusal('forbidden', 'You are no longer an approver.');
    await requireDraft(tx, plan);
    if (plan.createdBy === actor.id) {
      throw new Refusal('four_eyes_required', 'Whoever created a plan may not approve it.');
    }
    if (seen.version !== undefined && !(await hasApproved(tx, plan, actor)))
      requireVersion(await this.simulator.try(tx, plan), seen.version);
    requireHash(plan, seen.planHash);
    const payers = await payersOf(tx, plan);
    const bankAccountIds = payers.map(({ id }) => id);
    requireAsSeen(bankAccountIds, seen);

    const coverage = coverageOf(plan.terms.account, payers);
    const isNew = await saveApproval(tx, {
      tenantId,
      planId,
      personId: actor.id,
      approverTerm,
      coverage,
    });
    const view = await viewApprovals(tx, plan);
    if (isNew) {
      const detail = { planHash: plan.hash, bankAccountIds };
      recordHistory(tx, author, { action: 'plan.approved', subject: planId, detail });
      const data = { planId, status: plan.status, actor, ...view };
      this.events.record(tx, tenantId, [{ type: 'plan.approved', data }]);
    }
    return view;
  }

  async read(tx: Transaction, key: PlanKey): Promise<ApprovalsView> {
    return viewApprovals(tx, await this.plans.find(tx, key));
  }
}

async function hasApproved(tx: Transaction, plan: StoredPlan, { id }: Actor): Promise<boolean> {
  return (await approvalsThatCount(tx, plan)).some(({ actor }) => actor.id === id);
}

/** One for each currency that the plan pays. */
async function payersOf(
  tx: Transaction,
  { tenantId, terms }: StoredPlan,
): Promise<ListedBankAccount[]> {
  const { account, steps } = terms;
  const bankAccounts = await bankAccountsFor(tx, tenantId, [account]);
  const payers = steps.flatMap((step, index) =>
    step.type === 'pay'
      ? atStep(step, index, () => requirePayer({ account, bankAccounts }, step.asset))
      : [],
  );
  return [...new Set(payers)];
}

function requireAsSeen(paying: string[], { bankAccountIds = paying }: ApproveDto): void {
  const seen = new Set(bankAccountIds);
  if (seen.size === paying.length && paying.every((id) => seen.has(id))) return;
  throw new Refusal(
    'bank_accounts_changed',
    'Other bank accounts would pay this plan now. Look at it again.',
  );
}

async function viewApprovals(tx: Transaction, plan: StoredPlan): Promise<ApprovalsView> {
  const [controls, actorOf, approvals] = await Promise.all([
    readControls(tx, plan.tenantId),
    findActors(tx, [plan.createdBy]),
    approvalsThatCount(tx, plan),
  ]);
  return {
    required: controls.approvals,
    createdBy: actorOf(plan.createdBy),
    approvals: approvals.map(({ actor, approvedAt }) => ({ actor, approvedAt })),
    lapsed: plan.status === 'draft' ? await lapsedApprovals(tx, plan, approvals) : [],
  };
}
