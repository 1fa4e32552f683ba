import { countrySpecs } from 'ibantools';
import type { Party } from './party.js';

/** What is known of the bank that holds an account. */
export interface Bank {
  country?: string;
  /** The first four letters of its BIC, which all its branches share. */
  institution?: string;
  /** A bank code, sort code or routing number. */
  code?: string;
}

// These islands have BICs of their own, and British IBANs and sort codes.
const BRITISH = ['GG', 'IM', 'JE'];

// Where the IBAN registry differs from what banks write before a number, or the library has nothing.
const CODE_SPANS: Partial<Record<string, [start: number, end: number]>> = {
  GB: [4, 10],
  IE: [4, 10],
  SK: [0, 4],
  TR: [0, 5],
  UA: [0, 6],
  US: [0, 9],
};

/** Where the bank's code stands in a country's domestic number. The account's own number follows it. */
export function spanOfBankCode(country = ''): [start: number, end: number] | undefined {
  const { bank_identifier: bank, branch_indentifier: branch } = countrySpecs[country] ?? {};
  const places = [bank, branch].flatMap((span) => span?.split('-').map(Number) ?? []);
  return (
    CODE_SPANS[country] ??
    (places.length > 0 ? [Math.min(...places), Math.max(...places) + 1] : undefined)
  );
}

export function bankOfIban(iban: string): Bank {
  const [country, domestic] = [iban.slice(0, 2), iban.slice(4)];
  const span = spanOfBankCode(country);
  const code = span && domestic.slice(...span);
  return { country, institution: /^[A-Z]{4}/.exec(domestic)?.[0], code };
}

export function bankOfBic(bic: string | undefined): Bank {
  if (!bic) return {};
  const country = bic.slice(4, 6);
  return { country: BRITISH.includes(country) ? 'GB' : country, institution: bic.slice(0, 4) };
}

export function bankOfParty({ IBAN, BIC, sortCode, routingNumber }: Party): Bank {
  const byBic = bankOfBic(BIC);
  if (IBAN) {
    const byIban = bankOfIban(IBAN);
    return { ...byIban, institution: byBic.institution ?? byIban.institution };
  }
  const country = byBic.country ?? (sortCode ? 'GB' : routingNumber && 'US');
  return { ...byBic, country, code: sortCode ?? routingNumber };
}

/** Only if what both are known by differs. Codes decide before BICs, since one bank may have several. */
export function areOtherBanks(a: Bank, b: Bank): boolean {
  const differ = (key: keyof Bank): boolean =>
    a[key] !== undefined && b[key] !== undefined && a[key] !== b[key];
  if (differ('country')) return true;
  return a.code && a.code.length === b.code?.length ? differ('code') : differ('institution');
}
