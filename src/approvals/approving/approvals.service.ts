import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { EventLog } from '../../events/event-log.js';
import { requireDraft, requireHash, requireVersion } from '../../execution/plan-checks.js';
import { Simulator } from '../../execution/simulator.js';
import type { Trial } from '../../execution/trial.js';
import { isMakerOf } from '../../history/actor.js';
import { recordHistory } from '../../history/history-log.js';
import { findActors } from '../../identity/actors.js';
import type { Caller } from '../../identity/caller.js';
import { approversOf, holdMember, rightsOf } from '../../identity/people/members.js';
import { formatTotals } from '../../money/amounts.js';
import { planEventData } from '../../plans/plan-event.js';
import { maySpend, requireOwnMoney, spentAccountsOf } from '../../plans/plan-rights.js';
import { type PlanKey, PlansService, type StoredPlan } from '../../plans/plans.service.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { isStale } from '../../platform/http/version.js';
import type { WarningView } from '../../warnings/warning.view.js';
import { readApprovals, saveApproval, weighApprovals } from '../approvals.js';
import { type Circumstances, coverageOf } from '../coverage.js';
import type { Need } from '../policy/need.js';
import { nothingMissing, progressOf } from '../policy/progress.js';
import type { ApprovalsView, ApproveDto, PlanApprovedData } from './approvals.dto.js';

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
    author: Caller,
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
    if (!person || !approverTerm) throw new Refusal('forbidden', 'You are no longer an approver.');
    requireOwnMoney(rightsOf(person), plan.terms);
    await requireDraft(tx, plan);
    if (isMakerOf(plan, actor.id))
      throw new Refusal('four_eyes_required', 'Whoever created a plan may not approve it.');

    const trial = await this.simulator.try(tx, plan);
    if (isStale(seen.version, trial.view?.version ?? '')) {
      // A repeat answers as before. It must not stretch the approval over what its giver has not seen.
      const view = await viewApprovals(tx, plan, trial);
      if (trial.view && view.approvals.some((approval) => approval.actor.id === actor.id))
        return view;
    }
    requireVersion(trial, seen.version);
    requireHash(plan, seen.planHash);
    if (trial.refusal) throw trial.refusal;
    const bankAccountIds = trial.view.bankAccounts.map(({ bankAccountId }) => bankAccountId);
    requireAsSeen(bankAccountIds, seen);

    const coverage = coverageOf(trial.payers, trial.circumstances);
    const isNew = await saveApproval(tx, {
      tenantId,
      planId,
      personId: actor.id,
      approverTerm,
      coverage,
    });
    const view = await viewApprovals(tx, plan, trial);
    if (isNew) {
      const evidence = evidenceOf(trial, await this.simulator.warningsOf(tx, plan, trial));
      const detail = { planHash: plan.hash, bankAccountIds, note: seen.note, ...evidence };
      recordHistory(tx, author, { action: 'plan.approved', subject: planId, detail });
      const data: PlanApprovedData = {
        ...planEventData(planId, plan.status, plan.terms),
        actor,
        ...view,
      };
      this.events.record(tx, tenantId, [{ type: 'plan.approved', data }]);
    }
    return view;
  }

  async read(tx: Transaction, key: PlanKey): Promise<ApprovalsView> {
    const plan = await this.plans.find(tx, key);
    return viewApprovals(
      tx,
      plan,
      plan.status === 'draft'
        ? await this.simulator.try(tx, plan)
        : { need: await this.simulator.need(tx, plan) },
    );
  }
}

/** What the approver was shown. A warning's message is left out, since its fields say all, and name nobody. */
function evidenceOf(
  { circumstances: { flows } }: Trial,
  warnings: Record<'all' | 'open', WarningView[]>,
): object {
  const withoutMessages = (list: WarningView[]): object[] =>
    list.map((warning) => ({ ...warning, message: undefined }));
  const [all, ofAnybody] = [withoutMessages(warnings.all), withoutMessages(warnings.open)];
  return {
    totals: formatTotals(flows.flatMap(({ type, output }) => (type === 'pay' && output) || [])),
    warnings: all,
    openWarnings: isDeepStrictEqual(all, ofAnybody) ? undefined : ofAnybody,
  };
}

function requireAsSeen(paying: string[], { bankAccountIds = paying }: ApproveDto): void {
  const seen = new Set(bankAccountIds);
  if (seen.size === paying.length && paying.every((id) => seen.has(id))) return;
  throw new Refusal(
    'bank_accounts_changed',
    'Other bank accounts would pay this plan now. Look at it again.',
  );
}

/** A plan that has left its draft has no circumstances, and keeps the approvals that it was executed on. */
async function viewApprovals(
  tx: Transaction,
  plan: StoredPlan,
  { need, circumstances }: { need: Need; circumstances?: Circumstances },
): Promise<ApprovalsView> {
  const { tenantId, id, createdBy, ownedBy } = plan;
  const [actorOf, given, approvers] = await Promise.all([
    findActors(tx, [createdBy, ownedBy ?? createdBy]),
    readApprovals(tx, tenantId, [id]),
    approversOf(tx, tenantId),
  ]);
  const { counting, lapsed } = circumstances
    ? weighApprovals(given, circumstances)
    : { counting: given.filter(({ isUsed }) => isUsed), lapsed: [] };
  const eligible = approvers.filter(
    (person) => !isMakerOf(plan, person.id) && maySpend(person, spentAccountsOf(plan.terms)),
  );
  return {
    ...(circumstances ? progressOf(need, counting, eligible) : nothingMissing(need.required)),
    verifiedOnly: need.verifiedOnly,
    createdBy: actorOf(createdBy),
    ownedBy: ownedBy === null ? undefined : actorOf(ownedBy),
    approvals: counting.map(({ actor, approvedAt }) => ({ actor, approvedAt })),
    lapsed,
  };
}
