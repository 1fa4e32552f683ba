import { looksLikeIban } from '../../parties/iban.js';
import type { NamedAccount } from './bank-report.js';

const MAX_NUMBER_LENGTH = 64;
const BIC = /^[A-Z]{6}[A-Z0-9]{2}([A-Z0-9]{3})?$/;

/** An account's number without the spaces and marks that banks and people put in it. */
export function plainNumber(number: string): string {
  return number
    .toUpperCase()
    .replace(/[^A-Z0-9]/g, '')
    .slice(0, MAX_NUMBER_LENGTH);
}

/** A bank's code or BIC may stand before the number, as in `87052000/123456789`, or be given beside it. */
export function namedAccount(
  written: string,
  bank: { bic?: string; code?: string } = {},
): NamedAccount {
  const number = plainNumber(written);
  if (number === '' || looksLikeIban(number)) return { number, bic: '', bankCode: '' };
  const prefix = written.includes('/') ? written.split('/', 1) : [];
  const given = (value = ''): string[] => [...prefix, value].map(plainNumber);
  return {
    number,
    bic: given(bank.bic).find((text) => BIC.test(text)) ?? '',
    bankCode: given(bank.code).find((text) => /^\d{3,9}$/.test(text)) ?? '',
  };
}
