import type { Flow } from '../approvals/plan-facts.js';
import type { Money } from '../money/amounts.js';
import { isConverting } from '../plans/dto/pay-step.dto.js';
import { counterpartyOf } from '../plans/dto/step-links.js';
import type { Step } from '../plans/dto/steps.dto.js';
import { Refusal, resultOrRefusal } from '../platform/errors/refusal.js';
import { Market } from '../rates/market.js';
import { type Run, moneyOf } from './steps/run.js';
import { sidesOf, sidesOfDeal } from './steps/swap.js';

/** What each step would move, whatever the funds and limits, and however old the rates are. */
export function flowsOf(steps: Step[], market: Market): Flow[] {
  const { lastKnown } = market;
  const run: Pick<Run, 'effects'> = { effects: [] };
  return steps.map((step, index) => {
    const amount = step.amount ?? (step.type === 'swap' ? step.buyAmount : undefined);
    const [input, output] =
      typeof amount === 'object' && !run.effects[amount.step] ? [] : movedBy(run, step, lastKnown);
    if (output) run.effects[index] = { output };
    const lender =
      step.type === 'borrow' || step.type === 'repay' ? counterpartyOf(step)?.account : undefined;
    return {
      type: step.type,
      asset: step.type === 'swap' ? step.to : step.asset,
      fromAsset: step.type === 'pay' && isConverting(step) ? step.fromAsset : undefined,
      lender,
      input,
      output,
    };
  });
}

export function outputsOf(steps: Step[], market: Market): (Money | undefined)[] {
  return flowsOf(steps, market).map(({ output }) => output);
}

function movedBy(
  run: Pick<Run, 'effects'>,
  step: Step,
  market: Market,
): [input?: Money, output?: Money] {
  if (step.type === 'pay' && step.fromAsset && isConverting(step)) {
    const [asset, output] = [step.fromAsset, moneyOf(run, step)];
    const quote = resultOrRefusal(() => market.quote(asset, step.asset));
    return [
      quote instanceof Refusal ? undefined : { asset, units: quote.unitsSpentOn(output.units) },
      output,
    ];
  }
  if (step.type !== 'swap')
    return [undefined, moneyOf(run, { asset: step.asset, amount: step.amount ?? '0' })];
  const dealt = sidesOfDeal(step);
  if (dealt) return dealt;
  const quote = resultOrRefusal(() => market.quote(step.from, step.to));
  if (!(quote instanceof Refusal)) return sidesOf(run, step, quote);
  // The side that the step fixes is known without a rate.
  if (step.amount !== undefined) return [moneyOf(run, { asset: step.from, amount: step.amount })];
  return [undefined, moneyOf(run, { asset: step.to, amount: step.buyAmount ?? '0' })];
}
