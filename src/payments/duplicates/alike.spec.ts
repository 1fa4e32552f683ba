import { expect, test } from 'vitest';
import { Texts, digitsOf } from './alike.js';

const alike = (a: string, b: string) => new Texts().areAlike(a, b);

test.each([
  ['RE-1001', 're 1001'],
  ['RE-1001', 'Rechnung RE1001'],
  ['RE-1001', 'Ihre Rechnung Nr. RE 10 01, vielen Dank'],
  ['RE-1001', 'RE Nummer 1001'],
  ['Facture n° 7 été', 'FACTURE N 7 ETE'],
  ['Straße 5', 'STRASSE 5'],
  ['RF18539007547034', 'RF18 5390 0754 7034'],
  ['ＲＥ１００１', 'RE1001'],
  ['Счёт 12', 'оплата счет 12'],
  ['2026/17', 'Invoice 2026-17'],
])('"%s" and "%s" are alike', (a, b) => {
  expect([alike(a, b), alike(b, a), digitsOf(a) === digitsOf(b)]).toEqual([true, true, true]);
});

test.each([
  ['RE-1001', 'RE-1002'],
  ['RE-100', 'RE-1001'],
  ['RE-1001', 'RE-1001 part 2'],
  ['RE-1001', 'GS-1001'],
  ['RE-1001', 'PRE-1001'],
  ['Rent January 2027', 'Rent February 2027'],
  ['1001 A', 'A 1001'],
  ['Счёт 12', 'Аванс 12'],
])('"%s" and "%s" are not', (a, b) => {
  expect([alike(a, b), alike(b, a)]).toEqual([false, false]);
});
