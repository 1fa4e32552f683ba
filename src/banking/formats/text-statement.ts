import { formatUnits } from '../../money/amounts.js';
import { isIban } from '../../parties/iban.js';
import { Packer } from '../../platform/threads/packed.js';
import {
  type AccountReport,
  type BookedEntry,
  MAX_ITEMS,
  MAX_STATEMENTS,
  type NamedAccount,
  type ReportItem,
  type ReportedAmount,
  type ReportedEntry,
  UnreadableMessage,
} from './bank-report.js';
import { idOf, joined, tidy } from './bank-text.js';
import { digestOf } from './digest.js';
import { plainNumber } from './named-account.js';
import { type Balance, type StatementHeading, StatementTally } from './statement-tally.js';
import type { Mark } from './transaction-codes.js';

/** One booking, as a format in plain text gives it. Whatever the bank left out is undefined. */
export interface TextEntry {
  /** Negative for a debit. */
  units: bigint;
  day: string;
  valueDate?: string;
  bankReference?: string;
  endToEndId?: string;
  /** Each may name a payment, a batch or a file. */
  references: (string | undefined)[];
  counterparty?: string;
  counterpartyAccount?: string;
  /** The payer's own words. */
  remittance?: string;
  /** What the bank adds to them. */
  notes: (string | undefined)[];
  /** What the format marks it as. */
  mark?: Mark;
  reason?: string;
  instructedAmount?: ReportedAmount;
}

/** Counts what one file holds, and refuses it as soon as that is too much. */
export class FileLimits {
  private entries = 0;
  private statements = 0;

  countEntry(): void {
    if (++this.entries > MAX_ITEMS)
      throw new UnreadableMessage(`has more than ${MAX_ITEMS} entries`);
  }

  countStatement(): void {
    if (++this.statements > MAX_STATEMENTS)
      throw new UnreadableMessage(`has more than ${MAX_STATEMENTS} statements`);
  }
}

/** Gathers one statement of a format in plain text, and gives it in the model that camt is read into. */
export class TextStatement {
  private readonly entries = new Packer<ReportedEntry>();
  private readonly tally = new StatementTally();

  constructor(
    private readonly account: NamedAccount,
    readonly asset: string,
  ) {}

  addBalance(balance: Balance): void {
    this.tally.addBalance(balance);
  }

  addEntry(entry: TextEntry): void {
    const item = this.itemOf(entry);
    const booked = this.bookedOf(entry, item);
    this.tally.addLine(booked);
    this.entries.add({ items: [item], booked });
  }

  finish(heading: StatementHeading): AccountReport {
    const { account, asset, tally } = this;
    const entries = this.entries.finish();
    return {
      ...account,
      asset,
      isAssetStated: true,
      entries,
      statement: tally.facts(heading, entries),
    };
  }

  private itemOf(entry: TextEntry): ReportItem {
    const { units, mark, reason } = entry;
    const kind = kindOf(entry);
    const references = [...new Set(entry.references.flatMap((one) => referenceOf(one) ?? []))];
    const creditor = kind === 'debit' ? plainNumber(entry.counterpartyAccount ?? '') : '';
    return {
      scope: 'transaction',
      kind,
      endToEndId: referenceOf(entry.endToEndId),
      references: references.length > 0 ? references : undefined,
      amount: { value: formatUnits(units < 0n ? -units : units, this.asset), currency: this.asset },
      instructedAmount: entry.instructedAmount,
      isReversal: mark === 'reversal' || undefined,
      // Banks cut and mask this field, so only a whole IBAN shows where the money went.
      creditorIban: isIban(creditor) ? creditor : undefined,
      status: 'BOOK',
      date: entry.day,
      reasons: reason && kind === 'return' ? [{ code: reason, isProprietary: false }] : [],
      returnId: referenceOf(entry.bankReference),
    };
  }

  private bookedOf(
    entry: TextEntry,
    { endToEndId, references, returnId: reference, reasons }: ReportItem,
  ): BookedEntry {
    const [units, counterparty, account] = [
      String(entry.units),
      tidy(entry.counterparty),
      tidy(entry.counterpartyAccount),
    ];
    const [remittance, text] = [
      joined([entry.remittance]),
      joined([entry.remittance, ...entry.notes]),
    ];
    return {
      units,
      day: entry.day,
      valueDate: entry.valueDate,
      key: digestOf(
        reference ? [units, reference] : [units, endToEndId, references, counterparty, text],
      ),
      reference,
      counterparty,
      counterpartyAccount:
        account && plainNumber(account) !== this.account.number ? account : undefined,
      text,
      remittance: remittance === text ? undefined : remittance,
      endToEndId,
      ids: endToEndId && digestOf([endToEndId]),
      reason: reasons[0]?.code,
    };
  }
}

/** A year of two digits. A day that the month lacks is its last, since some banks count 30 days in each. */
export function dayOf(yymmdd: string | undefined): string | undefined {
  if (!yymmdd || !/^\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$/.test(yymmdd)) return undefined;
  const [yy, month, day] = [0, 2, 4].map((at) => Number(yymmdd.slice(at, at + 2))) as [
    number,
    number,
    number,
  ];
  const year = yy + (yy < 80 ? 2000 : 1900);
  const last = day > 28 ? new Date(Date.UTC(year, month, 0)).getUTCDate() : day;
  return `${year}-${yymmdd.slice(2, 4)}-${String(Math.min(day, last)).padStart(2, '0')}`;
}

function kindOf({ units, mark }: TextEntry): ReportItem['kind'] {
  if (mark === 'fee' || units === 0n) return 'other';
  if (units < 0n) return mark ? 'unclear' : 'debit';
  return mark ? 'return' : 'unclear';
}

function referenceOf(text: string | undefined): string | undefined {
  return idOf(tidy(text));
}
