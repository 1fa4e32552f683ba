import { isISO31661Alpha2 } from 'class-validator';
import type { Rule } from '../platform/validation/field.js';
import {
  compacted,
  faultInText,
  matching,
  stringRule,
  tidyText,
} from '../platform/validation/rules.js';
import {
  isBelgianReference,
  isQrReference,
  isRfReference,
  isRoutingNumber,
} from './check-digits.js';
import { isIban } from './iban.js';
import { toSepaText } from './sepa-text.js';

// Accents saved apart from their letters shrink when transliterated, but never by more than this.
const MAX_SHRINKAGE = 4;

// Exports write this for "none", and it passes the check digits.
const ONLY_ZEROS = 'must not be all zeros';

const ungrouped = (text: string): string => text.replace(/[\s\p{Pd}]/gu, '');

/** Text that must still fit its place in a bank file once it is transliterated. */
export function bankText(maxLength: number): Rule {
  return stringRule(tidyText, (text) => {
    if (text.length > MAX_SHRINKAGE * maxLength) return `must be at most ${maxLength} characters`;
    const fault = faultInText(text, text.length);
    if (fault) return fault;
    const { length } = toSepaText(text, maxLength);
    if (length === 0) return 'has nothing that can be written in Latin letters for the bank';
    if (length <= maxLength) return undefined;
    return `must be at most ${maxLength} characters as the bank gets it, in Latin letters; it takes ${length}`;
  });
}

export const iban = stringRule(compacted, (text) =>
  isIban(text) ? undefined : 'is not a valid IBAN; check its country, length and check digits',
);

export const bic = matching(
  /^[A-Z0-9]{4}[A-Z]{2}[A-Z0-9]{2}([A-Z0-9]{3})?$/,
  'a BIC of 8 or 11 characters, such as COBADEFF',
  compacted,
);

export const accountNumber = matching(
  /^[A-Za-z0-9][A-Za-z0-9./-]{0,33}$/,
  'up to 34 letters, digits, "-", "." or "/"',
  (text) => text.replace(/\s/g, ''),
);

// Hyphens alone must stay a fault, and not become an absent field.
const bankCode = (text: string): string => ungrouped(text) || text;

export const sortCode = matching(
  /^\d{6}$/,
  'a sort code of six digits, such as 20-00-00',
  bankCode,
);

export const routingNumber = stringRule(bankCode, (text) => {
  if (!/^\d{9}$/.test(text)) return 'must be a routing number of nine digits';
  if (/^0+$/.test(text)) return ONLY_ZEROS;
  return isRoutingNumber(text) ? undefined : 'has a wrong check digit; look for a typing error';
});

// Kosovo's code is not in ISO 3166, but banks use it.
export const country = stringRule(compacted, (code) =>
  isISO31661Alpha2(code) || code === 'XK'
    ? undefined
    : 'must be a two-letter country code, such as DE',
);

/** An id that the bank gave is never respelled, so it must already be in the bank's characters. */
export const initiatorId = matching(
  /^[A-Za-z0-9/?:().,'+ -]{1,35}$/,
  "up to 35 Latin letters, digits, spaces or signs among / ? : ( ) . , ' + -",
  (text) => text.trim(),
);

const BELGIAN_REFERENCE = /^(?:[+*]{3})?(\d{3})\/?(\d{4})\/?(\d{5})(?:[+*]{3})?$/;

export const creditorReference = stringRule(
  (text) => compacted(text).replace(BELGIAN_REFERENCE, '$1$2$3'),
  (text) => {
    if (!/^(RF\d\d[A-Z0-9]{1,21}|\d{27}|\d{12})$/.test(text)) {
      return 'must be an RF reference (ISO 11649), a Swiss QR reference of 27 digits or a Belgian one of 12; put other text in remittance';
    }
    if (/^0+$/.test(text)) return ONLY_ZEROS;
    if (isRfReference(text) || isQrReference(text) || isBelgianReference(text)) return undefined;
    return 'has wrong check digits; look for a typing error';
  },
);

export const purposeCode = matching(
  /^[A-Z]{4}$/,
  'a purpose code of four letters, such as SALA',
  compacted,
);

// ISO 20022's ExternalCategoryPurpose1Code.
const CATEGORY_PURPOSES =
  `BONU CASH CBLK CCRD CDIS CGWV CIPC CONC CORT CPAY CRYP CTDF DCRD DIVI DVPM EPAY FCDT FCIN FCOL
  GOVT GP2P HEDG ICCP IDCP INTC INTE LBOX LOAN MP2B MP2P OTHR PENS RPRE RRCT RVPM SALA SAVG SECU SSBE SUPP SWEP TAXS
  TOPG TRAD TREA VATX VOST WHLD ZABA`.split(/\s+/);

export const categoryPurpose = stringRule(
  compacted,
  (code) =>
    CATEGORY_PURPOSES.includes(code)
      ? undefined
      : "must be one of ISO's category purposes, such as SALA, SUPP, TAXS or INTC; other codes go in a step's purpose",
  // No list, since a plan from before version 0.3.0 may have any code.
  { example: 'SUPP' },
);
