import { coverageOf } from '../approvals/coverage.js';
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
import type { PlannedPayment } from '../warnings/planned-payment.js';
import type { WarningView } from '../warnings/warning.view.js';
import { warningsFor } from '../warnings/warnings.js';
import type { ShortfallView, SimulationView } from './execution.views.js';
import { type Surroundings, runPlan } from './run-plan.js';
import { outputsOf } from './step-outputs.js';

/** What is read before a plan is tried. */
export interface TrialSetting {
  book: Book;
  surroundings: Surroundings;
  controls: TenantControls;
  duplicates: Duplicate[];
}

/** What a plan would do now, if it had the funds. It is what a person is shown before they approve or execute. */
export type Trial = { warnings: WarningView[] } & (
  | { view: SimulationView; shortfalls: ShortfallView[]; refusal?: undefined }
  | { view?: undefined; refusal: Refusal }
);

export async function tryPlan(
  db: Queryable,
  plan: StoredPlan,
  setting: TrialSetting,
): Promise<Trial> {
  const { surroundings, controls } = setting;
  const book = setting.book.forkWithoutLimits();
  const result = resultOrRefusal(() => runPlan(plan, book, surroundings, controls));
  const warnings = await warningsFor(db, plan, plannedPayments(plan, setting), surroundings.hold);
  if (result instanceof Refusal) return { warnings, refusal: result };

  const payers = [...new Set(result.payouts.map(({ payer }) => payer))];
  const version = versionOf([
    plan.id,
    coverageOf(plan.terms.account, payers),
    result.steps.map(({ input = null, output }) => [input, output]),
    warnings
      .filter(({ grave }) => grave)
      .map(({ step, code, repeatsStep, repeatsPaymentId, repeatsPlanId }) =>
        [step, code, repeatsStep, repeatsPaymentId, repeatsPlanId].join(),
      ),
  ]);
  const view = { steps: result.steps, bankAccounts: payers.map(viewBriefly), warnings, version };
  const shortfalls = book.shortfalls.map(({ account, bucket, asset, units }) => ({
    account,
    bucket,
    asset,
    amount: formatUnits(units, asset),
  }));
  return { warnings, view, shortfalls };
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
      payerOf(surroundings.bankAccounts, terms.account, instruction.asset),
    ];
    const scheme = money && payer && schemeFor(money, payer.holder, instruction);
    return { step, instruction, units: money?.units, scheme, duplicate: duplicateAt.get(step) };
  });
}
