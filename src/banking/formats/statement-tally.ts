import { createHash } from 'node:crypto';
import type { Packed } from '../../platform/threads/packed.js';
import type { BookedEntry, PageFacts, ReportedEntry } from './bank-report.js';
import { digestOf } from './digest.js';

export interface Balance {
  role: 'opening' | 'previousClosing' | 'closing' | 'interim';
  /** It only stands between two pages. */
  isInterim: boolean;
  units: bigint;
  day: string | undefined;
}

export interface Pagination {
  number: number;
  /** Where the format says so. Otherwise page 1 is. */
  isFirst?: boolean;
  isLast: boolean;
  /** The pages are the message's, so a statement may fit on one, or begin on a later one. */
  isOfMessage: boolean;
}

export interface StatementHeading {
  name: string;
  /** Stands in for any date that the bank left out. */
  day: string;
  /** When the bank made it, and its number. Their digits sort statements of one day. */
  order: string[];
  pagination: Pagination | undefined;
}

/** Gathers a statement's balances and lines in one currency, and then sums it up. */
export class StatementTally {
  private readonly balances: Balance[] = [];
  private readonly lines = createHash('sha256');
  private readonly dayTotals = new Map<string, bigint>();
  private total = 0n;
  private lineCount = 0;

  addBalance(balance: Balance): void {
    this.balances.push(balance);
  }

  addLine({ units, day, key }: BookedEntry): void {
    this.total += BigInt(units);
    this.lineCount += 1;
    this.lines.update(day + key);
    this.dayTotals.set(day, (this.dayTotals.get(day) ?? 0n) + BigInt(units));
  }

  facts(heading: StatementHeading, entries: Packed<ReportedEntry>): PageFacts {
    const { opened, closed } = this.ends();
    const days = [...this.dayTotals.keys()].sort();
    const [firstDay = null, lastDay = null] = [days[0], days.at(-1)];
    const opening = (opened?.units ?? (closed && closed.units - this.total))?.toString() ?? null;
    const closing = closed?.units.toString() ?? null;
    const closingDate = closed ? (closed.day ?? lastDay ?? heading.day) : null;
    const paging = heading.pagination ? this.pagingOf(heading.pagination) : null;
    const fingerprint = digestOf([opening, closing, closingDate, this.lines.digest('hex')]);
    const details = entries.pieces.reduce((sum, piece) => sum.update(piece), createHash('sha256'));
    return {
      name: heading.name,
      paging,
      opening,
      closing,
      openingDate: opened?.day ?? null,
      closingDate,
      total: String(this.total),
      dayTotals: Object.fromEntries(days.map((day) => [day, String(this.dayTotals.get(day))])),
      lineCount: this.lineCount,
      firstDay,
      lastDay,
      day: closingDate ?? (paging && lastDay) ?? opened?.day ?? lastDay ?? heading.day,
      sequence: heading.order.map((part) => part.replace(/\D/g, '').slice(0, 18)).join(' '),
      fingerprint,
      digest: digestOf([fingerprint, paging && [heading.name, paging], details.digest('hex')]),
    };
  }

  /** A statement of several days may give each day's balances. Interim ones stand in for those that a page lacks. */
  private ends(): { opened?: Balance; closed?: Balance } {
    const byDay = this.balances.toSorted((a, b) => (a.day ?? '').localeCompare(b.day ?? ''));
    const withRole = (wanted: Balance['role']): Balance[] =>
      byDay.filter(({ role }) => role === wanted);
    const interim = withRole('interim');
    const closed = withRole('closing').at(-1) ?? interim.pop();
    return {
      closed,
      opened: withRole('opening')[0] ?? withRole('previousClosing')[0] ?? interim[0],
    };
  }

  private pagingOf({
    number,
    isFirst = number <= 1,
    isLast,
    isOfMessage,
  }: Pagination): PageFacts['paging'] {
    if (!isOfMessage) return { number, isFirst, isLast };
    const { opened, closed } = this.ends();
    const [begins, ends] = [opened?.isInterim === false, closed?.isInterim === false];
    if (begins && ends && opened && opened.units + this.total === closed?.units) return null;
    // Some banks repeat the whole statement's balances on each page, so having both says nothing.
    return {
      number,
      isFirst: isFirst || (begins && !ends),
      isLast: isLast || (ends && !begins),
    };
  }
}
