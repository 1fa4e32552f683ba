import type { Packed } from '../../../../platform/threads/packed.js';
import type { AccountReport } from './account-report.js';

export const REPORT_TYPES = [
  'pain.002',
  'pacs.002',
  'pacs.004',
  'camt.052',
  'camt.053',
  'camt.054',
] as const;
export type ReportType = (typeof REPORT_TYPES)[number];

/**
 * A `debit` or a `return` has been booked. So has an `unclear` one, such as a credit that is not
 * marked as a return. Fees and pending entries are `other`.
 */
export const ITEM_KINDS = ['status', 'debit', 'return', 'unclear', 'other'] as const;

/** As the bank wrote it: the value may be no number, and the currency none that we know. */
export interface ReportedAmount {
  value: string;
  currency?: string;
}

export interface Reason {
  code: string;
  /** The bank's own code, rather than one of ISO's. */
  isProprietary: boolean;
}

/** One thing that a bank says. Whatever it left out is undefined. */
export interface ReportItem {
  /** What it is about. A batch or a file stands for those of its payments that are not listed. */
  scope: 'transaction' | 'batch' | 'file';
  kind: (typeof ITEM_KINDS)[number];
  /** It sums up finer items of the same report, so nothing is lost if it matches nothing. */
  isSummary?: boolean;
  endToEndId?: string;
  uetr?: string;
  instructionId?: string;
  batchId?: string;
  fileMessageId?: string;
  status?: string;
  reasons: Reason[];
  /** The bank's own words for them. */
  reasonText?: string;
  /** Given elsewhere in the report, for something that this may be part of or the same as. */
  nearbyReasons?: Reason[];
  amount?: ReportedAmount;
  /** What was ordered, where fees or a conversion made the booked amount differ. */
  instructedAmount?: ReportedAmount;
  /** The line booked less than its transactions claim, so none of them is known to be paid. */
  isUnderbooked?: boolean;
  /** Tells a second return from the same one reported again. */
  returnId?: string;
  /** The day on which it was booked or settled. */
  date?: string;
}

/** Every kind of bank message is read into this. */
export interface BankReport {
  type: ReportType;
  messageId?: string;
  /** Of a status report or a pacs.004. */
  items: Packed<ReportItem>;
  /** Of a camt message. */
  accounts: AccountReport[];
}
