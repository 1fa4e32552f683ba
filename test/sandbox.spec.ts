import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runCli, runToEnd } from './support/processes.ts';
import {
  balances,
  createPlan,
  execute,
  listAll,
  newKey,
  ok,
  pay,
  refused,
  statusOf,
  swap,
} from './support/requests.ts';
import { createSandbox } from './support/sandbox.ts';
import { until } from './support/wait.ts';

// One sandbox lives through all the tests, in their order, since making one takes seconds.
const { DATA_DIR, lockFile, lockLine, start, remove } = createSandbox();
const payTo = (IBAN, amount) => pay(amount, 'EUR', { beneficiary: { name: 'Example', IBAN } });
let server, api, samples;

beforeAll(async () => {
  // Closed to other users where root can do without them, as a home folder is.
  const canMapUser = (await runToEnd('unshare', ['--user', '--map-user=65534', 'true'])).code === 0;
  mkdirSync(DATA_DIR, { recursive: true, mode: canMapUser ? 0o700 : 0o755 });
  ({ server, api } = await start({ RATE_MAX_AGE_SECONDS: '1' }));
  samples = await listAll(api, '/api/payments');
});
afterAll(remove);

test('it starts funded and private, and prints a request that works', async () => {
  for (const account of ['main', 'treasury']) {
    expect(Object.keys(await balances(api, account))).toEqual(['EUR', 'GBP', 'JPY', 'USD']);
  }
  expect(samples).toHaveLength(13);
  expect(statSync(join(DATA_DIR, 'api-key')).mode & 0o777).toBe(0o600);
  const intruder = new pg.Client({
    host: '127.0.0.1',
    port: lockLine(3),
    user: 'currencicombo',
    password: 'guess',
  });
  await expect(intruder.connect().finally(() => intruder.end())).rejects.toThrow(
    /password authentication failed/,
  );

  const [request] = await until('the welcome', () => server.stdout.match(/^curl[^]+?\n\n/m));
  expect((await runToEnd('sh', ['-c', request])).stdout).toMatch(/^HTTP\/1.1 201/);
  expect(server.stdout).not.toContain(api.apiKey);
});

describe.concurrent('while it runs', () => {
  test('a command joins its database, and leaves that running', async () => {
    expect((await runCli({ DATA_DIR }, 'keys', 'list')).stdout).toContain('sandbox');
    ok(await api.get('/ready'));
  });

  test('the simulated bank settles, rejects, returns later or stays silent, by IBAN', async () => {
    const steps = [
      pay('1'),
      payTo('DE79000000000000000002', '2'),
      payTo('DE52000000000000000003', '4'),
      payTo('DE25000000000000000004', '8'),
    ];
    const { planId } = ok(await execute(api, steps));
    const hasStatuses = (expected) => async () =>
      (await statusOf(api, planId)).payments.map(({ status }) => status).join() === expected;
    await until('the answer', hasStatuses('settled,rejected,settled,submitted'));
    await until('the return', hasStatuses('settled,rejected,returned,submitted'));
    expect((await balances(api, 'main')).EUR).toMatchObject({
      available: '99991.00',
      inFlight: '8.00',
    });

    const [{ bankAccountId }] = (await statusOf(api, planId)).payments;
    const report = () => api.get(`/api/bank-accounts/${bankAccountId}/reconciliation`);
    await until('the statement', async () => (await report()).status === 200);
    const { data } = ok(await api.get(`/api/bank/lines?bankAccountId=${bankAccountId}&open=true`));
    expect(data.map(({ text, open }) => [text, open])).toEqual([
      ['Invoice 1001', '250.00'],
      ['Transaction fee', '-2.00'],
    ]);
    for (const { lineId } of data)
      ok(await api.post(`/api/bank/lines/${lineId}/book`, { account: 'main' }));
    expect(ok(await report())).toMatchObject({ bankBalance: '1100247.00', reconciled: true });
  });
});

// The sample rates are older than the limit by now, as the bank took longer than that.
test("sample rates say so and never go stale, while the user's own do", async () => {
  const swapped = () =>
    execute(api, [swap('EUR', 'USD', { amount: '1' })], { account: 'treasury' });
  const { source, asOf } = ok(await api.get('/api/rates'));
  expect([source, Date.now() - Date.parse(asOf) > 1000]).toEqual(['sample', true]);
  ok(await swapped());
  const own = { base: 'EUR', rates: { USD: '1.15' }, asOf: new Date(Date.now() - 2000) };
  ok(await api.put('/api/rates', own));
  refused(await swapped(), 422, 'rate_stale');
});

test('Node warns of no leak', () => {
  expect(server.stderr).not.toContain('MaxListenersExceededWarning');
});

test('it stops its database, as does a command that had to start it', async () => {
  expect(await server.kill('SIGINT')).toBe(0);
  expect(existsSync(lockFile)).toBe(false);
  expect((await runCli({ DATA_DIR }, 'audit')).code).toBe(0);
  expect(existsSync(lockFile)).toBe(false);
});

test('it survives kill -9 of the database and of the service, and is seeded once', async () => {
  // As if the first start had been killed just before it had finished with the sample group.
  writeFileSync(join(DATA_DIR, 'samples-unfinished'), samples.at(-1).executionDate);
  ({ server, api } = await start());
  expect(server.stdout).not.toContain('left unfinished');
  const payments = await listAll(api, '/api/payments');
  expect(payments.slice(4)).toEqual(samples);
  const path = `/api/plans/${await createPlan(api, [swap('EUR', 'USD', { amount: '100' })])}/execute`;
  const key = newKey();
  const { text } = await api.post(path, undefined, { key });

  for (const killsDatabase of [true, false]) {
    await server.kill('SIGKILL');
    if (killsDatabase) process.kill(lockLine(0), 'SIGKILL');
    ({ server, api } = await start());
    expect(await api.post(path, undefined, { key })).toMatchObject({ replayed: true, text });
    expect(await listAll(api, '/api/payments')).toEqual(payments);
    expect(await balances(api, 'main')).toMatchObject({
      EUR: { available: '100139.00' },
      USD: { available: '100115.00' },
    });
  }
  // This one found the database running, as a killed process had left it.
  expect(await server.kill('SIGTERM')).toBe(0);
  expect(existsSync(lockFile)).toBe(false);
});
