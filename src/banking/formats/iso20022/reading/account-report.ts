import type { Packed } from '../../../../platform/threads/packed.js';
import type { ReportItem } from './bank-report.js';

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
  /** The id that its line is to have, if the entry was listed under one before lines were kept. */
  listedAs?: string;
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
