import { decimalsOf } from './assets.js';
import { Fraction, withPoint } from './fraction.js';

/** Every amount has at most this many digits before the point. */
export const MAX_AMOUNT_DIGITS = 18;
/** Bank files hold 18 digits in all, which must also fit decimals and the sum of many payments. */
export const MAX_PAYOUT_DIGITS = 12;

export interface Money {
  asset: string;
  /** In minor units, such as cents. */
  units: bigint;
}

export function unitsPerWhole(asset: string): bigint {
  return 10n ** BigInt(decimalsOf(asset));
}

/** Undefined unless the text is a decimal that the asset can hold without rounding. */
export function parseUnits(decimal: string, asset: string): bigint | undefined {
  const units = Fraction.parse(decimal)?.times(new Fraction(unitsPerWhole(asset)));
  return units && units.numerator % units.denominator === 0n ? units.floor() : undefined;
}

/** For amounts that have been validated already. */
export function toUnits(decimal: string, asset: string): bigint {
  const units = parseUnits(decimal, asset);
  if (units === undefined) throw new RangeError(`${decimal} is not an amount of ${asset}`);
  return units;
}

/** Takes a string too, as that is how PostgreSQL's NUMERIC arrives. */
export function formatUnits(units: bigint | string, asset: string): string {
  return withPoint(BigInt(units), decimalsOf(asset));
}

export function describeMoney({ asset, units }: Money): string {
  return `${asset} ${formatUnits(units, asset)}`;
}

export function hasMoreDigitsThan(wholeDigits: number, { asset, units }: Money): boolean {
  return units >= 10n ** BigInt(wholeDigits + decimalsOf(asset));
}

/** The sum in each asset. */
export function totalsOf(amounts: Money[]): Money[] {
  const sums = new Map<string, bigint>();
  for (const { asset, units } of amounts) sums.set(asset, (sums.get(asset) ?? 0n) + units);
  return [...sums].map(([asset, units]) => ({ asset, units }));
}

/** The same, as the API writes amounts. */
export function formatTotals(amounts: Money[]): Record<string, string> {
  return Object.fromEntries(
    totalsOf(amounts).map(({ asset, units }) => [asset, formatUnits(units, asset)]),
  );
}
