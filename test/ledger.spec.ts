import { expect, test } from 'vitest';
import { expectCleanAudit, useService } from './support/fixture.ts';
import {
  availableIn,
  balances,
  deposit,
  execute,
  faults,
  listAll,
  ok,
  openAccount,
  refused,
  transfer,
} from './support/requests.ts';
import { sleep, times } from './support/wait.ts';

const it = useService();
const withdraw = (account, amount, reference) =>
  it.api.post(`/api/accounts/${account}/withdrawals`, { asset: 'EUR', amount, reference });
const CSV = { headers: { accept: 'text/csv' } };

test('a tenant starts with main and treasury, and a name is taken once', async () => {
  const api = await it.tenant();
  expect(ok(await api.post('/api/accounts', { name: 'payroll' }), 201)).toMatchObject({
    name: 'payroll',
    balances: {},
  });
  refused(await api.post('/api/accounts', { name: 'payroll' }), 409, 'account_exists');
  for (const name of ['system:exchange', 'Payroll', '-a', 'x'.repeat(65), 7]) {
    expect(faults(await api.post('/api/accounts', { name }))).toHaveProperty('name');
  }
  expect((await listAll(api, '/api/accounts', 1)).map(({ name }) => name)).toEqual([
    'payroll',
    'treasury',
    'main',
  ]);
  for (const name of ['system:exchange', 'nobody'])
    refused(await api.get(`/api/accounts/${name}`), 404, 'not_found');
  refused(
    await api.post('/api/accounts/nobody/deposits', { asset: 'EUR', amount: 1, reference: 'r' }),
    404,
    'not_found',
  );
});

test('assets have their ISO 4217 decimals', async () => {
  const { data, nextCursor } = ok(await it.api.get('/api/assets'));
  const decimals = Object.fromEntries(data.map((asset) => [asset.code, asset.decimals]));
  expect(decimals).toMatchObject({
    EUR: 2,
    JPY: 0,
    KWD: 3,
    HUF: 2,
    IDR: 2,
    IQD: 3,
    XCG: 2,
    CLF: 4,
    USDC: 6,
    BTC: 8,
    ETH: 18,
  });
  expect([decimals.XAU, decimals.XXX, nextCursor]).toEqual([undefined, undefined, null]);
});

test('the largest amounts add up exactly', async () => {
  const largest = `${'9'.repeat(18)}.${'9'.repeat(18)}`;
  const account = await openAccount(it.api, { ETH: largest });
  await deposit(it.api, account, 'eth', largest);
  expect(await availableIn(it.api, account, 'ETH')).toBe(`1${'9'.repeat(18)}.${'9'.repeat(17)}8`);
});

test('a reference counts once across deposits, withdrawals and accounts', async () => {
  const accounts = [await openAccount(it.api), await openAccount(it.api)];
  const body = { asset: 'EUR', amount: '10', reference: 'wire-1' };
  const answers = await times(10, (i) =>
    it.api.post(`/api/accounts/${accounts[i % 2]}/deposits`, body),
  );
  const [{ account }, ...others] = answers
    .filter(({ status }) => status === 201)
    .map(({ json }) => json);
  expect(others).toEqual([]);
  refused(await withdraw(account, '1', 'wire-1'), 409, 'duplicate_reference');
  refused(await withdraw(account, '10.01', 'wire-2'), 422, 'insufficient_funds');
  ok(await withdraw(account, '10', 'wire-2'), 201);
  refused(await withdraw(account, '10', 'wire-2'), 409, 'duplicate_reference');
  expect(await availableIn(it.api, account)).toBe('0.00');
});

