import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatAmount, negated, sum, totalsByAsset } from './amounts.ts';
import { readAmount, readRate } from './typed-amount.ts';

test.each([
  ['999999999999999999.99', 'en-GB', '999,999,999,999,999,999.99'],
  ['1234.50', 'de-DE', '1.234,50'],
  ['1500000', 'en-US', '1,500,000'],
  ['18.600', 'en-US', '18.600'],
  ['12345678.90', 'en-IN', '1,23,45,678.90'],
  ['1.000000000000000001', 'en-US', '1.000000000000000001'],
])('%s is shown in %s as %s', (amount, locale, shown) => {
  expect(formatAmount(amount, locale)).toBe(shown);
});

test('sums are exact, and keep the decimals', () => {
  expect(sum(['0.10', '0.20'])).toBe('0.30');
  expect(sum(['900719925474099.91', '0.02'])).toBe('900719925474099.93');
  expect(sum(['0.05', negated('0.10')])).toBe('-0.05');
  expect(sum(['-80', '80'])).toBe('0');
  const amounts = ['JPY 80', 'EUR 1.50', 'JPY 20'].map((text) => text.split(' '));
  expect(totalsByAsset(amounts.map(([asset, amount]) => ({ asset, amount })))).toEqual([
    { asset: 'EUR', amount: '1.50' },
    { asset: 'JPY', amount: '100' },
  ]);
});

test.each([
  ['1,234.56', 'de-DE', '1234.56'],
  ['1.234,56', 'en-GB', '1234.56'],
  [' 1\u202f234,5 ', 'fr-FR', '1234.5'],
  ["1'234.56", 'de-CH', '1234.56'],
  ['1\u202f234,500', 'fr-FR', '1234.500'],
  ["1'234,500", 'de-CH', '1234.500'],
  ['1 234 567,890', 'en-GB', '1234567.890'],
  ['1,2340', 'de-DE', '1.2340'],
  ['1234.567', 'en-GB', '1234.567'],
  ['1,234,567', 'en-GB', '1234567'],
  ['10,5', 'en-GB', '10.5'],
  ['0.125', 'de-DE', '0.125'],
  ['.5', 'en-GB', '0.5'],
])('%j typed in %s is %s', (typed, locale, amount) => {
  expect(readAmount(typed, 'amount', locale)).toBe(amount);
});

test.each([
  ['1,000', 'en-GB', 'could mean two things: write 1000 or 1.00'],
  ['12.500', 'en-GB', 'could mean two things: write 12500 or 12.50'],
  ['1,234', 'de-DE', 'could mean two things: write 1234 or 1,2340'],
  ['1.000', 'de-DE', 'could mean two things: write 1000 or 1,00'],
  ['1,2,3', 'en-GB', 'must be a number such as 1250.50'],
  ['12 34', 'de-DE', 'must be a number such as 1250,50'],
  ['1,234 500', 'en-GB', 'must be a number'],
  ['1.234 500', 'de-DE', 'must be a number'],
  ['-5', 'en-GB', 'must be a number'],
  ['1e3', 'en-GB', 'must be a number'],
])('%j typed in %s is refused', (typed, locale, message) => {
  expect(() => readAmount(typed, 'amount', locale)).toThrow(message);
});

test("a rate may have three decimals after the reader's own mark", () => {
  expect([readRate('1.085', 'rate', 'en-GB'), readRate('1,085', 'rate', 'de-DE')]).toEqual([
    '1.085',
    '1.085',
  ]);
  expect(readRate('1 523,456', 'rate', 'fr-FR')).toBe('1523.456');
  expect(() => readRate('1.085', 'rate', 'de-DE')).toThrow('could mean two things');
});

test('an amount that is shown can be typed back', () => {
  const minorUnits = fc.bigInt({ min: 1n, max: 10n ** 20n - 1n });
  const locale = fc.constantFrom('en-GB', 'en-IN', 'de-DE', 'de-CH', 'fr-FR', 'nl-NL', 'pl-PL');
  const property = fc.property(
    minorUnits,
    fc.constantFrom(2, 3),
    locale,
    (units, places, reader) => {
      const one = 10n ** BigInt(places);
      // 12.500 has two readings, and is asked about.
      fc.pre(places === 2 || units / one >= 1000n);
      const amount = `${units / one}.${String(units % one).padStart(places, '0')}`;
      expect(readAmount(formatAmount(amount, reader), 'amount', reader)).toBe(amount);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
