import { composeIBAN } from 'ibantools';
import { connect } from '../support/connections.ts';
import { deposit, ok, setRates } from '../support/requests.ts';
import { startGatewayDoor, startSftpDoor } from './bank-doors.ts';
import { BookKeepingBank, asAmount } from './book-keeping-bank.ts';
import { randomStream } from '../support/random.ts';

export const TENANT = 'chaos';
export const ACCOUNTS = Array.from({ length: 16 }, (_, index) => `account-${index}`);
export const OPENING_CENTS = 10_000_000_000;

/** Four companies of four accounts, each with a bank of its own. The last is behind the gateway. */
export function startBanks(world, seed) {
  const doors = [startSftpDoor, startSftpDoor, startSftpDoor, startGatewayDoor];
  return Promise.all(
    doors.map(async (startDoor, index) => {
      const IBAN = composeIBAN({ countryCode: 'DE', bban: `00000000000000010${index}` });
      const bank = new BookKeepingBank(IBAN, randomStream(seed, `bank ${index}`));
      const door = await startDoor(bank, randomStream(seed, `door ${index}`));
      world.onClose(door.close);
      const accounts = ACCOUNTS.filter((_, number) => number % doors.length === index);
      return { name: `company-${index}`, accounts, bank, door };
    }),
  );
}

/** Only euros are kept at the banks, and only payments move them. Swaps and transfers use other money. */
export async function openBooks(world, api, companies) {
  await setRates(api, { GBP: '1', USD: '2' });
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
