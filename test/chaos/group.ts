import { composeIBAN } from 'ibantools';
import { connect } from '../support/connections.ts';
import { staffOf } from '../support/people.ts';
import { deposit, ok, setRates } from '../support/requests.ts';
import { startGatewayDoor, startSftpDoor } from './bank-doors.ts';
import { BookKeepingBank, asAmount } from './book-keeping-bank.ts';
import { randomStream } from '../support/random.ts';
import { TELLINGS } from './tellings.ts';

export const TENANT = 'chaos';
export const ACCOUNTS = Array.from({ length: 16 }, (_, index) => `account-${index}`);
export const OPENING_CENTS = 10_000_000_000;

/** A plan that pays more than this needs an approval. */
export const LIMIT_CENTS = 50_000;
export const ORIGIN = 'http://127.0.0.1:1';

// The first has one account, so that the others' payments to it book themselves.
const BANKS = [
  [startSftpDoor, TELLINGS.camt, ACCOUNTS.slice(0, 1)],
  [startSftpDoor, TELLINGS.mt940, ACCOUNTS.slice(1, 6)],
  [startSftpDoor, TELLINGS.restated, ACCOUNTS.slice(6, 11)],
  [startGatewayDoor, TELLINGS.camt, ACCOUNTS.slice(11)],
];

/** Four companies, each with a bank of its own. */
export function startBanks(world, seed) {
  const banks = new Map();
  return Promise.all(
    BANKS.map(async ([startDoor, telling, accounts], index) => {
      const IBAN = composeIBAN({ countryCode: 'DE', bban: `00000000000000010${index}` });
      const bank = new BookKeepingBank(
        IBAN,
        randomStream(seed, `bank ${index}`),
        telling,
        (other) => banks.get(other),
      );
      banks.set(IBAN, bank);
      const door = await startDoor(bank, randomStream(seed, `door ${index}`));
      world.onClose(door.close);
      return { name: `company-${index}`, accounts, bank, door };
    }),
  );
}

/** Only the franc moves, and by enough to end an approval. */
export const ratesAfter = (changes) => ({ GBP: '1', USD: '2', CHF: changes % 2 ? '1.03' : '1' });

/** Gives the headers of two approvers' sessions. */
export async function setPolicy(world, url) {
  const staff = staffOf(world, url, TENANT);
  const approvers = [await staff.hire('approver'), await staff.hire('approver')];
  const limit = asAmount(LIMIT_CENTS);
  await staff.policy({ approvals: 1, over: { EUR: limit, CHF: limit, GBP: limit, USD: limit } });
  return approvers.map(({ cookie }) => ({ 'x-api-key': '', cookie, origin: ORIGIN }));
}

/** Only euros are kept at the banks, and only payments move them. Swaps and transfers use other money. */
export async function openBooks(world, api, companies) {
  await setRates(api, ratesAfter(0));
  for (const company of companies) {
    const { name, accounts, bank, door } = company;
    for (const account of accounts) {
      ok(await api.post('/api/accounts', { name: account }), 201);
      await deposit(api, account, 'GBP', asAmount(OPENING_CENTS));
      await deposit(api, account, 'EUR', asAmount(OPENING_CENTS), `capital-${account}`);
      bank.book(OPENING_CENTS, { text: `capital-${account}` });
    }
    const details = { asset: 'EUR', name, IBAN: bank.IBAN, accounts };
    company.bankAccountId = ok(await api.post('/api/bank-accounts', details), 201).bankAccountId;
    if (!door.server) continue;
    const settings = { ...door.server.settings, pollSeconds: 3 };
    await connect(world, TENANT, name, settings, [company.bankAccountId]);
  }
}
