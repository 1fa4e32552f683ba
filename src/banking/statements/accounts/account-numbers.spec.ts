import { expect, test } from 'vitest';
import { namedAccount } from '../../formats/named-account.js';
import { fittingAccounts } from './account-numbers.js';

const GERMAN = { IBAN: 'DE95870520000123456789' };
const BRITISH = { IBAN: 'GB29NWBK60161331926819' };
const SORTED = { accountNumber: '31926819', sortCode: '601613' };
const BY_BIC = { accountNumber: '31926819', BIC: 'NWBKGB2L' };

// What the statement says, the bank account, and whether the two fit.
test.each([
  ['de95 8705 2000 0123 4567 89', {}, GERMAN, true],
  ['870520000123456789', {}, GERMAN, true],
  ['0123456789', {}, GERMAN, true],
  ['123456789', {}, GERMAN, true],
  ['87052000/123456789', {}, GERMAN, true],
  ['87052000 123456789', {}, GERMAN, true],
  ['37040044/123456789', {}, GERMAN, false],
  ['123456789', { code: '37040044' }, GERMAN, false],
  ['123456789', { bic: 'NWBKGB2L' }, GERMAN, false],
  ['23456789', {}, GERMAN, false],
  ['DE44370400440123456789', {}, GERMAN, false],
  ['60-16-13 31926819', {}, BRITISH, true],
  ['NWBK60161331926819', {}, BRITISH, true],
  ['31926819', { bic: 'BARCGB22' }, BRITISH, false],
  ['31926819', { bic: 'BARCGB22', code: '601613' }, BRITISH, true],
  [BRITISH.IBAN, {}, SORTED, true],
  ['0031926819', {}, SORTED, true],
  ['60161331926819', {}, SORTED, true],
  ['20000031926819', {}, SORTED, false],
  ['GB94BARC20000031926819', {}, SORTED, false],
  [BRITISH.IBAN, {}, BY_BIC, true],
  ['60161331926819', {}, BY_BIC, true],
  ['NWBKGB2L/31926819', {}, BY_BIC, true],
  ['9931926819', {}, BY_BIC, false],
  ['DE73500105170031926819', {}, BY_BIC, false],
  ['417164300', {}, { IBAN: 'NL91ABNA0417164300' }, true],
  ['0200051332', {}, { IBAN: 'ES9121000418450200051332' }, true],
  ['021000021/4400112233', {}, { accountNumber: '4400112233', routingNumber: '021000021' }, true],
  ['0', {}, { accountNumber: '000', BIC: 'NWBKGB2L' }, false],
  ['', {}, GERMAN, false],
])('%s %o and %o: %s', (number, bank, holder, fits) => {
  expect(fittingAccounts(namedAccount(number, bank), [{ holder }])).toHaveLength(Number(fits));
});
