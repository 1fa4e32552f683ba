import { MAX_AMOUNT_DIGITS, hasMoreDigitsThan } from '../../../money/amounts.js';
import { findAsset } from '../../../money/assets.js';
import { isRoutingNumber } from '../../../parties/check-digits.js';
import { pack } from '../../../platform/threads/packed.js';
import {
  type AccountReport,
  type BankReport,
  type TextFormat,
  UnreadableMessage,
} from '../bank-report.js';
import { quoted, tidy } from '../bank-text.js';
import { namedAccount, plainNumber } from '../named-account.js';
import type { Balance } from '../statement-tally.js';
import { FileLimits, TextStatement, dayOf } from '../text-statement.js';
import { readFundsType, readTransaction } from './read-transaction.js';
import { Bai2Record, recordsOf } from './records.js';

const BALANCE_ROLES: Partial<Record<string, Balance['role']>> = {
  '010': 'opening',
  '015': 'closing',
};
const UNUSABLE_GROUPS: Partial<Record<string, string>> = {
  2: 'deletes what was sent before',
  4: 'is only a test',
};
/** As-of-date modifiers. */
const INTERIM = ['1', '3'];
/** The records that may follow each. The file's start is empty. */
const FOLLOWERS: Partial<Record<string, string[]>> = {
  '': ['01'],
  '01': ['02', '99'],
  '02': ['03', '98'],
  '03': ['16', '49'],
  16: ['16', '49'],
  49: ['03', '98'],
  98: ['02', '99'],
  99: ['01'],
};

/** The Bank Administration Institute's balance report, version 2. */
export const BAI2: TextFormat = {
  recognises: (head) => /^01,[^,]*,[^,]*,\d{6}/.test(head),
  read(lines) {
    const reader = new Bai2Reader();
    for (const record of recordsOf(lines)) reader.take(record);
    return reader.finish();
  },
};

/** One bank's accounts on one day. */
interface Group {
  day: string;
  currency: string;
  routingNumber: string | undefined;
  /** Its bookings may yet change, or be dropped. */
  isInterim: boolean;
  statements: TextStatement[];
  /** Those without balances, by account. Two such parts of an account are one statement. */
  unbalanced: Map<string, TextStatement>;
}

class Bai2Reader {
  private readonly accounts: AccountReport[] = [];
  private readonly limits = new FileLimits();
  /** By the type of the record that states each. */
  private readonly totals = { 49: 0n, 98: 0n, 99: 0n };
  private last = '';
  private messageId: string | undefined;
  private madeAt = '';
  private group: Group = {
    day: '',
    currency: '',
    routingNumber: undefined,
    isInterim: false,
    statements: [],
    unbalanced: new Map(),
  };
  private statement: TextStatement | undefined;
  private hasPassedOver = false;

  take(record: Bai2Record): void {
    const { type } = record;
    const expected = FOLLOWERS[this.last] ?? [];
    if (!expected.includes(type))
      throw record.fault(`stands where a record ${expected.join(' or ')} belongs`);
    this.last = type;
    if (type === '01') this.openFile(record);
    if (type === '02') this.openGroup(record);
    if (type === '03') this.openAccount(record);
    if (type === '16') this.addTransaction(record);
    if (type === '49' || type === '98' || type === '99') this.checkTotal(record, type);
    if (type === '98') this.closeGroup();
  }

  finish(): BankReport {
    if (this.last !== '99')
      throw new UnreadableMessage(
        'is a BAI2 file that ends without its record 99. It may have been cut short',
      );
    if (this.hasPassedOver && this.accounts.length === 0)
      throw new UnreadableMessage(
        "is an interim BAI2 report, whose lines are not final. Send the day's final one",
      );
    return { type: 'bai2', messageId: this.messageId, items: pack([]), accounts: this.accounts };
  }

