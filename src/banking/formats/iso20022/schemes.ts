import { type Money, hasMoreDigitsThan } from '../../../money/amounts.js';
import { bankOfParty } from '../../../parties/banks.js';
import { isEeaIban, isQrIban, isSepaIban, swissBankNumber } from '../../../parties/iban.js';
import type { Party } from '../../../parties/party.js';
import {
  type ChargeBearer,
  type Instruction,
  type Priority,
  SCHEME_NAMES,
  type SchemeName,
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
  /** It would cut an id of 32 characters. */
  hasShortIds: boolean;
  /** How much of the text is sure to reach the beneficiary, where that is less than a file holds. */
  textRoom: Partial<Record<Priority, number>>;
  /** Whether banks want the town and country of both sides. */
  needsAddresses(debtor: Party, instruction: Instruction): boolean;
}

const DOMESTIC: Omit<Scheme, 'fits' | 'textRoom'> = {
  serviceLevels: { normal: 'NURG', urgent: 'URGP', instant: 'URNS' },
  chargeBearer: (given) => given,
  maxNameLength: 140,
  writesUetr: false,
  writesClearingCodes: true,
  hasShortIds: true,
  needsAddresses: (_debtor, { priority }) => priority === 'urgent',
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
    hasShortIds: false,
    textRoom: {},
    needsAddresses: (debtor, { beneficiary }) =>
      ![debtor, beneficiary].every(({ IBAN }) => isEeaIban(IBAN)),
  },
  uk: {
    ...DOMESTIC,
    textRoom: { normal: 18, instant: 18 },
    fits: ({ asset }, debtor, { beneficiary }) =>
      asset === 'GBP' &&
      [debtor, beneficiary].every(({ sortCode, IBAN }) => sortCode ?? IBAN?.startsWith('GB')),
  },
  us: {
    ...DOMESTIC,
    textRoom: { normal: 80 },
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
    hasShortIds: false,
    textRoom: {},
    needsAddresses: (debtor, { beneficiary }) =>
      ![debtor, beneficiary].every(({ IBAN }) => swissBankNumber(IBAN)),
  },
};

export function schemeFor(money: Money, debtor: Party, instruction: Instruction): SchemeName {
  return SCHEME_NAMES.find((name) => SCHEMES[name].fits(money, debtor, instruction)) ?? 'other';
}

/** Swiss banks want the creditor's bank of such a payment named by its BIC, and by nothing else. */
export function leavesSwitzerland(scheme: SchemeName, debtor: Party, creditor: Party): boolean {
  const isSwiss = (party: Party): boolean => /^(CH|LI)$/.test(bankOfParty(party).country ?? '');
  return scheme !== 'sepa' && isSwiss(debtor) && !isSwiss(creditor);
}

/** The German banks' layout for payments outside SEPA has the type and the charges on each transaction, and never on the batch. */
export function describesEachTransfer(scheme: SchemeName, debtor: Party): boolean {
  return scheme !== 'sepa' && debtor.IBAN?.startsWith('DE') === true;
}
