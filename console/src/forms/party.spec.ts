import { expect, test, vi } from 'vitest';
import { asTypedParty, partyFieldAt, readParty } from './party.tsx';

// The fields need a browser.
vi.mock('./fields', () => ({}));

const UK = { name: 'A Ltd', accountNumber: '31926819', sortCode: '601613', BIC: 'NWBKGB2L' };
const US = { name: 'A Inc', accountNumber: '4711', routingNumber: '021000021', BIC: 'CHASUS33' };

test.each([UK, US])('$name keeps its BIC, and a fault in it is shown beside it', (party) => {
  const typed = asTypedParty(party);
  expect([readParty(typed), partyFieldAt('BIC', typed)]).toEqual([party, 'BIC']);
});

test('a BIC does not stand in for a sort code that was left out', () => {
  const typed = { ...asTypedParty(UK), sortCode: '' };
  expect([readParty(typed).BIC, partyFieldAt('BIC', typed)]).toEqual(['', 'sortCode']);
});
