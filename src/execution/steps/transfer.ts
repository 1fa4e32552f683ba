import { available } from '../../ledger/book/pockets.js';
import type { TransferStep } from '../../plans/dto/steps.dto.js';
import { type Run, type StepEffect, moneyOf } from './run.js';

export function transfer(run: Run, step: TransferStep): StepEffect {
  const money = moneyOf(run, step);
  run.book.move(money, available(run.account), available(step.to), 'transfer');
  return { output: money };
}
