import type { Step } from '../../api/types';
import { type Money, formatTotals, totalsByAsset } from '../../format/amounts';
import { firstFewOf } from '../../format/text';
import { outputsOf } from '../step-amounts';
import type { Review } from './use-review';

/** By label, the totals of the steps that pay nobody. */
export function bookTotalsOf({ plan, results }: Review): Record<string, string> {
  const outputs = outputsOf(plan.steps, results);
  const inputs = plan.steps.map(
    (step, index) =>
      results?.[index]?.input ??
      (step.type === 'swap' && typeof step.amount === 'string'
        ? { asset: step.from, amount: step.amount }
        : undefined),
  );
  const totalOf = (type: Step['type'], amounts: (Money | undefined)[]): string => {
    const own = amounts.filter((_, index) => plan.steps[index]?.type === type);
    const known = own.filter((amount) => amount !== undefined);
    return known.length < own.length ? 'Depends on the rate' : formatTotals(totalsByAsset(known));
  };
  const receivers = [
    ...new Set(plan.steps.flatMap((step) => (step.type === 'transfer' ? step.to : []))),
  ];
  return {
    Transferred:
      receivers.length > 0 ? `${totalOf('transfer', outputs)} to ${firstFewOf(receivers, 10)}` : '',
    Borrowed: totalOf('borrow', outputs),
    Repaid: totalOf('repay', outputs),
    Sold: totalOf('swap', inputs),
    Bought: totalOf('swap', outputs),
  };
}
