import { Injectable } from '@nestjs/common';
import { viewBriefly } from '../banking/accounts/bank-accounts.views.js';
import { readControls } from '../identity/tenants.js';
import { readBook } from '../ledger/book/open-book.js';
import { livePaymentsFor } from '../payments/duplicates/live-payments.js';
import { type PlanKey, PlansService } from '../plans/plans.service.js';
import { Settings } from '../platform/config/settings.js';
import type { Transaction } from '../platform/database/transaction.js';
import { warningsFor } from '../warnings/warnings.js';
import type { SimulationView } from './execution.views.js';
import { requireDraft, requireHash } from './plan-checks.js';
import { checkedPlan, duplicatesIn } from './plan-duplicates.js';
import { bookScopeOf, readSurroundings, runPlan } from './run-plan.js';

/** Runs a plan as `execute` would, without the locks and the writes. */
@Injectable()
export class Simulator {
  constructor(
    private readonly plans: PlansService,
    private readonly settings: Settings,
  ) {}

  async simulate(tx: Transaction, key: PlanKey, approvedHash?: string): Promise<SimulationView> {
    const { tenantId } = key;
    const [plan, controls] = await Promise.all([
      this.plans.find(tx, key),
      readControls(tx, tenantId),
    ]);
    await requireDraft(tx, plan);
    requireHash(plan, approvedHash);
    const checked = [checkedPlan(plan)];
    const [live, surroundings, book] = await Promise.all([
      livePaymentsFor(tx, tenantId, checked),
      readSurroundings(tx, tenantId, [plan], this.settings),
      readBook(tx, bookScopeOf(tenantId, [plan])),
    ]);
    const { steps, payouts } = runPlan(plan, book, surroundings, controls);
    const bankAccounts = [...new Set(payouts.map(({ payer }) => payer))].map(viewBriefly);
    const duplicates = duplicatesIn(plan, checked, live, surroundings.market);
    const { hold } = surroundings;
    const warnings = hold ? await warningsFor(tx, plan, { payouts, duplicates }, hold) : [];
    return { steps, bankAccounts, warnings };
  }
}
