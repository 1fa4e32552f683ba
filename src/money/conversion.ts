import { type Money, unitsPerWhole } from './amounts.js';
import { Fraction } from './fraction.js';

export const BASIS_POINTS = 10_000;
export const SHOWN_RATE_DIGITS = 12;

/** The price of a conversion: whole units of `to` for one whole unit of `from`, after the spread. */
export class Quote {
  readonly rate: Fraction;
  private readonly minorUnitRate: Fraction;

  constructor(
    from: string,
    to: string,
    midRate: Fraction,
    readonly spreadBps: number,
  ) {
    this.rate = midRate.times(new Fraction(BigInt(BASIS_POINTS - spreadBps), BigInt(BASIS_POINTS)));
    this.minorUnitRate = this.rate.times(new Fraction(unitsPerWhole(to), unitsPerWhole(from)));
  }

  /** Rounded down, against the account. */
  unitsBoughtFor(unitsSold: bigint): bigint {
    return new Fraction(unitsSold).times(this.minorUnitRate).floor();
  }

  /** Rounded up, against the account. */
  unitsSpentOn(unitsBought: bigint): bigint {
    return new Fraction(unitsBought).over(this.minorUnitRate).ceiling();
  }
}

export function inWholeUnits({ asset, units }: Money): Fraction {
  return new Fraction(units, unitsPerWhole(asset));
}
