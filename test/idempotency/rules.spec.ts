import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { client } from '../support/client.ts';
import { useService } from '../support/fixture.ts';
import {
  XML,
  availableIn,
  copiesOf,
  createPlan,
  deposit,
  faults,
  newKey,
  ok,
  openAccount,
  plan,
  refused,
  transfer,
  uniquePlan,
} from '../support/requests.ts';
import { sleep, until } from '../support/wait.ts';

const it = useService();
const create = (body, key, api = it.api) => api.post('/api/plans', body, { key });
const recordsOf = (key) => it.world.sql('SELECT * FROM idempotency_keys WHERE key = $1', [key]);

async function fundedPlan(holdings = { EUR: '100' }) {
  const account = await openAccount(it.api, holdings);
  const planId = await createPlan(it.api, [transfer('10')], { account });
  return { account, planId, path: `/api/plans/${planId}/execute` };
}

test('no header passes through and records nothing', async () => {
  const [body, before] = [uniquePlan(), await it.world.count('idempotency_keys')];
  const answers = [await create(body), await create(body)];
  expect(answers.map(({ status, replayed }) => [status, replayed])).toEqual([
    [201, false],
    [201, false],
  ]);
  expect(await copiesOf(it.api, body)).toBe(2);
  expect(await it.world.count('idempotency_keys')).toBe(before);
});

test('a malformed key is 400, and the limits themselves are allowed', async () => {
  const body = uniquePlan();
  for (const key of ['1234567', 'x'.repeat(256), 'has a space', 'slash/slash', 'schlüssel-1']) {
    refused(await create(body, key), 400, 'idempotency_key_invalid');
  }
  expect(await copiesOf(it.api, body)).toBe(0);
  for (const key of ['a_b-c:d.', 'x'.repeat(255)]) ok(await create(body, key), 201);
});

test('a 201 is replayed', async () => {
  const [body, key] = [uniquePlan(), newKey()];
  const [first, second] = [await create(body, key), await create(body, key)];
  expect([first.status, first.replayed, second.status, second.replayed]).toEqual([
    201,
    false,
    201,
    true,
  ]);
  expect(second.json).toEqual(first.json);
  expect(await copiesOf(it.api, body)).toBe(1);
});

test('every write route is covered, PUT included', async () => {
  const { planId } = await fundedPlan();
  const draftId = await createPlan(it.api, [transfer('1')]);
  const funding = (reference) => ({ asset: 'EUR', amount: '5', reference });
  for (const [method, path, body] of [
    ['post', '/api/accounts', { name: 'replayed' }],
    ['post', '/api/accounts/replayed/deposits', funding('in')],
    ['post', '/api/accounts/replayed/withdrawals', funding('out')],
    ['put', '/api/rates', { base: 'EUR', rates: { USD: '1.1' } }],
    ['post', `/api/plans/${planId}/execute`],
    ['post', `/api/plans/${draftId}/abort`],
  ]) {
    const key = newKey();
    const [first, second] = [
      await it.api[method](path, body, { key }),
      await it.api[method](path, body, { key }),
    ];
    expect([first.status < 300, second.replayed, second.text], path).toEqual([
      true,
      true,
      first.text,
    ]);
  }
});

test('a different body is 422, even an invalid one', async () => {
  const [other, key] = [uniquePlan(), newKey()];
  ok(await create(uniquePlan(), key), 201);
  refused(await create(other, key), 422, 'idempotency_key_reused');
  refused(await create(plan([]), key), 422, 'idempotency_key_reused');
  expect(await copiesOf(it.api, other)).toBe(0);
});

test('a non-2xx is not recorded, and can be retried with the same or a corrected body', async () => {
  const key = newKey();
  faults(await create(plan([]), key));
  const { account, path } = await fundedPlan({ EUR: '1' });
  refused(await it.api.post(path, undefined, { key }), 422, 'insufficient_funds');
  expect(await recordsOf(key)).toEqual([]);

  expect((await create(uniquePlan(), key)).status).toBe(201);
  await deposit(it.api, account, 'EUR', '9');
  expect(await it.api.post(path, undefined, { key })).toMatchObject({
    status: 200,
    replayed: false,
  });
});

