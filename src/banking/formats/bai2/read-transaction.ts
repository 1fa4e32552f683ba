import { fromBatchId } from '../../../payments/bank-ids.js';
import { idOf, quoted } from '../bank-text.js';
import { type TextEntry, dayOf } from '../text-statement.js';
import { Bai2Record } from './records.js';

const withMark = (mark: TextEntry['mark'], codes: number[]): [number, TextEntry['mark']][] =>
  codes.map((code) => [code, mark]);
const MARKS = new Map([
  ...withMark('return', [168, 257, 266, 268, 468, 557, 566, 568]),
  ...withMark('reversal', [252, 258, 552, 558]),
  ...withMark('fee', [524, 564, 567, 661, 698]),
]);
// 7xx are of loans, and from 920 on each bank has its own.
const SIGNS: [from: number, to: number, sign: bigint][] = [
  [100, 399, 1n],
  [400, 699, -1n],
  [720, 728, 1n],
  [760, 760, -1n],
  [920, 959, 1n],
  [960, 999, -1n],
];
const NO_MONEY = 890;
const ACH_REASON = /\bR\d\d\b/;
const LABELLED_ID = /\b(?:EREF|IND ID)[:=] ?([^\s,]+)/;
// A name ends at a comma, at a gap, or at the next label.
const nameAfter = (labels: string): RegExp =>
  new RegExp(`\\b(?:${labels})[:=] ?(.{1,140}?)(?=,| {2}| (?:ORIG |IND )?[A-Z]+[:=]|\\s*$)`);
const [CREDITOR, DEBTOR] = [nameAfter('CRNM|BNF|IND NAME'), nameAfter('DBNM|ORG|ORIG CO NAME')];

/** A record 16, after its type code and amount. Undefined if it only informs. */
export function readTransaction(
  record: Bai2Record,
  code: string,
  amount: bigint,
  day: string,
): TextEntry | undefined {
  const type = /^\d{3}$/.test(code) ? Number(code) : NaN;
  const [, , sign] = SIGNS.find(([from, to]) => from <= type && type <= to) ?? [];
  if (type === NO_MONEY || (!sign && amount === 0n)) return undefined;
  if (!sign)
    throw record.fault(`has the type code ${quoted(code)}, which is neither a credit nor a debit`);
  const valueDate = readFundsType(record);
  const [bankReference, customers, text] = [record.next(), record.next(), record.text()];
  const mark = MARKS.get(type);
  const labelled = idOf(LABELLED_ID.exec(text)?.[1]);
  return {
    units: sign * (amount < 0n ? -amount : amount),
    day,
    valueDate,
    bankReference,
    // A batch's id is no end-to-end id, and would keep the line from pairing with its own in camt.
    endToEndId:
      labelled ??
      (fromBatchId(customers).batch && fromBatchId(customers).fileId ? undefined : customers),
    references: [customers],
    counterparty: (sign < 0n || mark ? CREDITOR : DEBTOR).exec(text)?.[1],
    remittance: text,
    notes: [],
    mark,
    reason: ACH_REASON.exec(text)?.[0],
  };
}

/** Reads past the funds type and the fields that it adds. Returns the value date, if they give one. */
export function readFundsType(record: Bai2Record): string | undefined {
  const type = record.next().toUpperCase();
  const count = type === 'D' ? 2 * Number(record.next()) : { S: 3, V: 2 }[type];
  if (!/^[012ZSVD]?$/.test(type) || Number.isNaN(count))
    throw record.fault(`has the funds type ${quoted(type)}, which cannot be read`);
  const added: string[] = [];
  while (record.hasMore && added.length < (count ?? 0)) added.push(record.next());
  return type === 'V' ? dayOf(added[0]) : undefined;
}
