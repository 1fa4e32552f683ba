import type { Money } from '../../../money/amounts.js';
import type { Instruction, SchemeName } from '../../../payments/instruction.js';
import type { BankAccount } from '../../accounts/bank-account.entity.js';

/** A `pay` step whose amount has been reserved. */
export interface Payout extends Money {
  step: number;
  /** What was reserved for it, if the bank converts. */
  debit?: Money;
  payer: BankAccount;
  scheme: SchemeName;
  instruction: Instruction;
  code?: string;
}

/** Payouts of one bank account, currency, scheme and priority. */
export type BatchOfPayouts = [Payout, ...Payout[]];

export function groupIntoBatches(payouts: Payout[]): BatchOfPayouts[] {
  const batches = new Map<string, BatchOfPayouts>();
  for (const payout of payouts) {
    const { payer, scheme, instruction } = payout;
    const kind = `${payer.id} ${payout.asset} ${scheme} ${instruction.priority ?? 'normal'}`;
    const batch = batches.get(kind);
    if (batch) batch.push(payout);
    else batches.set(kind, [payout]);
  }
  return [...batches.values()];
}
