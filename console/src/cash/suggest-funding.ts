import { queryClient } from '../api/client';
import { BANK_ACCOUNTS } from '../api/lookups';
import type { BankAccount } from '../api/types';
import { isLess } from '../format/amounts';
import { today } from '../format/dates';
import { soleAccountOf } from '../reconciliation/kept-account-field';
import { type BankCash, type Shortage, cashQuery, lowestOf, shortageOf } from './outlook';

/** What a bank account lacks on its worst day, and which other is likely to pay that. */
export async function suggestFunding(
  bankAccount: BankAccount,
): Promise<{ shortage?: Shortage; payer?: BankAccount }> {
  const { bankAccounts } = await queryClient.fetchQuery(cashQuery(bankAccount.asset));
  const cash = bankAccounts.find((one) => one.bankAccountId === bankAccount.bankAccountId);
  return {
    shortage: cash && shortageOf(cash, today(bankAccount.timeZone)),
    payer: await likelyPayer(bankAccount, bankAccounts),
  };
}

/** Another bank account that holds money and will not be short: of the same currency if there is one, and else the oldest. */
async function likelyPayer(
  { bankAccountId, asset }: BankAccount,
  cash: BankCash[],
): Promise<BankAccount | undefined> {
  const sound = cash.filter(
    (one) =>
      one.bankAccountId !== bankAccountId &&
      isLess('0', lowestOf(one.days, today())?.balance ?? '0'),
  );
  const payers = (await queryClient.fetchQuery(BANK_ACCOUNTS)).filter(
    (one) => soleAccountOf(one) && sound.some((other) => other.bankAccountId === one.bankAccountId),
  );
  return payers.findLast((one) => one.asset === asset) ?? payers.at(-1);
}