  private openFile(record: Bai2Record): void {
    const [, , date = '', time, id] = Array.from({ length: 5 }, () => record.next());
    this.messageId ??= tidy(id);
    this.madeAt = `${dayOf(date)} ${time}`;
  }

  private openGroup(record: Bai2Record): void {
    const [, bank = '', status = '', date = '', , currency, modifier = ''] = Array.from(
      { length: 7 },
      () => record.next(),
    );
    const [day, unusable] = [dayOf(date), UNUSABLE_GROUPS[status.slice(0, 1)]];
    if (unusable) throw record.fault(`has the status ${status.slice(0, 1)}: its group ${unusable}`);
    if (!day) throw record.fault(`has the date ${quoted(date)}, which is not YYMMDD`);
    const routingNumber = isRoutingNumber(bank) ? bank : undefined;
    this.group = {
      day,
      currency: currency || 'USD',
      routingNumber,
      isInterim: INTERIM.includes(modifier.slice(0, 1)),
      statements: [],
      unbalanced: new Map(),
    };
  }

  private openAccount(record: Bai2Record): void {
    this.limits.countStatement();
    const { day, routingNumber, isInterim, statements, unbalanced } = this.group;
    const [number, currency] = [record.next(), record.next() || this.group.currency];
    const asset = findAsset(currency.toUpperCase())?.code;
    if (!asset) throw record.fault(`has the currency ${quoted(currency)}, which is not known`);
    if (plainNumber(number) === '') throw record.fault('has no account number');
    const balances: Balance[] = [];
    while (record.hasMore) {
      const code = record.next();
      if (code === '') continue;
      const [role, units] = [BALANCE_ROLES[code.slice(0, 4)], this.amountIn(record, asset)];
      if (role && units !== undefined) balances.push({ role, isInterim: false, units, day });
      // A balance has no count and no funds type, so its line may end before them.
      if (code < '100' && record.isAtLineEnd) continue;
      record.next();
      if (code >= '100' || !record.isAtLineEnd) readFundsType(record);
    }
    const known = balances.length === 0 ? unbalanced.get(asset + number) : undefined;
    this.statement =
      known ?? new TextStatement(namedAccount(number, { code: routingNumber }), asset);
    // Only a closing balance could show that the final report tells the same bookings again.
    if (isInterim && !balances.some(({ role }) => role === 'closing')) this.hasPassedOver = true;
    else if (!known) statements.push(this.statement);
    if (balances.length === 0) unbalanced.set(asset + number, this.statement);
    for (const balance of balances) this.statement.addBalance(balance);
  }

  private addTransaction(record: Bai2Record): void {
    const { statement, group } = this;
    if (!statement) return;
    this.limits.countEntry();
    const entry = readTransaction(
      record,
      record.next(),
      this.amountIn(record, statement.asset) ?? 0n,
      group.day,
    );
    if (entry) statement.addEntry(entry);
  }

  /** Every amount of an account counts towards the control totals, as it is written. */
  private amountIn(record: Bai2Record, asset: string): bigint | undefined {
    const units = record.amount();
    if (units === undefined) return undefined;
    if (hasMoreDigitsThan(MAX_AMOUNT_DIGITS, { asset, units: units < 0n ? -units : units }))
      throw record.fault(`has an amount of over ${MAX_AMOUNT_DIGITS} digits`);
    for (const type of ['49', '98', '99'] as const) this.totals[type] += units;
    return units;
  }

  private checkTotal(record: Bai2Record, type: '49' | '98' | '99'): void {
    const [stated = 0n, sum] = [record.amount(), this.totals[type]];
    if (stated !== sum)
      throw record.fault(`has the control total ${stated}, while its amounts add up to ${sum}`);
    this.totals[type] = 0n;
  }

  private closeGroup(): void {
    const { day, statements } = this.group;
    for (const statement of statements)
      this.accounts.push(
        statement.finish({
          name: this.messageId ?? '',
          day,
          order: [this.madeAt, ''],
          pagination: undefined,
        }),
      );
  }
}
