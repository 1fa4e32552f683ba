import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { client } from './support/client.ts';
import { useService } from './support/fixture.ts';
import {
  createPlan,
  deposit,
  execute,
  ok,
  openAccount,
  refused,
  transfer,
} from './support/requests.ts';
import { until } from './support/wait.ts';

const it = useService();
const id = randomUUID();

test('a key goes in either header, and is checked before the body is read', async () => {
  const anonymous = client(it.server.url);
  ok(
    await anonymous.get('/api/plans', undefined, {
      headers: { authorization: `bearer ${it.api.apiKey}` },
    }),
  );
  refused(await anonymous.post('/api/plans', '{broken'), 401, 'unauthorized');
  refused(await client(it.server.url, `${it.api.apiKey}x`).get('/api/plans'), 401, 'unauthorized');
});

test("another tenant's object, like a malformed id, is 404", async () => {
  const [planId, stranger] = [await createPlan(it.api, [transfer('1')]), await it.tenant()];
  for (const given of [planId, 'not-an-id', '%00', '%E0%A4', 'x'.repeat(2000)]) {
    for (const suffix of ['', '/status', '/status/stream'])
      refused(await stranger.get(`/api/plans/${given}${suffix}`), 404, 'not_found');
    for (const action of ['execute', 'simulate', 'abort']) {
      refused(
        await stranger.post(`/api/plans/${given}/${action}`, undefined, { key: id }),
        404,
        'not_found',
      );
    }
  }
  refused(await stranger.get(`/api/accounts/${await openAccount(it.api)}`), 404, 'not_found');
});

test('the CLI makes, lists and revokes keys, which are stored only as hashes', async () => {
  const { stdout: key } = await it.world.cli(
    'keys',
    'create',
    '--tenant',
    'Globex',
    '--scopes',
    'Read, plans',
  );
  expect(key).toMatch(/^cc_[0-9a-f]{64}$/);
  expect(JSON.stringify(await it.world.sql('SELECT * FROM api_keys'))).not.toContain(
    key.slice(3, 20),
  );
  const api = client(it.server.url, key);
  expect(ok(await api.get('/api/accounts')).data).toHaveLength(2);

  const listed = await it.world.cli('keys', 'list', '--tenant', 'globex');
  const [header, line] = listed.stdout.split('\n');
  expect(header).toBe('ID\tTENANT\tKEY\tSCOPES\tCREATED\tSTATE\tOWNER');
  const [keyId, ...shown] = line.split('\t');
  expect(shown).toEqual([
    'globex',
    `...${key.slice(-4)}`,
    'read,plans',
    expect.any(String),
    'active',
  ]);
  expect((await it.world.cli('keys', 'revoke', keyId)).code).toBe(0);
  await until(
    'the key stops working',
    async () => (await api.get('/api/accounts')).status === 401,
    5,
  );
});

test('four-eyes and the LTV limit apply from the next execution', async () => {
  const [maker, checker] = [await it.tenant('bank'), await it.tenant('bank')];
  for (const account of ['main', 'treasury']) await deposit(maker, account, 'EUR', '1000');
  const loan = [
    { type: 'borrow', asset: 'EUR', amount: '80', collateral: { asset: 'EUR', amount: '100' } },
  ];
  refused(await execute(maker, loan), 422, 'ltv_exceeded');

  const { stdout } = await it.world.cli(
    'tenants',
    'set',
    'bank',
    '--four-eyes',
    'on',
    '--max-ltv',
    '0.8',
  );
  expect(stdout).toBe('bank: four-eyes on, max LTV 0.8');
  const path = `/api/plans/${await createPlan(maker, loan)}`;
  refused(await maker.post(`${path}/execute`), 403, 'four_eyes_required');
  ok(await maker.post(`${path}/simulate`));
  ok(await checker.post(`${path}/execute`));
});
