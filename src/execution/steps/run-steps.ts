import { type Money, formatUnits } from '../../money/amounts.js';
import { SHOWN_RATE_DIGITS } from '../../money/conversion.js';
import { counterpartyOf } from '../../plans/dto/step-links.js';
import type { Step } from '../../plans/dto/steps.dto.js';
import { Refusal } from '../../platform/errors/refusal.js';
import type { MoneyView, StepView } from '../execution.views.js';
import { borrow, repay } from './loans.js';
import { pay } from './pay.js';
import type { Run, StepEffect } from './run.js';
import { swap } from './swap.js';
import { transfer } from './transfer.js';

/** Applies the steps to the run's book, in order. */
export function runSteps(run: Run, steps: Step[]): StepView[] {
  return steps.map((step, index) => {
    const cause = { type: 'step', id: run.planId, part: index, planId: run.planId } as const;
    const effect = atStep(step, index, () => run.book.record(cause, () => runStep(run, step)));
    run.effects.push(effect);
    return viewStep(step, effect);
  });
}

/** A refusal from the work names the step. */
export function atStep<Result>({ type }: Step, index: number, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.code, `Step ${index} (${type}): ${error.message}`, { step: index });
  }
}

function runStep(run: Run, step: Step): StepEffect {
  run.book.requireAccount(run.account);
  run.book.requireAccount(counterpartyOf(step)?.account ?? run.account);
  switch (step.type) {
    case 'transfer':
      return transfer(run, step);
    case 'swap':
      return swap(run, step);
    case 'borrow':
      return borrow(run, step);
    case 'repay':
      return repay(run, step);
    case 'pay':
      return pay(run, step);
  }
}

function viewStep({ type }: Step, { input, output, rate, route }: StepEffect): StepView {
  if (!input || !rate) return { type, output: viewMoney(output), ...route };
  return {
    type,
    input: viewMoney(input),
    output: viewMoney(output),
    rate: rate.toDecimal(SHOWN_RATE_DIGITS),
    ...route,
  };
}

function viewMoney({ asset, units }: Money): MoneyView {
  return { asset, amount: formatUnits(units, asset) };
}