test('the same key on another path is separate', async () => {
  const key = newKey();
  ok(await create(uniquePlan(), key), 201);
  for (const { account, path } of [await fundedPlan(), await fundedPlan()]) {
    expect(await it.api.post(path, undefined, { key })).toMatchObject({
      status: 200,
      replayed: false,
    });
    expect(await availableIn(it.api, account)).toBe('90.00');
  }
});

test('a record lasts 24 hours', async () => {
  const key = newKey();
  ok(await create(uniquePlan(), key), 201);
  const [{ created_at, expires_at }] = await recordsOf(key);
  expect(Math.round((expires_at - created_at) / 60_000)).toBe(24 * 60);
});

describe('whose key it is', () => {
  test('keys belong to a tenant', async () => {
    const [body, key] = [uniquePlan(), newKey()];
    const [ours, theirs] = [await create(body, key), await create(body, key, await it.tenant())];
    expect(theirs.replayed).toBe(false);
    expect(ok(theirs, 201).planId).not.toBe(ours.json.planId);
    expect((await create(body, key, await it.tenant('acme'))).text).toBe(ours.text);
  });

  test('authentication and scopes come before any replay', async () => {
    const [body, key] = [uniquePlan(), newKey()];
    for (let sent = 0; sent < 3; sent++) ok(await create(body, key), 201);
    refused(await create(body, key, client(it.server.url)), 401, 'unauthorized');
    refused(await create(body, key, await it.tenant('acme', ['read'])), 403, 'forbidden');
  });
});

describe('what counts as the same request', () => {
  test('the hash is SHA-256 of the RFC 8785 form, so order and white space do not matter', async () => {
    const key = newKey();
    const canonical = '{"amount":1.5,"asset":"EUR","reference":"ü"}';
    const respelled = '\uFEFF{\r\n "reference": "\\u00fc", "asset": "EUR",\r\n "amount": 15e-1 }';
    ok(await it.api.post('/api/accounts/main/deposits', respelled, { key }), 201);
    expect((await it.api.post('/api/accounts/main/deposits', canonical, { key })).replayed).toBe(
      true,
    );
    expect((await recordsOf(key))[0].request_hash).toBe(
      createHash('sha256').update(canonical).digest('hex'),
    );
  });

  test('other types are hashed as bytes', async () => {
    const file =
      '<Envelope><Cube><Cube time="2020-01-02"><Cube currency="USD" rate="1.1"/></Cube></Cube></Envelope>';
    const options = { ...XML, key: newKey() };
    ok(await it.api.put('/api/rates', file, options));
    expect((await it.api.put('/api/rates', file, options)).replayed).toBe(true);
    refused(await it.api.put('/api/rates', `${file}\n`, options), 422, 'idempotency_key_reused');
  });

  test('no body equals {}', async () => {
    const [{ path }, key] = [await fundedPlan(), newKey()];
    ok(await it.api.post(path, undefined, { key }));
    expect((await it.api.post(path, {}, { key })).replayed).toBe(true);
    expect((await it.api.post(path, '', { key })).replayed).toBe(true);
    expect((await it.api.post(path, 'null', { key })).replayed).toBe(true);
    const asForm = { 'content-type': 'application/x-www-form-urlencoded' };
    expect((await it.api.post(path, '', { key, headers: asForm })).replayed).toBe(true);
  });

  test('another spelling of a URL is the same path', async () => {
    const [{ planId, path }, key] = [await fundedPlan(), newKey()];
    ok(await it.api.post(path, undefined, { key }));
    for (const spelling of [
      `${path}/`,
      `${path}?retry=1`,
      `/api//plans/${planId.toUpperCase()}/execute`,
      `/api/plans/${planId.replaceAll('-', '%2D')}/execute`,
    ]) {
      expect((await it.api.post(spelling, undefined, { key })).replayed, spelling).toBe(true);
    }
    expect((await recordsOf(key)).map((record) => record.path)).toEqual([path]);
  });
});

