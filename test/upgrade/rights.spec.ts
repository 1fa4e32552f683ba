import { expect, test } from 'vitest';
import { migrateDown, migrateUp } from '../../dist/src/cli/schema.js';
import { maintenanceDataSource } from '../../dist/src/platform/database/data-source.js';
import { useService } from '../support/fixture.ts';
import { resolve, tell } from '../support/payouts.ts';
import { staffOf } from '../support/people.ts';
import { createPlan, ok, pay } from '../support/requests.ts';
import { act, company, statement } from '../support/statements.ts';

const it = useService({ WEBHOOK_ALLOW_PRIVATE: 'true' }, ['--role', 'api']);

test('the migration finds payrolls, the makers of webhooks, and whose each change is, just as the service does', async () => {
  const { api } = it;
  const person = await staffOf(it.world, api.url, 'acme').hire('preparer', 'admin');
  const bank = await company(api, 100);
  const { payment } = await bank.send([pay('1')], { categoryPurpose: 'SALA' });
  await createPlan(person, [pay('2', 'EUR', { purpose: 'SALA' })]);
  ok(
    await api.post(
      `/api/plans/${await createPlan(api, [pay('3', 'EUR', { remittance: 'SALA' })])}/abort`,
    ),
  );
  ok(await resolve(api, payment, 'settled'));
  ok(
    await api.post('/api/bank/rules', {
      bankAccountId: bank.bankAccountId,
      account: bank.account,
      direction: 'debit',
      text: 'Fee',
    }),
    201,
  );
  await tell(
    api,
    statement(bank, 2, 100, [
      { amount: -5, text: 'Fee' },
      { amount: 6, ref: 'A' },
    ]),
  );
  ok(await act(api, await bank.line('A'), 'dismiss', { note: 'n' }));
  for (const who of [api, person]) ok(await who.post('/api/webhooks', { url: api.url }), 201);

  const stored = () =>
    Promise.all(
      [
        'SELECT * FROM payrolls ORDER BY 1',
        'SELECT id, account FROM plans ORDER BY 1',
        'SELECT id FROM webhooks WHERE person_id IS NOT NULL',
        'SELECT action, within FROM history WHERE within IS NOT NULL ORDER BY id',
      ].map((sql) => it.world.sql(sql)),
    );
  const before = await stored();
  expect(before.map(({ length }) => length)).toEqual([2, 3, 1, 9]);
  const source = await (await maintenanceDataSource(it.world)).initialize();
  while (await it.world.count("migrations WHERE name > '032'")) await migrateDown(source);
  await migrateUp(source, it.world.settings).finally(() => source.destroy());
  expect(await stored()).toEqual(before);
  await expect(it.world.sql('UPDATE history SET within = NULL')).rejects.toThrow(/history/);
});
