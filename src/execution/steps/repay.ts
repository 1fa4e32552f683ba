import { available, pledged } from '../../ledger/book/pockets.js';
import type { RepayStep } from '../../plans/dto/steps.dto.js';
import { requireWithinLtv } from './loan-to-value.js';
import { type Run, type StepEffect, moneyOf } from './run.js';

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
