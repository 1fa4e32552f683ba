import { isIban } from '../../../parties/iban.js';
import { pack } from '../../../platform/threads/packed.js';
import {
  type AccountReport,
  type BankReport,
  type NamedAccount,
  type TextFormat,
  UnreadableMessage,
} from '../bank-report.js';
import { quoted, shortened, tidy } from '../bank-text.js';
import { namedAccount, plainNumber } from '../named-account.js';
import type { Balance } from '../statement-tally.js';
import { FileLimits, TextStatement, dayOf } from '../text-statement.js';
import { type Mt940Field, faultIn, fieldsOf, moneyOf, unreadable } from './fields.js';
import { readBooking } from './read-booking.js';

const BALANCE = /^([CD]) ?(\d{6}) ?([A-Z]{3})? *(\d+(?:[,.]\d*)?)\s*$/;
const MAX_NUMBER_LENGTH = 35;

/** SWIFT's customer statement. */
export const MT940: TextFormat = {
  recognises: (head) => /(?:^|\{4:)[ \t]*:(?:20|25|60F):/m.test(head),
  read(lines) {
    const reader = new Mt940Reader();
    for (const field of fieldsOf(lines)) reader.take(field);
    return reader.finish();
  },
};

interface StatedBalance extends Balance {
  asset: string;
}

/** A :61:, and the lines of the :86: after it. */
interface Booking {
  field: Mt940Field;
  details: string[];
}

/** A statement, or one of its pages, from its opening balance on. */
interface Page {
  line: number;
  account: string;
  name: string;
  number: number;
  opening: StatedBalance;
  statement: TextStatement;
  /** These take the day of the closing balance. */
  undated: Booking[];
}

class Mt940Reader {
  private readonly accounts: AccountReport[] = [];
  private readonly limits = new FileLimits();
  private messageId: string | undefined;
  private heading: { account?: string; number?: string } = {};
  private page: Page | undefined;
  /** The page before, if it did not end its statement. */
  private unended: (Page & { closing: bigint }) | undefined;
  private booking: Booking | undefined;
  private isIntraday = false;

  take(field: Mt940Field): void {
    const { tag, lines } = field;
    if (tag === '86') return void this.booking?.details.push(...lines);
    if (tag === 'NS') return;
    this.endBooking();
    const value = lines[0]?.trim();
    if (tag === '20') this.messageId ??= tidy(value);
    else if (tag.startsWith('25')) this.heading.account = value;
    else if (tag.startsWith('28')) this.heading.number = value;
    else if (tag === '34F' || tag === '13D') this.isIntraday = true;
    else if (tag.startsWith('60')) this.open(field);
    else if (tag === '61') this.startBooking(field);
    else if (tag.startsWith('62')) this.close(field);
  }

  finish(): BankReport {
    this.requireClosed();
    this.refuseIntraday();
    if (this.accounts.length === 0)
      throw unreadable('has no statement, which starts with a balance in :60F:');
    return { type: 'mt940', messageId: this.messageId, items: pack([]), accounts: this.accounts };
  }

  private open(field: Mt940Field): void {
    this.requireClosed();
    this.limits.countStatement();
    this.isIntraday = false;
    const opening = balanceOf(field, 'opening');
    const { unended } = this;
    const account = this.heading.account ?? (opening.isInterim ? unended?.account : undefined);
    if (!account) throw faultIn(field, 'follows no account in :25:');
    const [name = '', stated] = (this.heading.number ?? '').split('/').map((part) => part.trim());
    const number = Math.max(
      /^\d{1,9}$/.test(stated ?? '') ? Number(stated) : 1,
      opening.isInterim ? 2 : 1,
    );
    const statement = new TextStatement(accountOf(account, opening.asset), opening.asset);
    statement.addBalance(opening);
    this.page = {
      line: field.line,
      account,
      name: shortened(name.replace(/^0+(?=\d)/, ''), MAX_NUMBER_LENGTH),
      number,
      opening,
      statement,
      undated: [],
    };
    // Some banks give pages no numbers, or give each the number of a statement.
    const continues =
      opening.isInterim && unended?.account === account && unended.closing === opening.units;
    if (continues && (unended.name !== this.page.name || number <= unended.number))
      this.page = { ...this.page, name: unended.name, number: unended.number + 1 };
    this.heading = {};
  }

  private startBooking(field: Mt940Field): void {
    this.requirePage(field);
    this.limits.countEntry();
    this.booking = { field, details: [] };
  }

  private endBooking(): void {
    const { page, booking } = this;
    this.booking = undefined;
    if (page && booking) addBooking(page, booking);
  }

  private close(field: Mt940Field): void {
    const page = this.requirePage(field);
    const { name, number, opening, statement } = page;
    const closing = balanceOf(field, 'closing', opening.asset);
    if (closing.asset !== opening.asset)
      throw faultIn(field, `is in ${closing.asset}, and the opening balance in ${opening.asset}`);
    const day = closing.day ?? opening.day;
    if (!day) throw faultIn(field, 'has no real date');
    for (const booking of page.undated) addBooking(page, booking, day);
    statement.addBalance(closing);
    const [isFirst, isLast] = [!opening.isInterim, !closing.isInterim];
    const pagination =
      isFirst && isLast ? undefined : { number, isFirst, isLast, isOfMessage: false };
    const order = ['', name.padStart(9, '0') + String(number).padStart(9, '0')];
    this.accounts.push(statement.finish({ name, day, order, pagination }));
    this.unended = isLast ? undefined : { ...page, closing: closing.units };
    this.page = undefined;
  }

  private requirePage(field: Mt940Field): Page {
    if (this.page) return this.page;
    this.refuseIntraday();
    throw faultIn(field, 'follows no opening balance in :60F: or :60M:');
  }

  private requireClosed(): void {
    if (this.page)
      throw unreadable(
        `has no closing balance in :62F: or :62M: for the statement that opens in line ${this.page.line}. It may have been cut short`,
      );
  }

  private refuseIntraday(): void {
    if (this.isIntraday)
      throw new UnreadableMessage(
        'is an MT942, whose lines have no balances and are not final. Send the MT940 of the day',
      );
  }
}

function addBooking(page: Page, booking: Booking, dayIfNone?: string): void {
  const entry = readBooking(booking.field, booking.details, page.opening, dayIfNone);
  if (entry) page.statement.addEntry(entry);
  else page.undated.push(booking);
}

/** Some banks give the currency with the opening balance alone. */
function balanceOf(field: Mt940Field, role: Balance['role'], usualAsset?: string): StatedBalance {
  const text = field.lines[0]?.trim() ?? '';
  const [, mark, date, currency = usualAsset, amount] = BALANCE.exec(text) ?? [];
  if (!amount || !currency)
    throw faultIn(field, `is ${quoted(text)}, and not C or D, a date, a currency and an amount`);
  const { asset, units } = moneyOf(field, amount, currency);
  return {
    role,
    isInterim: field.tag.endsWith('M'),
    asset,
    units: mark === 'D' ? -units : units,
    day: dayOf(date),
  };
}

/** A BIC may stand before an IBAN, and the currency after any number. */
function accountOf(written: string, asset: string): NamedAccount {
  const bare = written.endsWith(asset) ? written.slice(0, -asset.length) : written;
  const iban = [written, bare]
    .flatMap((text) => text.split('/', 2))
    .map(plainNumber)
    .find(isIban);
  return namedAccount(iban ?? bare);
}
