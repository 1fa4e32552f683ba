import type { Party } from '../parties/party.js';

export const SCHEME_NAMES = ['sepa', 'uk', 'us', 'other'] as const;
export const PRIORITIES = ['normal', 'urgent', 'instant'] as const;
export const CHARGE_BEARERS = ['SHAR', 'DEBT', 'CRED'] as const;

export type SchemeName = (typeof SCHEME_NAMES)[number];
export type Priority = (typeof PRIORITIES)[number];
export type ChargeBearer = (typeof CHARGE_BEARERS)[number];

/** What a `pay` step asks of the bank besides the amount, in the plan's own words. */
export interface Instruction {
  beneficiary: Party;
  remittance?: string;
  creditorReference?: string;
  /** The tenant's own id of what is paid. The bank does not get it. */
  reference?: string;
  purpose?: string;
  priority?: Priority;
  chargeBearer?: ChargeBearer;
}

/** What the beneficiary is told that the payment is for. */
export function textOf({ remittance, creditorReference }: Instruction): string {
  return creditorReference ?? remittance ?? '';
}
