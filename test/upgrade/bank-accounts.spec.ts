import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { migrateUp } from '../../dist/src/cli/schema.js';
import { maintenanceDataSource } from '../../dist/src/platform/database/data-source.js';
import { releaseFileOf } from '../support/bank-accounts.ts';
import { textsIn } from '../support/bank-messages.ts';
import { client } from '../support/client.ts';
import { newWorld } from '../support/fixture.ts';
import { OWN_ACCOUNT } from '../support/payouts.ts';
import { IBAN, createPlan, listAll, ok, pay } from '../support/requests.ts';

const { sql, apiKey, unfinished } = JSON.parse(
  gunzipSync(readFileSync(new URL('0.1.0.json.gz', import.meta.url))).toString(),
);

test('released payments are tied to the bank account that their file names, though it was replaced', async () => {
  const world = await newWorld('template0');
  onTestFinished(() => world.close());
  await world.sql(`${sql}; RESET ALL`);
  const replacement = { name: 'New', accountNumber: '00123', BIC: 'CHASUS33' };
  await world.sql('UPDATE bank_accounts SET holder = $1', [replacement]);
  const source = await (await maintenanceDataSource(world)).initialize();
  world.onClose(() => source.destroy());
  await migrateUp(source, world.settings);
  const api = client((await world.serve({}, ['--role', 'api'])).url, apiKey);

  const bankAccounts = await listAll(api, '/api/bank-accounts');
  const former = bankAccounts.find(({ isDefault }) => !isDefault);
  expect([bankAccounts.length, former]).toMatchObject([2, OWN_ACCOUNT]);
  expect(ok(await api.get('/api/bank/accounts')).data).toMatchObject([replacement]);
  expect(await listAll(api, '/api/payments?q=example+gmbh')).toMatchObject(
    Array(6).fill({ bankAccountId: former.bankAccountId, scheme: 'sepa', beneficiary: { IBAN } }),
  );
  expect(
    (await listAll(api, '/api/bank/files')).map(({ count, totals }) => [count, totals]),
  ).toEqual([
    [1, { EUR: '60.00' }],
    [0, {}],
    [4, { EUR: '100.00' }],
  ]);

  const planId = await createPlan(api, [pay('301')], {
    account: (await listAll(api, '/api/payments'))[0].account,
  });
  const { warnings } = ok(await api.post(`/api/plans/${planId}/simulate`));
  expect(warnings.map(({ code }) => code)).toEqual([
    'unusual_amount',
    'address_missing',
    'address_missing',
  ]);
  const xml = await releaseFileOf(api, unfinished.queued);
  expect([textsIn(xml, 'IBAN'), textsIn(xml, 'UETR')]).toEqual([[OWN_ACCOUNT.IBAN, IBAN], []]);
});
