import { available, pledged } from '../../ledger/book/pockets.js';
import type { BorrowStep, RepayStep } from '../../plans/dto/steps.dto.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { type Run, type StepEffect, moneyOf } from './run.js';

const SHOWN_DIGITS = 6;

export function borrow(run: Run, step: BorrowStep): StepEffect {
  const { book, account } = run;
  // Pledged first, so that a loan cannot be its own collateral.
  if (step.collateral) {
    const collateral = moneyOf(run, step.collateral);
    book.move(collateral, available(account), pledged(account), 'pledge');
  }
  const loan = moneyOf(run, step);
  book.move(loan, available(step.from), available(account), 'borrow');
  book.addDebt(account, step.from, loan);
  requireWithinLtv(run);
  return { output: loan };
}

export function repay(run: Run, step: RepayStep): StepEffect {
  const { book, account } = run;
  const repayment = moneyOf(run, { asset: step.asset, amount: step.amount ?? '0' });
  if (repayment.units > 0n) {
    book.reduceDebt(account, step.to, repayment);
    book.move(repayment, available(account), available(step.to), 'repay');
  }
  // Repaying alone only lowers the ratio, so an account that is over the limit may still do it.
  if (step.release) {
    const collateral = moneyOf(run, step.release);
    book.move(collateral, pledged(account), available(account), 'release');
    requireWithinLtv(run);
  }
  return { output: repayment };
}

/** All that the account owes, over all that it has pledged, must be within the limit. */
function requireWithinLtv({ book, market, account, maxLtv }: Run): void {
  const debts = book.contents(account, 'owed');
  const collateral = book.contents(account, 'pledged');
  // Valuing in an asset that is owed means that a loan within one asset needs no rates.
  const yardstick = debts[0]?.asset;
  if (yardstick === undefined) return;
  if (collateral.length === 0) {
    throw new Refusal('ltv_exceeded', `"${account}" would owe money with no collateral pledged.`);
  }
  const ltv = market.worth(debts, yardstick).over(market.worth(collateral, yardstick));
  if (ltv.exceeds(maxLtv)) {
    const [found, limit] = [ltv, maxLtv].map((share) => share.toDecimal(SHOWN_DIGITS));
    throw new Refusal(
      'ltv_exceeded',
      `The loan-to-value would be ${found}, and the limit is ${limit}.`,
    );
  }
}
