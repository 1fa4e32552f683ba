import {
  type Circumstances,
  type PayingAccounts,
  graveMatters,
  payingAccountsOf,
} from '../approvals/coverage.js';
import type { Need } from '../approvals/policy/need.js';
import { viewBriefly } from '../banking/accounts/bank-accounts.views.js';
import { payerOf } from '../banking/accounts/payer.js';
import { schemeFor } from '../banking/formats/iso20022/schemes.js';
import type { TenantControls } from '../identity/tenants.js';
import type { Book } from '../ledger/book/book.js';
import { formatUnits } from '../money/amounts.js';
import type { Duplicate } from '../payments/duplicates/find-duplicates.js';
import type { StoredPlan } from '../plans/plans.service.js';
import type { Queryable } from '../platform/database/statement.js';
import { Refusal, resultOrRefusal } from '../platform/errors/refusal.js';
import { versionOf } from '../platform/http/version.js';
import { allRights } from '../rights/rights.js';
import type { PlannedPayment } from '../warnings/planned-payment.js';
import type { WarningView } from '../warnings/warning.view.js';
import { warningsFor } from '../warnings/warnings.js';
import { requireNewDeals } from './deals.js';
import type { ShortfallView, SimulationView } from './execution.views.js';
import { requirePayableBeneficiaries } from './plan-checks.js';
import { type PlanResult, type Surroundings, needOfPlan, runPlan } from './run-plan.js';
import { flowsOf, outputsOf } from './step-outputs.js';

/** What is read before a plan is tried. */
export interface TrialSetting {
  book: Book;
  surroundings: Surroundings;
  controls: TenantControls;
  duplicates: Duplicate[];
}

/** What a plan would do now, if it had the funds. It is what a person is shown before they approve or execute. */
export type Trial = {
  planned: PlannedPayment[];
  warnings: WarningView[];
  need: Need;
  circumstances: Circumstances;
} & (
  | {
      view: SimulationView;
      payers: PayingAccounts;
      shortfalls: ShortfallView[];
      refusal?: undefined;
    }
  | { view?: undefined; refusal: Refusal }
);

export async function tryPlan(
  db: Queryable,
  plan: StoredPlan,
  setting: TrialSetting,
): Promise<Trial> {
  const { surroundings, controls } = setting;
  const book = setting.book.forkWithoutLimits();
  const need = needOfPlan(plan, surroundings, controls);
  const result = outcomeOf(plan, { ...setting, book }, need);
  const planned = plannedPayments(plan, setting);
  const warnings = await warningsFor(
    db,
    allRights(plan.tenantId),
    plan,
    planned,
    surroundings.hold,
  );
  const circumstances = circumstancesOf(plan, surroundings, warnings);
  if (result instanceof Refusal) return { planned, warnings, need, circumstances, refusal: result };

  const banks = [...new Set(result.payouts.map(({ payer }) => payer))];
  const payers = payingAccountsOf(plan.terms.account, banks);
  const version = versionOf([
    plan.id,
    payers,
    result.steps.map(({ input = null, output }) => [input, output]),
    circumstances.matters,
  ]);
  const view = { steps: result.steps, bankAccounts: banks.map(viewBriefly), warnings, version };
  const shortfalls = book.shortfalls.map(({ account, bucket, asset, units }) => ({
    account,
    bucket,
    asset,
    amount: formatUnits(units, asset),
  }));
  return { planned, warnings, need, circumstances, view, payers, shortfalls };
}

/** What `execute` would come to on this book, but for approvals and repeats. */
export function outcomeOf(
  plan: StoredPlan,
  { book, surroundings, controls }: TrialSetting,
  need: Need,
): PlanResult | Refusal {
  return resultOrRefusal(() => {
    requirePayableBeneficiaries(plan, surroundings.register, need);
    requireNewDeals(plan, surroundings.deals);
    return runPlan(plan, book, surroundings, controls);
  });
}

export function circumstancesOf(
  { terms }: StoredPlan,
  { market, bankAccounts }: Surroundings,
  warnings: WarningView[],
): Circumstances {
  return {
    flows: flowsOf(terms.steps, market),
    banks: bankAccounts,
    matters: graveMatters(warnings),
  };
}

function plannedPayments(
  { terms }: StoredPlan,
  { surroundings, duplicates }: TrialSetting,
): PlannedPayment[] {
  const outputs = outputsOf(terms.steps, surroundings.market);
  const duplicateAt = new Map(duplicates.map((duplicate) => [duplicate.step, duplicate]));
  return terms.steps.flatMap((instruction, step) => {
    if (instruction.type !== 'pay') return [];
    const [money, payer] = [
      outputs[step],
      payerOf(surroundings.bankAccounts, terms.account, instruction.fromAsset ?? instruction.asset),
    ];
    const scheme = money && payer && schemeFor(money, payer.holder, instruction);
    return {
      step,
      instruction,
      units: money?.units,
      payer,
      scheme,
      duplicate: duplicateAt.get(step),
    };
  });
}
