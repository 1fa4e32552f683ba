import type { Schemas, Step } from '../api/types';
import { type Money, totalsByAsset } from '../format/amounts';

export type StepResult = Schemas['StepView'];

/** What each step gives: as run or simulated, else as far as the plan itself says. */
export function outputsOf(steps: Step[], results?: StepResult[]): (Money | undefined)[] {
  if (results) return results.map(({ output }) => output);
  const outputs: (Money | undefined)[] = [];
  for (const step of steps) {
    const [asset, given] =
      step.type === 'swap' ? [step.to, step.buyAmount] : [step.asset, step.amount];
    const amount = typeof given === 'object' ? outputs[given.step]?.amount : given;
    outputs.push(amount === undefined ? undefined : { asset, amount: String(amount) });
  }
  return outputs;
}

interface Payouts {
  totals: Money[];
  /** Payments whose amount only a swap's rate will settle. They are not in the totals. */
  unknownCount: number;
}

export function payoutsOf(steps: Step[], results?: StepResult[]): Payouts {
  const paid = outputsOf(steps, results).filter((_, index) => steps[index]?.type === 'pay');
  const known = paid.filter((output) => output !== undefined);
  return { totals: totalsByAsset(known), unknownCount: paid.length - known.length };
}
