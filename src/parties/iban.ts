import { countrySpecs, isSEPACountry, isValidIBAN } from 'ibantools';

// The library's list was made before these joined.
const NEWER_SEPA_COUNTRIES = ['AL', 'MD', 'ME', 'MK', 'RS'];

const EEA_COUNTRIES =
  'AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IS IT LI LT LU LV MT NL NO PL PT RO SE SI SK'.split(
    ' ',
  );

// The IBAN registry allows letters in these countries' account numbers, where the library wants digits.
const BBAN_CORRECTIONS = {
  BY: '^[A-Z0-9]{4}[0-9]{4}[A-Z0-9]{16}$',
  DO: '^[A-Z0-9]{4}[0-9]{20}$',
  PK: '^[A-Z0-9]{20}$',
  PS: '^[A-Z0-9]{25}$',
};
for (const [country, pattern] of Object.entries(BBAN_CORRECTIONS)) {
  countrySpecs[country] = { ...countrySpecs[country], bban_regexp: pattern };
}

export function isIban(text: string): boolean {
  return text.length <= 34 && isValidIBAN(text);
}

export function isSepaIban(iban: string | undefined): boolean {
  const country = iban?.slice(0, 2) ?? '';
  return isSEPACountry(country) || NEWER_SEPA_COUNTRIES.includes(country);
}

export function isEeaIban(iban: string | undefined): boolean {
  return EEA_COUNTRIES.includes(iban?.slice(0, 2) ?? '');
}

/** The bank's number in Swiss clearing, which Liechtenstein shares. */
export function swissBankNumber(iban: string | undefined): string | undefined {
  return iban && /^(CH|LI)/.test(iban) ? iban.slice(4, 9) : undefined;
}

/** A QR-IBAN, whose bank number is from 30000 to 31999, only receives the payments of QR bills. */
export function isQrIban(iban: string | undefined): boolean {
  return /^3[01]/.test(swissBankNumber(iban) ?? '');
}

/** Only the shape, so that a mistyped IBAN is still taken for one. */
export function looksLikeIban(text: string): boolean {
  return /^[A-Z]{2}\d\d[A-Z\d]{11,30}$/i.test(text.replace(/\s/g, ''));
}