test('a statement shows running balances, and balances can be read as of a time', async () => {
  const account = await openAccount(it.api);
  const first = await deposit(it.api, account, 'EUR', '100');
  await sleep(5);
  const yen = await deposit(it.api, account, 'JPY', '500');
  await sleep(5);
  const { planId, startedAt } = ok(
    await execute(it.api, [transfer('10'), transfer('5')], { account }),
  );

  const lines = async (query = '') =>
    (await listAll(it.api, `/api/accounts/${account}/entries${query}`, 1)).map((entry) => [
      entry.amount,
      entry.balanceAfter,
      entry.planId,
    ]);
  const all = [
    ['-5.00', '85.00', planId],
    ['-10.00', '90.00', planId],
    ['500', '500', null],
    ['100.00', '100.00', null],
  ];
  expect(await lines()).toEqual(all);
  expect(await lines('?asset=jpy')).toEqual([all[2]]);
  expect(await lines(`?from=${yen.createdAt}&to=${startedAt}`)).toEqual([all[2]]);

  const asOf = (time) => balances(it.api, `${account}?asOf=${time}`);
  expect(await asOf('2001-01-01')).toEqual({});
  expect(await asOf(first.createdAt)).toEqual({
    EUR: { available: '100.00', inFlight: '0.00', pledged: '0.00', owed: '0.00' },
  });
  expect(await asOf(startedAt.replace('Z', '+00:00'))).toEqual(await balances(it.api, account));
  expect(faults(await it.api.get(`/api/accounts/${account}?asOf=2026-01-01T10:00`)).asOf).toMatch(
    /zone/,
  );
  expect(faults(await it.api.get(`/api/accounts/${account}/entries?cursor=1`)).cursor).toMatch(
    /nextCursor/,
  );
});

test('a read that has no past refuses asOf', async () => {
  for (const path of ['/api/trial-balance', '/api/rates']) {
    expect(faults(await it.api.get(`${path}?asOf=2020-01-01`))).toHaveProperty('asOf');
  }
});

test('CSV has every entry, and keeps text as text', async () => {
  const account = await openAccount(it.api);
  const csv = async () =>
    (await it.api.get(`/api/accounts/${account}/entries?limit=1`, undefined, CSV)).text;
  expect(await csv()).toBe(
    'entryId,createdAt,kind,asset,amount,balanceAfter,planId,reference,bookingId,paymentId,counterparty,bookedOn\r\n',
  );
  await deposit(it.api, account, 'EUR', '5000', '=SUM(A1),"x"\ny');
  for (let batch = 0; batch < 3; batch++)
    ok(await execute(it.api, Array(1000).fill(transfer('1')), { account }));
  const rows = (await csv()).trimEnd().split('\r\n');
  expect(rows).toHaveLength(3002);
  expect(rows[1]).toMatch(/,transfer,EUR,-1\.00,2000\.00,/);
  expect(rows.at(-1)).toMatch(
    /,deposit,EUR,5000\.00,5000\.00,,"'=SUM\(A1\),""x""\ny",[-0-9a-f]{36},,,$/,
  );
});

test('the database itself refuses overspending and any change to an entry', async () => {
  await openAccount(it.api, { EUR: '1' });
  await expect(it.world.sql('UPDATE balances SET in_flight = -1')).rejects.toThrow(
    /balances_not_negative/,
  );
  const overspend = `INSERT INTO entries (tenant_id, created_at, booking_id, account, bucket, asset, amount, balance_after, overdraft, kind)
    SELECT tenant_id, now(), booking_id, account, 'available', asset, -2, -2, 1, 'pay' FROM entries LIMIT 1`;
  await expect(it.world.sql(overspend)).rejects.toThrow(/entries_never_overdraw/);
  for (const change of [
    'UPDATE entries SET amount = 1',
    'DELETE FROM entries',
    'TRUNCATE entries',
  ]) {
    await expect(it.world.sql(change)).rejects.toThrow(/append-only/);
  }
});

test('audit passes on true books, and names what differs in false ones', async () => {
  await expectCleanAudit(it.world);
  const account = await openAccount(it.api, { EUR: '10' });
  await it.world.sql('UPDATE balances SET available = 1001, owed = 5 WHERE account = $1', [
    account,
  ]);
  await it.world.sql(
    `
    INSERT INTO entries (tenant_id, account, bucket, asset, amount, balance_after, kind, booking_id, created_at)
    SELECT tenant_id, account, 'pledged', asset, 7, 8, 'transfer', gen_random_uuid(), now() FROM balances WHERE account = $1`,
    [account],
  );
  await it.world.sql('UPDATE fundings SET amount = 1 WHERE account = $1', [account]);
  const { code, stdout } = await it.world.cli('audit');
  expect(code).toBe(1);
  expect(stdout).toContain(
    `tenant acme, "${account} available": expected EUR 10.00, found EUR 10.01`,
  );
  expect(stdout.match(/^FAILED/gm)).toHaveLength(7);
  const { debits, credits } = ok(await it.api.get('/api/trial-balance')).assets.EUR;
  expect(debits).not.toBe(credits);
});
