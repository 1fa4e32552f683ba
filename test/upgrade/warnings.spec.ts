import { expect, test } from 'vitest';
import { migrateDown, migrateUp } from '../../dist/src/cli/schema.js';
import { maintenanceDataSource } from '../../dist/src/platform/database/data-source.js';
import { openCompany, payTo, randomIban, releaseFileOf } from '../support/bank-accounts.ts';
import { paymentReturn, statusReport } from '../support/bank-messages.ts';
import { useService } from '../support/fixture.ts';
import { resolve, tell } from '../support/payouts.ts';
import { staffOf } from '../support/people.ts';
import { client } from '../support/client.ts';
import { createPlan, ok, swap } from '../support/requests.ts';
import { until } from '../support/wait.ts';

const it = useService({}, ['--role', 'api']);

test('the migration keys payments, refunds and drafts just as the service does', async () => {
  const api = client(it.api.url, await it.world.apiKey('upgraded'));
  const accountant = await staffOf(it.world, api.url, 'upgraded').hire('accountant');
  const { run, account } = await openCompany(api);
  const address = { town: 'Leeds', country: 'GB' };
  const steps = [
    payTo(
      '1.5',
      { name: 'Müller & Söhne GmbH & Co. KG', IBAN: randomIban() },
      { remittance: 'RE-1' },
    ),
    payTo(
      '2',
      { name: 'StahlAG', IBAN: 'GB29NWBK60161331926819' },
      { creditorReference: 'RF18539007547034' },
    ),
    payTo(
      '3',
      { name: '++', accountNumber: '12-ab.3', BIC: 'NWBKGB2LXXX', address },
      { reference: 'AP-1' },
    ),
    payTo('4', { name: 'A. G.', accountNumber: '31926819', sortCode: '200000', address }),
    payTo('5', { IBAN: randomIban() }),
  ];
  const [rejected, returned, resolved, cancelled] = (await run(steps)).payments;
  ok(await api.post(`/api/payments/${cancelled.paymentId}/cancel`));
  for (const payment of [rejected, resolved]) await releaseFileOf(api, payment);
  await tell(accountant, statusReport([[rejected, 'RJCT', 'AC04']]));
  await tell(api, paymentReturn(returned, '1.00', 'R1'));
  ok(await resolve(accountant, resolved, 'rejected'));
  const linked = [swap('JPY', 'EUR', { amount: '700' }), swap('USD', 'EUR', { buyAmount: '8' })];
  await createPlan(
    api,
    [...linked, ...[0, 1].map((step) => payTo({ step }, { IBAN: randomIban() })), ...steps],
    { account },
  );

  const stored = () =>
    Promise.all(
      [
        'SELECT * FROM payment_lookups ORDER BY payment_id',
        'SELECT * FROM draft_steps ORDER BY key',
        "SELECT payment_id, key, actor, at > now() - interval '1 hour' AS is_recent FROM refunds ORDER BY 1",
      ].map((sql) => it.world.sql(sql)),
    );
  const before = await stored();
  expect(before.map(({ length }) => length)).toEqual([5, 8, 3]);
  const source = await (await maintenanceDataSource(it.world)).initialize();
  while (await it.world.count("migrations WHERE name > '029'")) await migrateDown(source);
  await migrateUp(source, it.world.settings).finally(() => source.destroy());
  await until('it is ready again', async () => (await api.get('/ready')).status === 200);
  expect(await stored()).toEqual(before);
});
