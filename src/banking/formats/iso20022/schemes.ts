import { type Money, hasMoreDigitsThan } from '../../../money/amounts.js';
import { isQrIban, isSepaIban } from '../../../parties/iban.js';
import type { Party } from '../../../parties/party.js';
import {
  type Instruction,
  type Priority,
  SCHEME_NAMES,
  type SchemeName,
  type ChargeBearer,
} from '../../../payments/instruction.js';

const MAX_SEPA_DIGITS = 9;

export interface Scheme {
  fits(money: Money, debtor: Party, instruction: Instruction): boolean;
  /** For each priority that the scheme offers. */
  serviceLevels: Partial<Record<Priority, string>>;
  localInstrument?(priority: Priority, isPayroll: boolean): string | undefined;
  chargeBearer(given: ChargeBearer | undefined): string | undefined;
  maxNameLength: number;
  writesUetr: boolean;
  /** Whether a bank may be named by its sort code or routing number. */
  writesClearingCodes: boolean;
}

const DOMESTIC: Omit<Scheme, 'fits'> = {
  serviceLevels: { normal: 'NURG', urgent: 'URGP', instant: 'URNS' },
  chargeBearer: (given) => given,
  maxNameLength: 140,
  writesUetr: false,
  writesClearingCodes: true,
};

/** When each scheme applies, and what it puts in a file. They are tried in the order of `SCHEME_NAMES`. */
export const SCHEMES: Record<SchemeName, Scheme> = {
  sepa: {
    fits: (money, debtor, { beneficiary, priority, chargeBearer = 'SHAR' }) =>
      money.asset === 'EUR' &&
      [debtor, beneficiary].every(({ IBAN }) => isSepaIban(IBAN) && !isQrIban(IBAN)) &&
      !hasMoreDigitsThan(MAX_SEPA_DIGITS, money) &&
      priority !== 'urgent' &&
      chargeBearer === 'SHAR',
    serviceLevels: { normal: 'SEPA', instant: 'SEPA' },
    localInstrument: (priority) => (priority === 'instant' ? 'INST' : undefined),
    chargeBearer: () => 'SLEV',
    maxNameLength: 70,
    // The German banks' schema refuses a file that has one.
    writesUetr: false,
    writesClearingCodes: false,
  },
  uk: {
    ...DOMESTIC,
    fits: ({ asset }, debtor, { beneficiary }) =>
      asset === 'GBP' &&
      [debtor, beneficiary].every(({ sortCode, IBAN }) => sortCode ?? IBAN?.startsWith('GB')),
  },
  us: {
    ...DOMESTIC,
    fits: ({ asset }, debtor, { beneficiary }) =>
      asset === 'USD' && [debtor, beneficiary].every(({ routingNumber }) => routingNumber),
    localInstrument(priority, isPayroll) {
      if (priority !== 'normal') return undefined;
      return isPayroll ? 'PPD' : 'CCD';
    },
  },
  other: {
    fits: () => true,
    serviceLevels: { normal: 'NURG', urgent: 'URGP' },
    chargeBearer: (given) => given ?? 'SHAR',
    maxNameLength: 140,
    writesUetr: true,
    writesClearingCodes: true,
  },
};

export function schemeFor(money: Money, debtor: Party, instruction: Instruction): SchemeName {
  return SCHEME_NAMES.find((name) => SCHEMES[name].fits(money, debtor, instruction)) ?? 'other';
}
