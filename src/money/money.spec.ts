import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatUnits, parseUnits } from './amounts.js';
import { ASSETS } from './assets.js';
import { Quote } from './conversion.js';
import { Fraction, plainDecimal } from './fraction.js';

const OPTIONS = { seed: 4217, numRuns: 2000 };
const asset = fc.constantFrom('EUR', 'JPY', 'KWD', 'BTC', 'ETH');
const units = fc.bigInt({ min: 1n, max: 10n ** 36n });
const rate = fc.tuple(units, units).map(([over, under]) => new Fraction(over, under));

test.each([
  ['10.5', 'EUR', 1050n],
  ['10.500', 'EUR', 1050n],
  ['.5', 'KWD', 500n],
  ['080', 'JPY', 80n],
  ['10.505', 'EUR', undefined],
  ['-1', 'EUR', undefined],
  ['.', 'EUR', undefined],
  ['0x10', 'EUR', undefined],
])('"%s" in %s is %s minor units', (text, code, expected) => {
  expect(parseUnits(text, code)).toBe(expected);
});

test('no asset is listed twice', () => {
  expect(new Set(ASSETS.map(({ code }) => code)).size).toBe(ASSETS.length);
});

test('an amount survives being written and read', () => {
  fc.assert(
    fc.property(
      asset,
      units,
      (code, count) => parseUnits(formatUnits(count, code), code) === count,
    ),
    OPTIONS,
  );
});

test('numbers and rates are written without an exponent', () => {
  expect([1e-7, 1.5e21, 0.1].map(plainDecimal)).toEqual([
    '0.0000001',
    '1500000000000000000000',
    '0.1',
  ]);
  const rates = [
    new Fraction(2n, 3n),
    new Fraction(100n),
    new Fraction(1n, 8_000_000n),
    new Fraction(0n),
  ];
  expect(rates.map((value) => value.toDecimal(6))).toEqual(['0.666667', '100', '0.000000125', '0']);
});

test('what a purchase costs is the least that buys it', () => {
  const spread = fc.integer({ min: 0, max: 9999 });
  const property = fc.property(
    asset,
    asset,
    rate,
    spread,
    units,
    (from, to, mid, spreadBps, wanted) => {
      const quote = new Quote(from, to, mid, spreadBps);
      const cost = quote.unitsSpentOn(wanted);
      return quote.unitsBoughtFor(cost) >= wanted && quote.unitsBoughtFor(cost - 1n) < wanted;
    },
  );
  fc.assert(property, OPTIONS);
});

test('selling and buying back never gains', () => {
  const property = fc.property(asset, asset, rate, units, (from, to, mid, sold) => {
    const bought = new Quote(from, to, mid, 0).unitsBoughtFor(sold);
    return new Quote(to, from, new Fraction(1n).over(mid), 0).unitsBoughtFor(bought) <= sold;
  });
  fc.assert(property, OPTIONS);
});
