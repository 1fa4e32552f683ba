import { SYSTEM, available } from '../../ledger/book/pockets.js';
import {
  MAX_AMOUNT_DIGITS,
  type Money,
  describeMoney,
  hasMoreDigitsThan,
  toUnits,
} from '../../money/amounts.js';
import type { Quote } from '../../money/conversion.js';
import type { SwapStep } from '../../plans/dto/steps.dto.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { type Run, type StepEffect, moneyOf } from './run.js';

export function swap(run: Run, step: SwapStep): StepEffect {
  const quote = run.market.quote(step.from, step.to);
  const [input, output] = sidesOf(run, step, quote);
  const deal = (): string => `${describeMoney(input)} buys ${describeMoney(output)}`;

  if (output.units === 0n) throw new Refusal('amount_too_small', `${deal()}.`);
  if ([input, output].some((side) => hasMoreDigitsThan(MAX_AMOUNT_DIGITS, side))) {
    throw new Refusal('amount_too_large', `${deal()}; each must be under 10^${MAX_AMOUNT_DIGITS}.`);
  }
  if (step.minRecv !== undefined && output.units < toUnits(step.minRecv, step.to)) {
    throw new Refusal('slippage_exceeded', `${deal()}, and minRecv is ${step.minRecv}.`);
  }
  if (step.maxSpend !== undefined && input.units > toUnits(step.maxSpend, step.from)) {
    throw new Refusal('slippage_exceeded', `${deal()}, and maxSpend is ${step.maxSpend}.`);
  }

  run.book.move(input, available(run.account), SYSTEM.exchange, 'swap');
  run.book.move(output, SYSTEM.exchange, available(run.account), 'swap');
  return { input, output, rate: quote.rate };
}

/** The step fixes one side, and the quote gives the other. */
export function sidesOf(
  run: Pick<Run, 'effects'>,
  step: SwapStep,
  quote: Quote,
): [input: Money, output: Money] {
  if (step.amount !== undefined) {
    const input = moneyOf(run, { asset: step.from, amount: step.amount });
    return [input, { asset: step.to, units: quote.unitsBoughtFor(input.units) }];
  }
  if (step.buyAmount === undefined) throw new Error('A stored swap has no amount');
  const output = moneyOf(run, { asset: step.to, amount: step.buyAmount });
  return [{ asset: step.from, units: quote.unitsSpentOn(output.units) }, output];
}
