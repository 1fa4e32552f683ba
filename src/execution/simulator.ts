import { Injectable } from '@nestjs/common';
import type { Need } from '../approvals/policy/need.js';
import type { Caller } from '../identity/caller.js';
import { type TenantControls, readControls } from '../identity/tenants.js';
import { readBook } from '../ledger/book/open-book.js';
import { livePaymentsFor } from '../payments/duplicates/live-payments.js';
import { isPayroll, requireOwnMoney } from '../plans/plan-rights.js';
import { PlansService, type StoredPlan } from '../plans/plans.service.js';
import { Settings } from '../platform/config/settings.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal, resultOrRefusal } from '../platform/errors/refusal.js';
import { readHold } from '../platform/hold/hold.js';
import { allRights, leastRights } from '../rights/rights.js';
import { cashWarnings } from '../warnings/cash-warnings.js';
import { WarningView, inOrderOfSteps } from '../warnings/warning.view.js';
import { warningsSeenBy } from '../warnings/warnings-seen.js';
import { warningsFor } from '../warnings/warnings.js';
import type { SimulationView } from './execution.views.js';
import { findExecution } from './executions.js';
import { noLongerDraft, requireHash } from './plan-checks.js';
import { checkedPlan, duplicatesIn } from './plan-duplicates.js';
import { type Surroundings, bookScopeOf, needOfPlan, readSurroundings } from './run-plan.js';
import { type Trial, type TrialSetting, outcomeOf, tryPlan } from './trial.js';

/** Runs a plan as `execute` would, without the locks and the writes. */
@Injectable()
export class Simulator {
  constructor(
    private readonly plans: PlansService,
    private readonly settings: Settings,
  ) {}

  /** A refusal still tells all that can be told, so that a mistake in one step hides nothing about the others. */
  async simulate(
    tx: Transaction,
    caller: Caller,
    id: string,
    approvedHash?: string,
  ): Promise<SimulationView> {
    const plan = await this.plans.find(tx, { tenantId: caller.tenantId, id });
    requireOwnMoney(caller, plan.terms);
    if (plan.status !== 'draft')
      throw noLongerDraft((await findExecution(tx, plan))?.id).with({ warnings: [] });
    const setting = await this.read(tx, plan);
    const trial = await tryPlan(tx, plan, setting);
    const seen = await warningsSeenBy(
      tx,
      caller,
      trial.warnings,
      (rights) => warningsFor(tx, rights, plan, trial.planned, setting.surroundings.hold),
      plan.id,
    );
    const warnings = inOrderOfSteps([
      ...seen,
      ...(await cashWarnings(tx, caller, plan, trial.circumstances.flows)),
    ]);
    const wrongHash = resultOrRefusal(() => requireHash(plan, approvedHash));
    if (wrongHash instanceof Refusal) throw wrongHash.with({ warnings });
    if (!trial.refusal && trial.shortfalls.length === 0) return { ...trial.view, warnings };

    // With the funds that there are, it stops where `execute` would.
    const run = outcomeOf(plan, setting, trial.need);
    if (trial.refusal) throw (run instanceof Refusal ? run : trial.refusal).with({ warnings });
    if (run instanceof Refusal)
      throw run.with({ ...trial.view, warnings, shortfalls: trial.shortfalls });
    return { ...trial.view, warnings };
  }

  /** For a draft. */
  async try(tx: Transaction, plan: StoredPlan): Promise<Trial> {
    return tryPlan(tx, plan, await this.read(tx, plan));
  }

  /** All of a draft's warnings, and those that anybody who sees it may know: none that comes from a payroll or another account. */
  async warningsOf(
    tx: Transaction,
    plan: StoredPlan,
    trial: Trial,
  ): Promise<Record<'all' | 'open', WarningView[]>> {
    const { tenantId, terms } = plan;
    const ofCash = await cashWarnings(tx, allRights(tenantId), plan, trial.circumstances.flows);
    const open = isPayroll(terms)
      ? trial.warnings.filter(({ step }) => step === null)
      : await warningsFor(
          tx,
          leastRights(tenantId, terms.account),
          plan,
          trial.planned,
          await readHold(tx),
        );
    return {
      all: inOrderOfSteps([...trial.warnings, ...ofCash]),
      open: inOrderOfSteps([...open, ...ofCash.filter(({ code }) => code === 'book_only')]),
    };
  }

  /** What the policy asks of a plan, whether or not it is still a draft. */
  async need(tx: Transaction, plan: StoredPlan): Promise<Need> {
    const [controls, surroundings] = await this.readControlled(tx, plan);
    return needOfPlan(plan, surroundings, controls);
  }

  private async readControlled(
    tx: Transaction,
    plan: StoredPlan,
  ): Promise<[TenantControls, Surroundings]> {
    const controls = await readControls(tx, plan.tenantId);
    return [controls, await readSurroundings(tx, plan.tenantId, [plan], controls, this.settings)];
  }

  private async read(tx: Transaction, plan: StoredPlan): Promise<TrialSetting> {
    const [{ tenantId }, checked] = [plan, [checkedPlan(plan)]];
    const [[controls, surroundings], live, book] = await Promise.all([
      this.readControlled(tx, plan),
      livePaymentsFor(tx, tenantId, checked),
      readBook(tx, bookScopeOf(tenantId, [plan])),
    ]);
    return {
      book,
      surroundings,
      controls,
      duplicates: duplicatesIn(plan, checked, live, surroundings),
    };
  }
}
