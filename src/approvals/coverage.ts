import type { BankAccount } from '../banking/accounts/bank-account.entity.js';
import { type ListedBankAccount, bankAccountsFor } from '../banking/accounts/bank-accounts.js';
import { payerOf } from '../banking/accounts/payer.js';
import type { Queryable } from '../platform/database/statement.js';

/** The bank accounts that would have paid a plan when it was approved. */
export interface Coverage {
  /** The ledger account that pays. */
  account: string;
  /** One for each currency that the plan pays. */
  payers: { asset: string; bankAccountId: string; bank: string | null }[];
}

export function coverageOf(account: string, payers: BankAccount[]): Coverage {
  return {
    account,
    payers: payers.map((payer) => ({
      asset: payer.asset,
      bankAccountId: payer.id,
      bank: bankOf(payer),
    })),
  };
}

/** Whether the same bank accounts would pay now. `banks` is from `bankAccountsFor`. */
export function stillCovers(
  { account, payers }: Coverage,
  banks: readonly ListedBankAccount[],
): boolean {
  return payers.every(({ asset, bankAccountId, bank }) => {
    const payer = payerOf(banks, account, asset);
    return payer?.id === bankAccountId && bankOf(payer) === bank;
  });
}

/** Those that `stillCovers` holds for, in one query however many they are. */
export async function stillCovered<Item extends { coverage: Coverage }>(
  db: Queryable,
  tenantId: string,
  items: Item[],
): Promise<Item[]> {
  const accounts = [...new Set(items.map(({ coverage }) => coverage.account))];
  const banks = accounts.length > 0 ? await bankAccountsFor(db, tenantId, accounts) : [];
  return items.filter(({ coverage }) => stillCovers(coverage, banks));
}

/** `PUT` can change the BIC beside an account number, and then that number is another bank's. */
function bankOf({ holder }: BankAccount): string | null {
  return holder.IBAN === undefined ? (holder.BIC ?? null) : null;
}
