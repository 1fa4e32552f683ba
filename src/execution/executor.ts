import { Injectable } from '@nestjs/common';
import { lockApprovals } from '../approvals/approvals.js';
import type { Caller } from '../identity/caller.js';
import { readControls } from '../identity/tenants.js';
import { lockBook } from '../ledger/book/open-book.js';
import type { Duplicate } from '../payments/duplicates/find-duplicates.js';
import {
  checkedAccounts,
  livePaymentsFor,
  lockPayees,
  mayRepeatEachOther,
} from '../payments/duplicates/live-payments.js';
import { payeeKeys } from '../payments/lookups/lookup-keys.js';
import { MAX_STEPS } from '../plans/dto/step-amount.js';
import { requireOwnMoney } from '../plans/plan-rights.js';
import { PlansService, type StoredPlan } from '../plans/plans.service.js';
import { Settings } from '../platform/config/settings.js';
import { newId } from '../platform/database/ids.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal, notFound, resultOrRefusal } from '../platform/errors/refusal.js';
import { groupBy } from '../platform/group-by.js';
import type { BatchWork } from '../platform/writes/batch-work.js';
import { bookDeals, lockDeals, requireNewDeals } from './deals.js';
import type { ExecuteDto } from './execute.dto.js';
import { ExecutionRecorder, type FinishedPlan } from './execution-recorder.js';
import type { ExecutionView } from './execution.views.js';
import { executionIdsOf } from './executions.js';
import {
  noLongerDraft,
  onHold,
  requireApprovals,
  requireFourEyes,
  requireHash,
  requirePayableBeneficiaries,
  requireVersion,
} from './plan-checks.js';
import { checkedPlan, duplicatesIn, refuseDuplicates } from './plan-duplicates.js';
import { bookScopeOf, isPaying, needOfPlan, readSurroundings, runPlan } from './run-plan.js';
import { type Trial, circumstancesOf, tryPlan } from './trial.js';

export interface ExecuteRequest {
  caller: Caller;
  planId: string;
  confirmed: ExecuteDto;
}

/**
 * Executes one plan or many in three round trips: lock the plans, lock and read their accounts, write.
 * In between, the plans run in memory, one after another.
 */
@Injectable()
export class Executor implements BatchWork<ExecuteRequest, ExecutionView> {
  constructor(
    private readonly plans: PlansService,
    private readonly recorder: ExecutionRecorder,
    private readonly settings: Settings,
  ) {}

  async run(
    tx: Transaction,
    requests: ExecuteRequest[],
    tenantId: string,
  ): Promise<(ExecutionView | Refusal)[]> {
    const planIds = [...new Set(requests.map(({ planId }) => planId))];
    const [drafts, controls, approvals] = await Promise.all([
      this.plans.lockDrafts(tx, tenantId, planIds),
      readControls(tx, tenantId),
      lockApprovals(tx, tenantId, planIds),
    ]);
    const plans = [...drafts.values()];
    // Accounts stay locked for no longer than one plan of the largest size would take.
    if (plans.reduce((steps, { terms }) => steps + terms.steps.length, 0) > MAX_STEPS)
      throw new Error('These plans are too long to share a transaction');
    const checked = plans.map(checkedPlan);
    const approvalsOf = groupBy(approvals, ({ planId }) => planId);
    // A version covers warnings, and so does an approval.
    const seen = plans.filter(
      (plan) =>
        requests.some(({ planId, confirmed }) => planId === plan.id && confirmed.version) ||
        (approvalsOf.has(plan.id) && isPaying(plan)),
    );
    // One plan may change what the next would do, or be warned of.
    if (mayRepeatEachOther(checked) || (seen.length > 0 && plans.length > 1))
      throw new Error('These plans must be checked one after another');

    // All else is read after any wait for the locks.
    const locking = lockBook(tx, bookScopeOf(tenantId, plans));
    lockPayees(tx, tenantId, checkedAccounts(checked).concat(seen.flatMap(warnedPayees)));
    lockDeals(tx, tenantId, plans);
    const [book, live, surroundings, executionIds] = await Promise.all([
      locking,
      livePaymentsFor(tx, tenantId, checked),
      readSurroundings(tx, tenantId, plans, controls, this.settings),
      executionIdsOf(
        tx,
        tenantId,
        planIds.filter((id) => !drafts.has(id)),
      ),
    ]);

    const duplicatesOf = (plan: StoredPlan): Duplicate[] =>
      duplicatesIn(plan, checked, live, surroundings);
    const trials = new Map<string, Trial>();
    for (const plan of seen)
      trials.set(
        plan.id,
        await tryPlan(tx, plan, { book, surroundings, controls, duplicates: duplicatesOf(plan) }),
      );

    const outcomes = requests.map(({ caller, planId, confirmed }) =>
      resultOrRefusal((): FinishedPlan => {
        if (executionIds.has(planId)) throw noLongerDraft(executionIds.get(planId));
        const plan = drafts.get(planId);
        if (!plan) throw notFound('plan');
        requireOwnMoney(caller, plan.terms);
        if (surroundings.hold?.isOn && isPaying(plan)) throw onHold();
        requireFourEyes(plan, caller, controls);
        const trial = trials.get(planId);
        requireVersion(trial, confirmed.version);
        requireHash(plan, confirmed.planHash);
        const need = trial?.need ?? needOfPlan(plan, surroundings, controls);
        requirePayableBeneficiaries(plan, surroundings.register, need);
        const counting = requireApprovals(
          need,
          approvalsOf.get(planId) ?? [],
          () => trial?.circumstances ?? circumstancesOf(plan, surroundings, []),
        );
        const { allowDuplicateSteps } = confirmed;
        refuseDuplicates(duplicatesOf(plan), allowDuplicateSteps);
        requireNewDeals(plan, surroundings.deals);
        const result = runPlan(plan, book, surroundings, controls);
        bookDeals(tx, plan, book, surroundings.deals);
        const executionId = newId();
        executionIds.set(planId, executionId);
        return { executionId, plan, caller, approvals: counting, allowDuplicateSteps, ...result };
      }),
    );

    const finished = outcomes.flatMap((outcome) => (outcome instanceof Refusal ? [] : outcome));
    const views = this.recorder.record(tx, book, finished, surroundings.hold?.readAt ?? book.time);
    return outcomes.map((outcome) =>
      outcome instanceof Refusal ? outcome : (views.shift() as ExecutionView),
    );
  }
}

/** Warnings compare names as well as accounts, and texts with no digit too. */
function warnedPayees({ tenantId, terms }: StoredPlan): string[] {
  return terms.steps.flatMap((step) => {
    if (step.type !== 'pay') return [];
    const { accountKey, nameKey } = payeeKeys(tenantId, step);
    return [accountKey, nameKey];
  });
}
