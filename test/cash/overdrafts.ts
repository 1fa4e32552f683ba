import { expect, test } from 'vitest';
import { openOffice } from '../support/office.ts';
import { tell } from '../support/payouts.ts';
import {
  deposit,
  execute,
  faults,
  listAll,
  ok,
  openAccount,
  pay,
  refused,
  setRates,
  transfer,
} from '../support/requests.ts';
import { march, statement } from '../support/statements.ts';
import { times } from '../support/wait.ts';
import { banked, day } from './support.ts';

export function overdrafts(it) {
  test('what the bank has done is booked below zero, and only our own choices are held to the overdraft', async () => {
    const { api } = it;
    const bank = await banked(api, 100);
    const { account } = bank;
    await bank.post(-1, [{ amount: -150, ref: 'A' }]);
    await bank.book('A');
    expect(await bank.available()).toBe(-50);
    refused(await execute(api, [pay('1')], { account }), 422, 'insufficient_funds');
    await deposit(api, account, 'EUR', '10');

    expect(ok(await api.patch(bank.path, { overdraft: '100' })).overdraft).toBe('100.00');
    refused(await execute(api, [pay('60.01')], { account }), 422, 'insufficient_funds');
    await bank.send([pay('59')]);
    const withdraw = (amount) =>
      api.post(`/api/accounts/${account}/withdrawals`, { asset: 'EUR', amount, reference: amount });
    refused(await withdraw('1.01'), 422, 'insufficient_funds');
    ok(await withdraw('1'), 201);

    expect(ok(await api.patch(bank.path, { clear: ['overdraft'] })).overdraft).toBeNull();
    ok(await bank.act('A', 'reopen'));
    expect(await bank.available()).toBe(50);
    refused(await withdraw('51'), 422, 'insufficient_funds');
  });

  test('collateral must be money that is held', async () => {
    const { api } = it;
    const bank = await banked(api, 100);
    await setRates(api, { USD: '1' });
    await deposit(api, 'treasury', 'USD', '1000');
    ok(await api.patch(bank.path, { overdraft: '1000' }));
    const borrow = (amount) =>
      execute(
        api,
        [{ type: 'borrow', asset: 'USD', amount: '10', collateral: { asset: 'EUR', amount } }],
        { account: bank.account },
      );
    refused(await borrow('101'), 422, 'insufficient_funds');
    ok(await borrow('100'));
  });

  test('racing plans share one overdraft', async () => {
    const bank = await banked(it.api);
    ok(await it.api.patch(bank.path, { overdraft: '100' }));
    const answers = await times(10, () => execute(it.api, [pay('30')], { account: bank.account }));
    expect(answers.filter(({ status }) => status === 200)).toHaveLength(3);
    expect(await bank.available()).toBe(-90);
  });

  test('it needs exactly one ledger account, for as long as it is set', async () => {
    const { api } = it;
    const [bank, other] = [await banked(api), await openAccount(api)];
    expect(faults(await api.patch(bank.path, { overdraft: '1.001' }))).toHaveProperty('overdraft');
    ok(await api.patch(bank.path, { overdraft: '100' }));
    for (const accounts of [[], [bank.account, other]])
      refused(await api.patch(bank.path, { accounts }), 422, 'overdraft_not_allowed');
    refused(
      await api.put('/api/bank/accounts/EUR', {
        name: 'Example GmbH',
        IBAN: bank.IBAN,
        BIC: 'INGDDEFF',
      }),
      422,
      'overdraft_not_allowed',
    );

    ok(await api.patch(bank.path, { accounts: [other] }));
    ok(
      await api.post('/api/accounts/' + other + '/withdrawals', {
        asset: 'EUR',
        amount: '100',
        reference: 'a',
      }),
      201,
    );
    refused(
      await execute(api, [transfer('1')], { account: bank.account }),
      422,
      'insufficient_funds',
    );
  });

  test('under controls, raising it, expecting a debit and reopening a period wait for a second person', async () => {
    const {
      api,
      seconded,
      company: { bankAccountId, account },
    } = await openOffice(it, 1);
    const path = `/api/bank-accounts/${bankAccountId}`;
    const raised = await api.patch(path, { overdraft: '100' });
    expect([raised.status, ok(await api.get(path)).overdraft]).toEqual([202, null]);
    expect((await seconded(raised)).overdraft).toBe('100.00');
    ok(await api.patch(path, { overdraft: '50' }));

    const item = { bankAccountId, account, date: day(1), reference: 'X' };
    ok(await api.post('/api/expected', { ...item, amount: '5' }), 201);
    const debit = await api.post('/api/expected', { ...item, amount: '-5' });
    expect([debit.status, (await listAll(api, '/api/expected')).length]).toEqual([202, 1]);
    expect((await seconded(debit)).amount).toBe('-5.00');

    await tell(api, statement(ok(await api.get(path)), 2, 0, []));
    ok(await api.post(`${path}/close`, { through: march(2) }));
    const reopen = (closedThrough) =>
      api.post(`${path}/reopen-period`, { through: null, closedThrough, note: 'A code' });
    refused(await reopen(march(1)), 409, 'changed_meanwhile');
    const reopened = await reopen(march(2));
    expect([reopened.status, ok(await api.get(path)).closedThrough]).toEqual([202, march(2)]);
    expect((await seconded(reopened)).closedThrough).toBeNull();
  });
}
