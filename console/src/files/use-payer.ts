import { useBankAccount } from '../api/lookups';
import type { BankFile } from '../api/types';
import { addressInWords, bankAccountTitle } from '../format/text';

export interface Payer {
  title: string;
  /** What else the file says of it. */
  details?: string;
}

/** Undefined while the bank accounts load. Only a file that an earlier release queued has no bank account of its own. */
export function usePayerOf({ bankAccountId }: BankFile): Payer | undefined {
  const payer = useBankAccount(bankAccountId);
  if (bankAccountId === null) return { title: 'Default bank accounts' };
  if (!payer) return undefined;
  const details = [payer.name, addressInWords(payer.address), payer.BIC, payer.initiatorId];
  return { title: bankAccountTitle(payer), details: details.filter(Boolean).join(', ') };
}
