import { Injectable } from '@nestjs/common';
import { type GivenApproval, lockApprovals } from '../approvals/approvals.js';
import type { Caller } from '../identity/caller.js';
import { type TenantControls, readControls } from '../identity/tenants.js';
import { lockBook } from '../ledger/book/open-book.js';
import { MAX_STEPS } from '../plans/dto/step-amount.js';
import { PlansService, type StoredPlan } from '../plans/plans.service.js';
import { Settings } from '../platform/config/settings.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal, notFound } from '../platform/errors/refusal.js';
import {
  type BatchContext,
  type BatchWork,
  BlockedBy,
  type MemberOutcome,
  RUN_ALONE,
} from '../platform/writes/batch-work.js';
import { ExecutionRecorder, type FinishedPlan } from './execution-recorder.js';
import type { ExecutionView } from './execution.views.js';
import { readPlanStates } from './executions.js';
import { noLongerDraft, requireApprovals, requireFourEyes, requireHash } from './plan-checks.js';
import { accountsOf, bookScopeOf, readSurroundings, runPlan } from './run-plan.js';

// Keeps a batch as brief as one plan of the largest size.
const MAX_STEPS_IN_BATCH = MAX_STEPS;

export interface ExecuteRequest {
  caller: Caller;
  planId: string;
  approvedHash: string | undefined;
}

type Outcome = MemberOutcome<ExecutionView>;

/** A request whose plan is a draft that this transaction has locked. */
interface Candidate {
  request: ExecuteRequest;
  plan: StoredPlan;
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
    context: BatchContext,
  ): Promise<Outcome[]> {
    const { tenantId, skipsLocked } = context;
    const planIds = requests.map(({ planId }) => planId);
    const [drafts, controls, approvals] = await Promise.all([
      this.plans.lockDrafts(tx, tenantId, planIds, skipsLocked),
      readControls(tx, tenantId),
      lockApprovals(tx, tenantId, planIds),
    ]);

    const outcomes = new Map<ExecuteRequest, Outcome>();
    const candidates: Candidate[] = [];
    let steps = 0;
    for (const request of requests) {
      const plan = drafts.get(request.planId);
      if (!plan) continue;
      const refusal = refusalOf(() => {
        requireFourEyes(plan, request.caller.actor, controls);
        requireHash(plan, request.approvedHash);
      });

      // The refusal of a plan that is asked for twice may depend on what becomes of the first.
      const isRepeat = planIds.indexOf(plan.id) < requests.indexOf(request);
      const isTooLong = steps + plan.terms.steps.length > MAX_STEPS_IN_BATCH;
      if (isRepeat || isTooLong) outcomes.set(request, RUN_ALONE);
      else if (refusal) outcomes.set(request, refusal);
      else {
        candidates.push({ request, plan });
        steps += plan.terms.steps.length;
      }
    }

    const others = requests.filter(({ planId }) => !drafts.has(planId));
    const settled = await Promise.all([
      explainNonDrafts(tx, others, context),
      this.runInTurn(tx, candidates, { controls, approvals }, context),
    ]);
    for (const [request, outcome] of settled.flat()) outcomes.set(request, outcome);
    return requests.map((request) => outcomes.get(request) ?? RUN_ALONE);
  }

  private async runInTurn(
    tx: Transaction,
    candidates: Candidate[],
    { controls, approvals }: { controls: TenantControls; approvals: GivenApproval[] },
    { tenantId, skipsLocked, waitsFor }: BatchContext,
  ): Promise<[ExecuteRequest, Outcome][]> {
    if (candidates.length === 0) return [];
    const plans = candidates.map(({ plan }) => plan);
    // Rates and bank accounts are read after any wait for the locks.
    const [book, surroundings] = await Promise.all([
      lockBook(tx, { ...bookScopeOf(tenantId, plans), skipsLocked, waitsFor }),
      readSurroundings(tx, tenantId, plans, this.settings),
    ]);

    const outcomes: [ExecuteRequest, Outcome][] = [];
    const done: (FinishedPlan & Candidate)[] = [];
    for (const { request, plan } of candidates) {
      const busy = accountsOf(plan).find((account) => book.skipped.has(account));
      if (busy) {
        outcomes.push([request, new BlockedBy(busy)]);
        continue;
      }
      const refusal = refusalOf(() => {
        const counting = requireApprovals(plan, approvals, surroundings.bankAccounts, controls);
        const result = runPlan(plan, book, surroundings, controls);
        done.push({ request, plan, caller: request.caller, approvals: counting, ...result });
      });
      if (refusal) outcomes.push([request, refusal]);
    }

    const views = this.recorder.record(tx, book, done);
    return [
      ...outcomes,
      ...views.map(([{ request }, view]): [ExecuteRequest, Outcome] => [request, view]),
    ];
  }
}

/** A draft that was not locked is held by another transaction. */
async function explainNonDrafts(
  tx: Transaction,
  requests: ExecuteRequest[],
  { tenantId, skipsLocked }: BatchContext,
): Promise<[ExecuteRequest, Outcome][]> {
  if (requests.length === 0) return [];
  const states = await readPlanStates(
    tx,
    tenantId,
    requests.map(({ planId }) => planId),
  );
  return requests.map((request) => {
    const state = states.find(({ planId }) => planId === request.planId);
    if (state && state.status !== 'draft')
      return [request, noLongerDraft(state.executionId ?? undefined)];
    return [request, state && skipsLocked ? RUN_ALONE : notFound('plan')];
  });
}

function refusalOf(attempt: () => void): Refusal | undefined {
  try {
    attempt();
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