test('a replay has the same bytes, Content-Type and Location, on another instance too', async () => {
  const metadata = JSON.parse('{"zz":"é\\u2028\\"","10":"😀","9":"\\\\","__proto__":"x","a":" "}');
  const [body, key] = [uniquePlan({ metadata, maxLTV: 1e-7 }), newKey()];
  const { api, server } = await it.instance();
  const first = await create(body, key);
  expect(first.headers.location).toBe(`/api/plans/${ok(first, 201).planId}`);
  for (const again of [
    await create(body, key),
    await create(body, key, api),
    await create(body, key, api),
  ]) {
    expect([again.replayed, again.text]).toEqual([true, first.text]);
    for (const name of ['content-type', 'location'])
      expect(again.headers[name]).toBe(first.headers[name]);
    expect(again.headers['x-request-id']).not.toBe(first.headers['x-request-id']);
  }
  await server.kill();
});

test('the quoted form is the same key; an empty or repeated header is invalid', async () => {
  const [body, key] = [uniquePlan(), newKey()];
  ok(await create(body, `"${key}"`), 201);
  expect((await create(body, key)).replayed).toBe(true);
  for (const header of [
    '',
    '""',
    '"1234567"',
    `"${key}`,
    `""${key}""`,
    [key, key],
    [`"${key}"`, `"${key}"`],
  ]) {
    refused(await create(body, header), 400, 'idempotency_key_invalid');
  }
});

describe('expiry', () => {
  test('an expired key is a new key before it is purged, even one that was replayed', async () => {
    const { api, server } = await it.instance({ IDEMPOTENCY_TTL_SECONDS: '2' });
    const [first, second, key] = [uniquePlan(), uniquePlan(), newKey()];
    for (let sent = 0; sent < 3; sent++) ok(await create(first, key, api), 201);
    await sleep(2100);
    expect(ok(await api.get(`/api/idempotency-keys/${key}`)).data).toEqual([]);
    expect(await create(second, key, api)).toMatchObject({ status: 201, replayed: false });
    expect(await recordsOf(key)).toMatchObject([{ response_body: { creator: second.creator } }]);
    await server.kill();
  });

  test('a scheduled job purges in batches, and keeps live records', async () => {
    const key = newKey();
    ok(await create(uniquePlan(), key), 201);
    await it.world.sql(`
      INSERT INTO idempotency_keys (tenant_id, method, path, key, request_hash, status_code, response_body, expires_at)
      SELECT gen_random_uuid(), 'POST', '/old', n, '', 200, '{}', now() FROM generate_series(1, 2500) n`);
    // A worker queues the purge when it starts, and every minute after that.
    await it.instance({}, ['--role', 'worker']);
    await until(
      'the purge',
      async () => (await it.world.count("idempotency_keys WHERE path = '/old'")) === 0,
    );
    expect(await recordsOf(key)).toHaveLength(1);
  });
});

test("a key's live records can be listed, without bodies, by their tenant alone", async () => {
  const key = newKey().padEnd(255, ':');
  const created = await create(uniquePlan(), key);
  const { path } = await fundedPlan();
  ok(await it.api.post(path, undefined, { key }));
  const times = { createdAt: expect.any(String), expiresAt: expect.any(String) };
  const lookUp = `/api/idempotency-keys/${encodeURIComponent(key)}`;
  expect(ok(await it.api.get(lookUp)).data).toEqual([
    { method: 'POST', path, statusCode: 200, location: null, ...times },
    {
      method: 'POST',
      path: '/api/plans',
      statusCode: 201,
      location: created.headers.location,
      ...times,
    },
  ]);
  expect(ok(await (await it.tenant()).get(lookUp)).data).toEqual([]);
});

test('simulate and reads ignore the key', async () => {
  const [{ planId }, key] = [await fundedPlan(), newKey()];
  for (const header of [key, key, 'bad']) {
    const answer = await it.api.post(`/api/plans/${planId}/simulate`, undefined, { key: header });
    expect(answer).toMatchObject({ status: 200, replayed: false });
    ok(await it.api.get(`/api/plans/${planId}`, undefined, { key: header }));
  }
  expect(await recordsOf(key)).toEqual([]);
});
