// Version 0.2 kept neither pages nor evidence. Reverting their migrations leaves a month as it would have stored it.
import { expect, test } from 'vitest';
import { migrateDown, migrateUp } from '../../dist/src/cli/schema.js';
import { maintenanceDataSource } from '../../dist/src/platform/database/data-source.js';
import { paymentReturn } from '../support/bank-messages.ts';
import { expectCleanAudit, useService } from '../support/fixture.ts';
import { paymentNow, tell } from '../support/payouts.ts';
import { ok, pay } from '../support/requests.ts';
import { act, company, statement } from '../support/statements.ts';
import { until } from '../support/wait.ts';

const it = useService({}, ['--role', 'api']);

test('a month from before the upgrade reads the same, counts nothing again, and keeps its matches', async () => {
  const { api } = it;
  const bank = await company(api, 1000);
  const { bankAccountId, account } = bank;
  const { payments } = await bank.send([pay('100'), pay('40'), pay('7')]);
  const [returned, matched, doubled] = payments;
  const rule = { bankAccountId, direction: 'debit', text: 'fee', account };
  ok(await api.post('/api/bank/rules', rule), 201);
  const days = [
    [
      { amount: -100, id: returned.endToEndId, ref: 'A' },
      { amount: -40, ref: 'B' },
      { amount: -3, text: 'Card fee' },
      { amount: -3, text: 'Card fee' },
      { amount: -7, id: doubled.endToEndId, ref: 'C' },
    ].map((entry) => ({ ...entry, on: 2 })),
    [
      { amount: 30, id: returned.endToEndId, ref: 'D', isReturn: true },
      { amount: -7, id: doubled.endToEndId, ref: 'E' },
    ].map((entry) => ({ ...entry, on: 3 })),
  ];
  await tell(api, paymentReturn(returned, '30.00', 'R1'));
  await tell(api, statement(bank, 2, 1000, days[0]));
  await tell(api, statement(bank, 3, 847, days[1]));
  ok(await act(api, await bank.line('B'), 'match', { paymentIds: [matched.paymentId] }));
  const month = async () => ({
    lines: await bank.lines(),
    payments: await Promise.all(payments.map((payment) => paymentNow(api, payment))),
    causes: await bank.causes(),
    available: await bank.available(),
  });
  const before = await month();
  expect(before.lines.filter(({ ruleText }) => ruleText === 'fee')).toHaveLength(2);
  expect(before.available).toBe(877);

  const source = await (await maintenanceDataSource(it.world)).initialize();
  while (await it.world.count("migrations WHERE name > '026'")) await migrateDown(source);
  await migrateUp(source, it.world.settings).finally(() => source.destroy());
  await until('it is ready again', async () => (await api.get('/ready')).status === 200);
  expect(await month()).toEqual(before);

  await tell(api, paymentReturn(returned, '30.00', 'R1'));
  await tell(api, statement(bank, 31, 1000, days.flat()));
  expect(await month()).toEqual(before);

  ok(await act(api, await bank.line('B'), 'reopen'));
  expect((await paymentNow(api, matched)).status).toBe('settled');
  expect(await bank.available()).toBe(877);
  await expectCleanAudit(it.world);
});
