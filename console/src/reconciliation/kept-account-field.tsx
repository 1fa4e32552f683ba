import type { ReactNode } from 'react';
import { keeperOf } from '../accounts/keeper';
import { useAccounts, useBankAccounts } from '../api/lookups';
import type { BankAccount } from '../api/types';
import { ChoiceField, type FieldProps, NO_CHOICE } from '../forms/fields';

/** The account to start with: only one that leaves no doubt. */
export function soleAccountOf({ accounts, isDefault }: BankAccount): string {
  return (accounts.length === 1 && !isDefault && accounts[0]) || '';
}

/** The accounts that are kept at the bank account. Those that once were may be booked to as well. */
export function KeptAccountField(
  props: Pick<FieldProps, 'form'> & { bankAccount: BankAccount },
): ReactNode {
  const { bankAccountId, asset } = props.bankAccount;
  const bankAccounts = useBankAccounts().data ?? [];
  const names =
    useAccounts()
      .data?.filter(({ balances }) => balances)
      .map(({ name }) => name) ?? [];
  const kept = names.filter(
    (name) => keeperOf(bankAccounts, name, asset)?.bankAccountId === bankAccountId,
  );
  const others = names.filter((name) => !kept.includes(name));
  return (
    <ChoiceField
      form={props.form}
      path="account"
      label="Account"
      choices={[NO_CHOICE, ...kept, { group: 'Only if it was once kept here', items: others }]}
    />
  );
}
