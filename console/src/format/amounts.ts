// Amounts are decimal strings from end to end. Intl formats a string exactly, and sums are BigInt.

export interface Money {
  asset: string;
  amount: string;
}

const formats = new Map<string, Intl.NumberFormat>();

const decimalsOf = (amount: string): number => amount.split('.')[1]?.length ?? 0;

/** The API writes an amount with its asset's decimals, and those are the ones shown. */
export function formatAmount(amount: string, locale: string = navigator.language): string {
  const decimals = decimalsOf(amount);
  const name = `${locale} ${decimals}`;
  const format =
    formats.get(name) ??
    new Intl.NumberFormat(locale, {
      minimumFractionDigits: decimals,
      maximumFractionDigits: decimals,
    });
  formats.set(name, format);
  return format.format(amount as `${number}`);
}

export function formatMoney({ asset, amount }: Money): string {
  return `${formatAmount(amount)}\u00a0${asset}`;
}

export const isZero = (amount: string): boolean => !/[1-9]/.test(amount);
export const isNegative = (amount: string): boolean => amount.startsWith('-');
export const magnitude = (amount: string): string => amount.replace('-', '');

export function negated(amount: string): string {
  return isNegative(amount) || isZero(amount) ? magnitude(amount) : `-${amount}`;
}

export function sum(amounts: string[]): string {
  const decimals = Math.max(0, ...amounts.map(decimalsOf));
  const unitsOf = (amount: string): bigint =>
    BigInt(amount.replace('.', '') + '0'.repeat(decimals - decimalsOf(amount)));
  const total = amounts.reduce((units, amount) => units + unitsOf(amount), 0n);

  const digits = magnitude(String(total)).padStart(decimals + 1, '0');
  const point = digits.length - decimals;
  const fraction = decimals > 0 ? `.${digits.slice(point)}` : '';
  return `${total < 0n ? '-' : ''}${digits.slice(0, point)}${fraction}`;
}

export function totalsByAsset(amounts: Money[]): Money[] {
  const assets = [...new Set(amounts.map(({ asset }) => asset))].sort();
  return assets.map((asset) => {
    const ofAsset = amounts.filter((money) => money.asset === asset);
    return { asset, amount: sum(ofAsset.map(({ amount }) => amount)) };
  });
}

export function moneyIn(amountByAsset: Record<string, string>): Money[] {
  return Object.entries(amountByAsset).map(([asset, amount]) => ({ asset, amount }));
}

export function formatTotals(totals: Money[]): string {
  return new Intl.ListFormat('en-GB').format(totals.map(formatMoney));
}

export const isLess = (one: string, other: string): boolean =>
  isNegative(sum([one, negated(other)]));
