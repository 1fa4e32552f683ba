import { Injectable } from '@nestjs/common';
import { lockApprovals } from '../approvals/approvals.js';
import type { Caller } from '../identity/caller.js';
import { readControls } from '../identity/tenants.js';
import { lockBook } from '../ledger/book/open-book.js';
import {
  livePaymentsFor,
  lockPayees,
  mayRepeatEachOther,
} from '../payments/duplicates/live-payments.js';
import { MAX_STEPS } from '../plans/dto/step-amount.js';
import { PlansService } from '../plans/plans.service.js';
import { Settings } from '../platform/config/settings.js';
import { newId } from '../platform/database/ids.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal, notFound } from '../platform/errors/refusal.js';
import type { BatchWork } from '../platform/writes/batch-work.js';
import { ExecutionRecorder, type FinishedPlan } from './execution-recorder.js';
import type { ExecutionView } from './execution.views.js';
import { executionIdsOf } from './executions.js';
import {
  noLongerDraft,
  onHold,
  requireApprovals,
  requireFourEyes,
  requireHash,
} from './plan-checks.js';
import type { ExecuteDto } from './execute.dto.js';
import { checkedPlan, duplicatesIn, refuseDuplicates } from './plan-duplicates.js';
import { bookScopeOf, isPaying, readSurroundings, runPlan } from './run-plan.js';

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
    if (mayRepeatEachOther(checked))
      throw new Error('These plans must be checked one after another');

    // All else is read after any wait for the locks.
    const locking = lockBook(tx, bookScopeOf(tenantId, plans));
    lockPayees(tx, tenantId, checked);
    const [book, live, surroundings, executionIds] = await Promise.all([
      locking,
      livePaymentsFor(tx, tenantId, checked),
      readSurroundings(tx, tenantId, plans, this.settings),
      executionIdsOf(
        tx,
        tenantId,
        planIds.filter((id) => !drafts.has(id)),
      ),
    ]);

    const outcomes = requests.map(({ caller, planId, confirmed }) =>
      resultOrRefusal((): FinishedPlan => {
        if (executionIds.has(planId)) throw noLongerDraft(executionIds.get(planId));
        const plan = drafts.get(planId);
        if (!plan) throw notFound('plan');
        if (surroundings.hold?.isOn && isPaying(plan)) throw onHold();
        requireFourEyes(plan, caller.actor, controls);
        requireHash(plan, confirmed.planHash);
        const counting = requireApprovals(plan, approvals, surroundings.bankAccounts, controls);
        refuseDuplicates(duplicatesIn(plan, checked, live, surroundings.market), confirmed);
        const result = runPlan(plan, book, surroundings, controls);
        const executionId = newId();
        executionIds.set(planId, executionId);
        const { allowDuplicateSteps } = confirmed;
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

function resultOrRefusal<Result>(attempt: () => Result): Result | Refusal {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
