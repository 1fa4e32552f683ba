import { type Money, unitsPerWhole } from '../../money/amounts.js';
import { findAsset } from '../../money/assets.js';
import { Fraction } from '../../money/fraction.js';
import type { Packed } from '../../platform/threads/packed.js';

export const REPORT_TYPES = [
  'pain.002',
  'pacs.002',
  'pacs.004',
  'camt.052',
  'camt.053',
  'camt.054',
  'mt940',
  'bai2',
] as const;
export type ReportType = (typeof REPORT_TYPES)[number];

/**
 * A `debit` or a `return` has been booked. So has an `unclear` one, such as a credit that is not
 * marked as a return. Fees and pending entries are `other`.
 */
export const ITEM_KINDS = ['status', 'debit', 'return', 'unclear', 'other'] as const;

export const ACCEPTED_STATUSES = ['ACTC', 'ACCP', 'ACSP', 'ACFC', 'ACWC', 'ACWP', 'ACPD'];
export const SETTLED_STATUSES = ['ACSC', 'ACCC'];
export const REJECTED_STATUSES = ['RJCT', 'CANC'];
/** The beneficiary's bank has not confirmed the name. RVCM says that of some in a batch or a file. */
export const UNVERIFIED_STATUSES = ['RVNM', 'RVMC', 'RVNA', 'RVCM'];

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
  /** Each may name a payment, a batch or a file. The format does not say which. */
  references?: string[];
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
  /** It is a debit within a credit, or a credit within a debit. */
  isOpposite?: boolean;
  /** Of a return: its entry holds other transactions too. */
  isPart?: boolean;
  /** The bank takes back an entry of its own. */
  isReversal?: boolean;
  /** Where a debit went, if the bank says. */
  creditorIban?: string;
  /** Of a rejected batch or file: the report also shows payments that go on, in it or only in its file. */
  showsAccepted?: 'within' | 'inFile';
  /** Of a settled batch or file: how many of its payments the report shows as rejected. */
  rejectedCount?: number;
  /** Its status only sums up the transactions that are listed, and holds for no others. */
  isOfListedOnly?: boolean;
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
  /** Of a statement or an advice. */
  accounts: AccountReport[];
}

/** What a booked entry did to the account. Days are YYYY-MM-DD, and amounts are signed minor units. */
export interface BookedEntry {
  units: string;
  day: string;
  valueDate?: string;
  /** A digest of its amount and its reference, or of its amount and all its words if it has none. */
  key: string;
  /** The bank's own. */
  reference?: string;
  counterparty?: string;
  counterpartyAccount?: string;
  text?: string;
  /** The payer's own words, where `text` holds more than those. */
  remittance?: string;
  /** If it holds one transaction. */
  endToEndId?: string;
  /** A digest of its transactions' ids, if they have any. */
  ids?: string;
  /** Of a return. */
  reason?: string;
  reasonText?: string;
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

/** A statement as one message brings it: the whole, or one of its pages. */
export interface PageFacts extends StatementFacts {
  /** The bank's id for the statement, which its pages share. */
  name: string;
  /** Null for a whole statement. A page's balances are those that it starts and ends with. */
  paging: { number: number; isFirst: boolean; isLast: boolean } | null;
  /** The sum of its lines on each day that has any. */
  dayTotals: Record<string, string>;
  /** The same only if every detail is. */
  digest: string;
}

/** An account as a bank names it. Whatever the bank left out is empty. */
export interface NamedAccount {
  /** In capitals, with no spaces or marks. */
  number: string;
  /** These two name the bank, beside a number that is no IBAN. The number may start with either. */
  bic: string;
  bankCode: string;
}

/** What a message says of one account in one currency. */
export interface AccountReport extends NamedAccount {
  /** Undefined only for an advice in a currency that is no asset. */
  asset?: string;
  /** The account's currency was given, and not just taken from its entries. */
  isAssetStated: boolean;
  entries: Packed<ReportedEntry>;
  /** Undefined for an advice. */
  statement?: PageFacts;
}

// More than a real message of 20 MiB can hold.
export const MAX_ITEMS = 400_000;
export const MAX_STATEMENTS = 10_000;

/** Its message completes the sentence "The body …". */
export class UnreadableMessage extends Error {}

export interface TextLine {
  /** Counted from 1. */
  number: number;
  text: string;
}

/** A format of statements in plain text. Each is read into the same model, so nothing after it knows formats. */
export interface TextFormat {
  /** It is given the first few lines. */
  recognises(head: string): boolean;
  /** Throws UnreadableMessage unless all of it can be read. */
  read(lines: Iterable<TextLine>): BankReport;
}

// Banks that add up in binary write 890.0000000000001 for 890.
const NOISE = 10n ** 9n;

/** Undefined unless the bank wrote an exact amount of an asset that we know. */
export function exactMoney(amount: ReportedAmount | undefined): Money | undefined {
  const asset = findAsset(amount?.currency)?.code;
  const value = amount && Fraction.parse(amount.value);
  if (!asset || !value) return undefined;
  const { numerator, denominator } = value;
  const perWhole = unitsPerWhole(asset);
  const units = (2n * numerator * perWhole + denominator) / (2n * denominator);
  const error = numerator * perWhole - units * denominator;
  return (error < 0n ? -error : error) * NOISE <= denominator * perWhole
    ? { asset, units }
    : undefined;
}
