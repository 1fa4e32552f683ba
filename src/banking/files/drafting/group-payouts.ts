import type { Money } from '../../../money/amounts.js';
import type { Instruction, SchemeName } from '../../../payments/instruction.js';
import type { BankAccount } from '../../accounts/bank-account.entity.js';

const SHARED_FILE = 'shared';
const BATCH_NAME_LENGTH = 3;

/** A `pay` step whose amount has been reserved. */
export interface Payout extends Money {
  step: number;
  payer: BankAccount;
  scheme: SchemeName;
  instruction: Instruction;
}

/** The payouts of one file, each with the name of its batch there. */
export type FileOfPayouts = { payout: Payout; batch: string }[];

/**
 * A batch has one bank account, scheme and priority, and is a file of its own, as a bank takes one
 * kind of order at a time. Only bank accounts that `PUT` made, with no connection, share a file.
 */
export function groupIntoFiles(payouts: Payout[]): FileOfPayouts[] {
  const files = new Map<string, { payouts: FileOfPayouts; batches: Map<string, string> }>();
  for (const payout of payouts) {
    const { payer, scheme, instruction } = payout;
    const kind = `${payer.id} ${scheme} ${instruction.priority ?? 'normal'}`;
    const fileKey = payer.madeByPut && payer.connection === null ? SHARED_FILE : kind;
    const file = files.get(fileKey) ?? { payouts: [], batches: new Map<string, string>() };
    const batch = file.batches.get(kind) ?? nextBatchName([...file.batches.values()], payout.asset);
    file.batches.set(kind, batch);
    file.payouts.push({ payout, batch });
    files.set(fileKey, file);
  }
  return [...files.values()].map((file) => file.payouts);
}

/** A currency's first batch is named after it, and any other by its place in the file. */
function nextBatchName(taken: string[], currency: string): string {
  return taken.includes(currency)
    ? String(taken.length).padStart(BATCH_NAME_LENGTH, '0')
    : currency;
}
