import { type Money, parseUnits } from '../../money/amounts.js';
import { findAsset } from '../../money/assets.js';
import type { Packed } from '../../platform/threads/packed.js';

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
  /** How many payments a batch or a file held when the bank got it, and their sum, as the bank wrote them. */
  original?: { count?: string; sum?: string };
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

/** What a booked entry did to the account. Days are YYYY-MM-DD, and amounts are signed minor units. */
export interface BookedEntry {
  units: string;
  day: string;
  /** Entries of one day with the same key are equal. */
  key: string;
  /** The bank's `AcctSvcrRef`. */
  reference?: string;
  counterparty?: string;
  text?: string;
  /** The payer's own words, where `text` holds more than those. */
  remittance?: string;
  /** If it holds one transaction. */
  endToEndId?: string;
  /** A digest of its transactions' ids, if they have any. */
  ids?: string;
}

export interface ReportedEntry {
  /** What it says of payments. */
  items: ReportItem[];
  booked?: BookedEntry;
}

export interface StatementFacts {
  opening: string | null;
  closing: string | null;
  openingDate: string | null;
  closingDate: string | null;
  /** The sum of its lines. */
  total: string;
  lineCount: number;
  /** The days of its earliest and latest lines. */
  firstDay: string | null;
  lastDay: string | null;
  /** Its place among the account's statements: the closing date, if it has one. */
  day: string;
  /** Sorts as the bank numbered and made its statements, as far as it says. */
  sequence: string;
  /** The same for a statement that is sent again. */
  fingerprint: string;
}

/** What a camt message says of one account in one currency. */
export interface AccountReport {
  /** Empty if the bank named no account. */
  number: string;
  /** Undefined only for an advice in a currency that is no asset. */
  asset?: string;
  /** The account's currency was given, and not just taken from its entries. */
  isAssetStated: boolean;
  entries: Packed<ReportedEntry>;
  /** Undefined for an advice. */
  statement?: StatementFacts;
}

/** Undefined unless the bank wrote an exact amount of an asset that we know. */
export function exactMoney(amount: ReportedAmount | undefined): Money | undefined {
  const asset = findAsset(amount?.currency)?.code;
  const units = amount && asset ? parseUnits(amount.value, asset) : undefined;
  return asset && units !== undefined ? { asset, units } : undefined;
}
