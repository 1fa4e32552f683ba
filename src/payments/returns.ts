import { groupBy } from '../platform/group-by.js';
import type { Evidence } from './evidence.js';

/** Credits for one payment. Every series tells of the same ones, so only the series that has told the most counts. */
export class Returns {
  private told: Evidence[] = [];

  get length(): number {
    return this.told.length;
  }

  get total(): bigint {
    const sums = [...groupBy(this.distinct(), ({ series }) => series).values()].map(sumOf);
    return sums.reduce((largest, sum) => (sum > largest ? sum : largest), 0n);
  }

  totalIn(series: string | undefined): bigint {
    return sumOf(this.distinct().filter((one) => one.series === series));
  }

  /** The booked returns whose amount is that of no pacs.004, nor of their sum. None if there is no pacs.004. */
  get mismatched(): Evidence[] {
    const credits = this.distinct();
    const announced = credits.filter(({ series }) => series === 'pacs.004');
    if (announced.length === 0) return [];
    const fitting = [...announced.map(unitsOf), sumOf(announced)];
    return credits.filter((credit) => !fitting.includes(unitsOf(credit)));
  }

  has(credit: Evidence): boolean {
    return this.told.some((known) => isSame(known, credit) && unitsOf(known) >= unitsOf(credit));
  }

  /** A line counts once, for the most that has been said of it. */
  with(credit: Evidence): Returns {
    const more = new Returns();
    more.told = [...this.told.filter((known) => !isSame(known, credit)), credit];
    return more;
  }

  private distinct(): Evidence[] {
    return this.told.filter(
      (one, index) =>
        !this.told.some((other, at) => at !== index && repeats(one, other, at < index)),
    );
  }
}

function isSame(a: Evidence, b: Evidence): boolean {
  if (a.lineId ?? b.lineId) return a.lineId === b.lineId;
  return (
    isAlike(a, b) && a.reference === b.reference && (a.reference !== undefined || a.date === b.date)
  );
}

/**
 * An advice with no id repeats any other of its amount and date. A line repeats one that a bank has moved to
 * another day, and part of a line repeats one that another statement shows by itself.
 */
function repeats(one: Evidence, other: Evidence, isOtherEarlier: boolean): boolean {
  if (!isAlike(one, other)) return false;
  if (!one.lineId) return !one.reference && (!one.date || one.date === other.date);
  if (one.isPart && !other.isPart && one.date === other.date) return true;
  const hasSameReference = one.reference !== undefined && one.reference === other.reference;
  return isOtherEarlier && hasSameReference && one.date !== other.date;
}

function isAlike(a: Evidence, b: Evidence): boolean {
  return a.series === b.series && a.units === b.units;
}

function sumOf(credits: Evidence[]): bigint {
  return credits.reduce((sum, credit) => sum + unitsOf(credit), 0n);
}

function unitsOf({ units = '0' }: Evidence): bigint {
  return BigInt(units);
}
