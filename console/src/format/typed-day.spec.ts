import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asTypedDay, dayIn } from './typed-day';

test.each([
  ['2027-03-04', 'en-US'],
  [' 4/3/2027 ', 'en-GB'],
  ['3/4/2027', 'en-US'],
  ['04.03.2027', 'en-US'],
  ['4. 3. 2027', 'cs-CZ'],
  ['04032027', 'de-DE'],
  ['03042027', 'en-US'],
  ['20270304', 'en-GB'],
  ['2027/03/04', 'ja-JP'],
  ['4 Mar 2027', 'en-GB'],
  ['March 4th, 2027', 'en-US'],
  ['4. März 2027', 'de-DE'],
])('%j typed in %s is the fourth of March', (typed, locale) => {
  expect(dayIn(typed, locale)).toBe('2027-03-04');
});

test.each([
  '31/02/2027',
  '29.02.2027',
  '12/31/2027',
  '4/3/27',
  '4/3/202',
  '4/3',
  '4/3/2027/1',
  '4/3/20277',
  '0403202',
  '4 Ma 2027',
  '4 Mar',
  'tomorrow',
])('%j is no day', (typed) => {
  expect(dayIn(typed, 'en-GB')).toBeUndefined();
});

test('a day that is shown can be typed back', () => {
  const date = fc.date({ min: new Date('1990'), max: new Date('2100'), noInvalidDate: true });
  const locale = fc.constantFrom(
    'en-GB',
    'en-US',
    'de-DE',
    'nl-NL',
    'ja-JP',
    'hu-HU',
    'ko-KR',
    'ar-EG',
    'th-TH',
    'bg-BG',
  );
  const property = fc.property(date, locale, (instant, reader) => {
    const day = instant.toISOString().slice(0, 10);
    expect(dayIn(asTypedDay(day, reader), reader)).toBe(day);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
