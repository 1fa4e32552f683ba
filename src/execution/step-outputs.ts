import type { Money } from '../money/amounts.js';
import type { Step } from '../plans/dto/steps.dto.js';
import { Refusal, resultOrRefusal } from '../platform/errors/refusal.js';
import type { Market } from '../rates/market.js';
import { type Run, moneyOf } from './steps/run.js';
import { sidesOf } from './steps/swap.js';

/** What each step would give, whatever the funds and limits. Undefined where that depends on a rate that cannot be had. */
export function outputsOf(steps: Step[], market: Market): (Money | undefined)[] {
  const outputs: (Money | undefined)[] = [];
  const run: Pick<Run, 'effects'> = { effects: [] };
  for (const [index, step] of steps.entries()) {
    const amount = step.amount ?? (step.type === 'swap' ? step.buyAmount : undefined);
    const output =
      typeof amount === 'object' && !outputs[amount.step] ? undefined : outputOf(run, step, market);
    outputs.push(output);
    if (output) run.effects[index] = { output };
  }
  return outputs;
}

function outputOf(run: Pick<Run, 'effects'>, step: Step, market: Market): Money | undefined {
  if (step.type !== 'swap') return moneyOf(run, { asset: step.asset, amount: step.amount ?? '0' });
  if (step.buyAmount !== undefined) return moneyOf(run, { asset: step.to, amount: step.buyAmount });
  const quote = resultOrRefusal(() => market.quote(step.from, step.to));
  return quote instanceof Refusal ? undefined : sidesOf(run, step, quote)[1];
}
