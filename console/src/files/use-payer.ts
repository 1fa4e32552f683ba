import { useBankAccounts } from '../api/lookups';
import type { BankFile } from '../api/types';
import { accountNumberOf, addressInWords, bankAccountTitle } from '../format/text';

export interface Payer {
  title: string;
  /** What else the file says of it. */
  details?: string;
}

/** Undefined while the bank accounts load. Only a file that an earlier release queued has no bank account of its own. */
export function usePayerOf({ bankAccountId, payer: named }: BankFile): Payer | undefined {
  const bankAccounts = useBankAccounts().data;
  const payer = bankAccounts?.find((one) => one.bankAccountId === bankAccountId);
  if (bankAccountId === null) return { title: 'Default bank accounts' };
  if (!bankAccounts) return undefined;
  // A person who is limited to some accounts knows no more of a bank account that others share.
  if (!payer)
    return { title: named ? `${named.name}, ${accountNumberOf(named)}` : 'A shared bank account' };
  const details = [payer.name, addressInWords(payer.address), payer.BIC, payer.initiatorId];
  return { title: bankAccountTitle(payer), details: details.filter(Boolean).join(', ') };
}
