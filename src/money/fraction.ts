export const PLAIN_DECIMAL = /^(?=\.?\d)(\d*)(?:\.(\d*))?$/;
/** Bounds the cost of exact arithmetic. The longest real amount takes 37 characters. */
export const MAX_DECIMAL_LENGTH = 80;

/** An exact number that is not negative. Rates and ratios stay in this form until one rounding. */
export class Fraction {
  constructor(
    readonly numerator: bigint,
    readonly denominator: bigint = 1n,
  ) {}

  /** Reads digits with an optional decimal point, and nothing else. */
  static parse(decimal: string): Fraction | undefined {
    if (decimal.length > MAX_DECIMAL_LENGTH) return undefined;
    const [match, whole = '', decimals = ''] = PLAIN_DECIMAL.exec(decimal) ?? [];
    if (match === undefined) return undefined;
    return new Fraction(BigInt(whole + decimals), 10n ** BigInt(decimals.length));
  }

  /** For text that has been validated already. */
  static of(decimal: string): Fraction {
    const fraction = Fraction.parse(decimal);
    if (!fraction) throw new RangeError(`Not a decimal: ${decimal}`);
    return fraction;
  }

  times(other: Fraction): Fraction {
    return new Fraction(this.numerator * other.numerator, this.denominator * other.denominator);
  }

  over(other: Fraction): Fraction {
    return new Fraction(this.numerator * other.denominator, this.denominator * other.numerator);
  }

  plus(other: Fraction): Fraction {
    return new Fraction(
      this.numerator * other.denominator + other.numerator * this.denominator,
      this.denominator * other.denominator,
    );
  }

  exceeds(other: Fraction): boolean {
    return this.numerator * other.denominator > other.numerator * this.denominator;
  }

  floor(): bigint {
    return this.numerator / this.denominator;
  }

  ceiling(): bigint {
    return (this.numerator + this.denominator - 1n) / this.denominator;
  }

  /** For display only: rounded half up to about that many significant digits. */
  toDecimal(significantDigits: number): string {
    const magnitude = String(this.numerator).length - String(this.denominator).length;
    const decimals = Math.max(significantDigits - magnitude, 1);
    const scaled = this.times(new Fraction(10n ** BigInt(decimals)));
    return withPoint(scaled.plus(new Fraction(1n, 2n)).floor(), decimals).replace(/\.?0+$/, '');
  }
}

/** Writes `units / 10^decimals` with exactly that many decimals. */
export function withPoint(units: bigint, decimals: number): string {
  if (units < 0n) return `-${withPoint(-units, decimals)}`;
  if (decimals === 0) return String(units);
  const digits = String(units).padStart(decimals + 1, '0');
  return `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`;
}

/** The decimal that a JSON number of up to 15 digits was written as, with no exponent. */
export function plainDecimal(value: number): string {
  const shortest = String(value);
  if (!shortest.includes('e')) return shortest;
  return value.toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 15 });
}
