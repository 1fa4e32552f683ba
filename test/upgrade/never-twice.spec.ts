import { expect, onTestFinished, test } from 'vitest';
import { migrateDown, migrateUp } from '../../dist/src/cli/schema.js';
import { maintenanceDataSource } from '../../dist/src/platform/database/data-source.js';
import { payTo, randomIban } from '../support/bank-accounts.ts';
import { client } from '../support/client.ts';
import { newWorld } from '../support/fixture.ts';
import { openBankAccounts } from '../support/payouts.ts';
import { staffOf } from '../support/people.ts';
import { deposit, execute, newKey, ok, refused, uniquePlan } from '../support/requests.ts';

const TEXTS = [
  { remittance: 'Rechnung Nr. １００１/é' },
  { creditorReference: 'RF18539007547034' },
  { remittance: 'Rent' },
  {},
];

test('payments and keys from before the upgrade guard against a repeat, and it begins no hold', async () => {
  const world = await newWorld();
  onTestFinished(() => world.close());
  const { url, port, kill } = await world.serve({}, ['--role', 'api']);
  const api = client(url, await world.apiKey('acme'));
  await openBankAccounts(api, 'EUR');
  await deposit(api, 'main', 'EUR', '100');
  const IBAN = randomIban();
  const steps = TEXTS.map((text) => payTo('1', { IBAN }, text));
  const { payments } = ok(await execute(api, steps, { reference: 'run 7' }));
  const numbered = ['GB29NWBK60161331926819', randomIban()].map((number) =>
    payTo('1', { IBAN: undefined, accountNumber: number.toLowerCase(), BIC: 'COBADEFF' }, TEXTS[0]),
  );
  const { planId } = ok(await execute(api, numbered));
  const creates = [api, await staffOf(world, url, 'acme').hire('preparer')].map((via) => {
    const [body, key] = [uniquePlan(), newKey()];
    return async () => ok(await via.post('/api/plans', body, { key }), 201).planId;
  });
  const createAll = () => Promise.all(creates.map((create) => create()));
  const planIds = await createAll();
  const storedKeys = () => world.sql('SELECT * FROM duplicate_keys ORDER BY key');
  const keys = await storedKeys();
  await kill();

  const source = await (await maintenanceDataSource(world)).initialize();
  world.onClose(() => source.destroy());
  while (await world.count("migrations WHERE name > '021'")) await migrateDown(source);
  // That version took such a number for another account than the IBAN.
  await world.sql(
    'UPDATE payment_lookups SET account_key = gen_random_uuid() WHERE payment_id IN (SELECT id FROM payments WHERE plan_id = $1)',
    [planId],
  );
  await migrateUp(source, world.settings);
  await world.serve({ PORT: port }, ['--role', 'api']);

  expect(await storedKeys()).toEqual(keys);
  expect(refused(await execute(api, steps), 409, 'duplicate_payment').duplicates).toEqual(
    payments.slice(0, 2).map(({ step, paymentId }) => ({ step, paymentId })),
  );
  await world.sql('ALTER TABLE idempotency_keys RENAME TO away');
  expect(await createAll()).toEqual(planIds);
  await world.sql(
    'ALTER TABLE away RENAME TO idempotency_keys; UPDATE plans SET key_digest = NULL',
  );
  expect(await createAll()).toEqual(planIds);
});

test('what knows of holds is not reverted during one, nor while a file is held', async () => {
  const world = await newWorld();
  onTestFinished(() => world.close());
  const { url, kill } = await world.serve({}, ['--role', 'api']);
  const api = client(url, await world.apiKey('acme'));
  await openBankAccounts(api, 'EUR');
  await deposit(api, 'main', 'EUR', '100');
  ok(await execute(api, [payTo('1', { IBAN: randomIban() })]));
  await kill();

  const source = await (await maintenanceDataSource(world)).initialize();
  world.onClose(() => source.destroy());
  for (const command of [['hold'], ['resume', '--confirm']]) {
    expect((await world.cli(...command)).code).toBe(0);
    while (await world.count("migrations WHERE name > '026'")) await migrateDown(source);
    await expect(migrateDown(source)).rejects.toThrow('on hold or has held files');
    await migrateUp(source, world.settings);
  }
});
