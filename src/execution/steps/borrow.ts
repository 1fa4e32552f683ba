import { available, pledged } from '../../ledger/book/pockets.js';
import type { BorrowStep } from '../../plans/dto/steps.dto.js';
import { requireWithinLtv } from './loan-to-value.js';
import { type Run, type StepEffect, moneyOf } from './run.js';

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
