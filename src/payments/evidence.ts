import type { Signal } from './payment-states.js';
import type { PaymentState } from './transition.js';

/**
 * One thing that is known of a payment. Its state follows from these alone, in their order, so taking
 * one away undoes it.
 */
export interface Evidence {
  /** A status report, a pacs.004 or camt advice, a statement's line, a person, or our own records. */
  source: 'status' | 'advice' | 'line' | 'person' | 'records';
  /** `named` is an entry that only has the payment's id, such as its fee. */
  says: Signal | 'reverse' | 'named' | 'state';
  /** One account's lines, or one type of advice. Each series tells of the same debits and returns anew. */
  series?: string;
  lineId?: string;
  /** Its line is dismissed, a credit or an opening balance, and so never counts as a second debit. */
  isNoDebit?: boolean;
  /** The unmatched item that a person applied to the payment. */
  itemId?: string;
  /** The bank's id for the entry or the return. */
  reference?: string;
  /** How many times the same entry has debited the payment before. */
  repeat?: number;
  units?: string;
  date?: string;
  reason?: string;
  reasonText?: string;
  /** Of a mismatch: it is the total of the payment's batch that does not fit. */
  isOfBatch?: boolean;
  /** Of a mismatch: a converted payment's return, told only in another currency than the bank account's. */
  awaitsCredit?: boolean;
  /** Of a return: its entry holds other transactions too. */
  isPart?: boolean;
  /** Of a reversal: no debit of the payment was open when it came. */
  hasNoOpenDebit?: boolean;
  /** What the payment is from here on, whatever the earlier evidence gives. */
  state?: Partial<PaymentState>;
}

/** The bank, or a person, says that money left the bank account for the payment. */
export function isDebit({ says }: Evidence): boolean {
  return says === 'debit' || says === 'matchDebit' || says === 'debitToOtherPayee';
}
