import { looksLikeIban } from './iban.js';

export const ACCOUNT_TYPES = ['checking', 'savings'] as const;
export type AccountType = (typeof ACCOUNT_TYPES)[number];

export interface Address {
  street?: string;
  postCode?: string;
  town: string;
  state?: string;
  country: string;
}

/** The holder of an account at a bank. It has an IBAN, or else a number and one of the bank's codes. */
export interface Party {
  name: string;
  IBAN?: string;
  accountNumber?: string;
  BIC?: string;
  sortCode?: string;
  routingNumber?: string;
  /** Beside a routing number. */
  accountType?: AccountType;
  address?: Address;
}

/** Banks pay no heed to the letter case of a number. */
export function numberOf({ IBAN, accountNumber = '' }: Party): string {
  return IBAN ?? accountNumber.toUpperCase();
}

/** Some programs put the IBAN in the field for any number. */
export function ibanOf(party: Party): string | undefined {
  const number = numberOf(party).replace(/[./-]/g, '');
  return looksLikeIban(number) ? number : undefined;
}

/** A British IBAN ends in the account's sort code and number. */
export function partsOfBritishIban(
  iban: unknown,
): { sortCode: string; accountNumber: string } | undefined {
  if (typeof iban !== 'string' || !iban.startsWith('GB')) return undefined;
  return { sortCode: iban.slice(8, 14), accountNumber: iban.slice(14) };
}
