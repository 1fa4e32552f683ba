import { SYSTEM, available } from '../../ledger/book/pockets.js';
import {
  MAX_AMOUNT_DIGITS,
  type Money,
  describeMoney,
  hasMoreDigitsThan,
  toUnits,
} from '../../money/amounts.js';
import { type Quote, inWholeUnits } from '../../money/conversion.js';
import { Fraction } from '../../money/fraction.js';
import { isNearEnough } from '../../payments/instructed.js';
import type { SwapStep } from '../../plans/dto/steps.dto.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { type Run, type StepEffect, moneyOf } from './run.js';

export function swap(run: Run, step: SwapStep): StepEffect {
  const quote = run.market.quote(step.from, step.to);
  const [input, output] = sidesOfDeal(step) ?? sidesOf(run, step, quote);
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

  const rate = step.deal === undefined ? quote.rate : rateOfDeal(run, input, output);

  run.book.move(input, available(run.account), SYSTEM.exchange, 'swap');
  run.book.move(output, SYSTEM.exchange, available(run.account), 'swap');
  return { input, output, rate };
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

export function sidesOfDeal({
  deal,
  from,
  to,
  amount,
  buyAmount,
}: SwapStep): [input: Money, output: Money] | undefined {
  if (deal === undefined || typeof amount !== 'string' || typeof buyAmount !== 'string')
    return undefined;
  return [
    { asset: from, units: toUnits(amount, from) },
    { asset: to, units: toUnits(buyAmount, to) },
  ];
}

/** One that is far from the market's is taken for a typing error. */
function rateOfDeal({ market }: Run, input: Money, output: Money): Fraction {
  const [rate, atMidRate] = [
    inWholeUnits(output).over(inWholeUnits(input)),
    market.worth([input], output.asset),
  ];
  const { numerator, denominator } = inWholeUnits(output).over(atMidRate);
  if (isNearEnough(numerator, denominator)) return rate;
  const mid = atMidRate.over(inWholeUnits(input));
  throw new Refusal(
    'slippage_exceeded',
    `${describeMoney(input)} for ${describeMoney(output)} is a rate of ${rate.toDecimal(6)}, over 5% from the mid rate of ${mid.toDecimal(6)}.`,
  );
}
