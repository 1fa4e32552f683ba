import type { Money } from '../money/amounts.js';
import {
  checkedStep,
  type Duplicate,
  findDuplicates,
  keysSought,
  type LivePayment,
} from '../payments/duplicates/find-duplicates.js';
import type { CheckedPlan } from '../payments/duplicates/live-payments.js';
import type { Step } from '../plans/dto/steps.dto.js';
import type { StoredPlan } from '../plans/plans.service.js';
import { Refusal } from '../platform/errors/refusal.js';
import { Market } from '../rates/market.js';
import type { ExecuteDto } from './execute.dto.js';
import { moneyOf, type Run } from './steps/run.js';
import { sidesOf } from './steps/swap.js';

export function checkedPlan({ tenantId, id, terms }: StoredPlan): CheckedPlan {
  const steps = terms.steps.flatMap((step, index) =>
    step.type === 'pay' ? checkedStep(tenantId, index, step, terms.categoryPurpose) : [],
  );
  return { planId: id, executionDate: terms.executionDate, steps };
}

export function duplicatesIn(
  { id, terms }: StoredPlan,
  checked: CheckedPlan[],
  live: Map<string, LivePayment[]>,
  market: Market,
): Duplicate[] {
  const steps = checked.find(({ planId }) => planId === id)?.steps ?? [];
  if (steps.every((step) => keysSought(step).length === 0)) return [];
  return findDuplicates(steps, outputsOf(terms.steps, market), live.get(id) ?? []);
}

export function refuseDuplicates(
  found: Duplicate[],
  { allowDuplicateSteps, seenPaymentIds }: ExecuteDto,
): void {
  const [allowed, seen] = [new Set(allowDuplicateSteps), new Set(seenPaymentIds)];
  const isUnseen = (one: Duplicate): boolean =>
    seenPaymentIds !== undefined && 'paymentId' in one && !seen.has(one.paymentId);
  const duplicates = found.filter((one) => !allowed.has(one.step) || isUnseen(one));
  const [first] = duplicates;
  if (!first) return;
  const repeated =
    'paymentId' in first ? `payment ${first.paymentId}` : `step ${first.repeatsStep}`;
  const more = duplicates.length > 1 ? ` (and ${duplicates.length - 1} more in "duplicates")` : '';
  const detail = `Step ${first.step} repeats ${repeated}${more}. To pay a step again on purpose, list it in allowDuplicateSteps.`;
  throw new Refusal('duplicate_payment', detail, { duplicates });
}

/** What each step would give, whatever the funds. It stops at a swap with no rate, which the run itself then refuses. */
function outputsOf(steps: Step[], market: Market): Money[] {
  const run: Pick<Run, 'effects'> = { effects: [] };
  try {
    for (const step of steps) {
      const output =
        step.type === 'swap'
          ? sidesOf(run, step, market.quote(step.from, step.to))[1]
          : moneyOf(run, { asset: step.asset, amount: step.amount ?? '0' });
      run.effects.push({ output });
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  return run.effects.map(({ output }) => output);
}
