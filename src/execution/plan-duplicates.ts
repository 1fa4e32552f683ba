import { payerOf } from '../banking/accounts/payer.js';
import {
  type Due,
  type Duplicate,
  type LivePayment,
  checkedStep,
  findDuplicates,
  keysSought,
} from '../payments/duplicates/find-duplicates.js';
import type { CheckedPlan } from '../payments/duplicates/live-payments.js';
import type { PayStep } from '../plans/dto/pay-step.dto.js';
import type { StoredPlan } from '../plans/plans.service.js';
import { UTC, dayIn } from '../platform/days.js';
import { Refusal } from '../platform/errors/refusal.js';
import type { Surroundings } from './run-plan.js';
import { outputsOf } from './step-outputs.js';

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
  { market, bankAccounts, hold }: Surroundings,
): Duplicate[] {
  const steps = checked.find(({ planId }) => planId === id)?.steps ?? [];
  if (!hold || steps.every((step) => keysSought(step).length === 0)) return [];
  const outputs = outputsOf(terms.steps, market);
  const todays = new Map<string, string>();
  const todayIn = (timeZone: string): string => {
    const today = todays.get(timeZone) ?? dayIn(timeZone, hold.readAt);
    todays.set(timeZone, today);
    return today;
  };
  const dueAt = (step: number): Due => {
    const { asset, fromAsset = asset } = terms.steps[step] as PayStep;
    const today = todayIn(payerOf(bankAccounts, terms.account, fromAsset)?.timeZone ?? UTC);
    const { executionDate = today } = terms;
    return { money: outputs[step], day: executionDate > today ? executionDate : today };
  };
  return findDuplicates(steps, dueAt, live.get(id) ?? [], todayIn);
}

export function refuseDuplicates(found: Duplicate[], allowedSteps: number[] = []): void {
  const allowed = new Set(allowedSteps);
  const duplicates = found.filter(({ step }) => !allowed.has(step));
  const [first] = duplicates;
  if (!first) return;
  const repeated = 'paymentId' in first ? 'an earlier payment' : `step ${first.repeatsStep}`;
  const more = duplicates.length > 1 ? ` (and ${duplicates.length - 1} more in "duplicates")` : '';
  const detail = `Step ${first.step} repeats ${repeated}${more}. To pay a step again on purpose, list it in allowDuplicateSteps.`;
  throw new Refusal('duplicate_payment', detail, { duplicates });
}
