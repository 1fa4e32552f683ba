import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { withParts } from '../support/cluster.ts';
import { openCompany } from '../support/bank-accounts.ts';
import { useService } from '../support/fixture.ts';
import {
  availableIn,
  copiesOf,
  createPlan,
  metric,
  newKey,
  ok,
  openAccount,
  refused,
  transfer,
  uniquePlan,
} from '../support/requests.ts';
import { sleep, times, until } from '../support/wait.ts';

const it = useService({}, ['--role', 'api']);
const role = `service_${process.pid}`;
let open, closed, mend;

beforeAll(async () => {
  // A superuser cannot be denied anything.
  await it.world.sql(`CREATE ROLE ${role} LOGIN PASSWORD 'password';
    GRANT ALL ON ALL TABLES IN SCHEMA public TO ${role}; GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO ${role}`);
  const DATABASE_URL = withParts(it.world.databaseUrl, { username: role, password: 'password' });
  open = await it.instance({ DATABASE_URL });
  closed = await it.instance({ DATABASE_URL, IDEMPOTENCY_ON_STORE_ERROR: 'closed' });
});
afterEach(async () => {
  await mend?.();
  mend = undefined;
});

const change = (breakIt, mendIt) => async () => {
  await it.world.sql(breakIt);
  return () => it.world.sql(mendIt);
};
const FAILURES = {
  missing: change(
    'ALTER TABLE idempotency_keys RENAME TO away',
    'ALTER TABLE away RENAME TO idempotency_keys',
  ),
  denied: change(
    `REVOKE ALL ON idempotency_keys FROM ${role}`,
    `GRANT ALL ON idempotency_keys TO ${role}`,
  ),
  'refusing the insert': change(
    'ALTER TABLE idempotency_keys ADD CONSTRAINT never CHECK (false) NOT VALID',
    'ALTER TABLE idempotency_keys DROP CONSTRAINT never',
  ),
  locked: () => it.world.hold('LOCK TABLE idempotency_keys'),
  'locked against writes': () => it.world.hold('LOCK TABLE idempotency_keys IN SHARE MODE'),
};

describe.each(Object.keys(FAILURES))('with the key table %s', (failure) => {
  test('it fails open, writing once, unrecorded and visibly', async () => {
    const [body, key] = [uniquePlan(), newKey()];
    const bypassed = () => metric(open.api, 'idempotency_requests_total{outcome="bypassed"}');
    const before = await bypassed();
    mend = await FAILURES[failure]();
    const answer = await open.api.post('/api/plans', body, { key });
    mend = void (await mend());

    expect(answer.headers).toMatchObject({
      'idempotency-bypassed': 'true',
      location: `/api/plans/${ok(answer, 201).planId}`,
    });
    ok(await open.api.get(answer.headers.location));
    expect(await copiesOf(it.api, body)).toBe(1);
    expect(await it.world.count('idempotency_keys WHERE key = $1', [key])).toBe(0);
    expect(await bypassed()).toBe(before + 1);
    const warning = new RegExp(
      `"level":40.*${answer.headers['x-request-id']}.*idempotency store failed`,
    );
    await until('a warning', () => warning.test(open.server.stdout));
  });

  test('failing open never executes a plan or counts a deposit twice', async () => {
    const [account, key] = [await openAccount(it.api), newKey()];
    const planId = await createPlan(it.api, [transfer('10')], { account });
    const twice = (path, body?) =>
      Promise.all([1, 2].map(() => open.api.post(path, body, { key })));
    const outcomes = (answers) => answers.map(({ status, json }) => json.error ?? status).sort();
    mend = await FAILURES[failure]();

    const deposits = await twice(`/api/accounts/${account}/deposits`, {
      asset: 'EUR',
      amount: '100',
      reference: key,
    });
    expect(outcomes(deposits)).toEqual([201, 'duplicate_reference']);
    expect(outcomes(await twice(`/api/plans/${planId}/execute`))).toEqual([
      200,
      'plan_already_executed',
    ]);
    expect(await availableIn(it.api, account)).toBe('90.00');
  });

  test('one key makes one plan, whichever of its requests meets the broken table', async () => {
    const requests = [{}, { reference: newKey() }].flatMap((more) =>
      ['before', 'during'].map((firstSent) => {
        const [body, key] = [uniquePlan(more.reference && { reference: newKey() }), newKey()];
        return {
          firstSent,
          body,
          key,
          send: (sent = body) => open.api.post('/api/plans', sent, { key }),
        };
      }),
    );
    const answers = requests.map(() => []);
    const sendAll = (isSent, copies) =>
      Promise.all(
        requests.map(
          async (request, index) =>
            isSent(request) && answers[index].push(...(await times(copies, () => request.send()))),
        ),
      );
    const expectOthersRefused = () =>
      Promise.all(
        requests.flatMap(({ send, body }) =>
          [{ ...body, maxLTV: 0.1 }, { steps: [] }].map(async (other) =>
            refused(await send(other), 422, 'idempotency_key_reused'),
          ),
        ),
      );

    await sendAll(({ firstSent }) => firstSent === 'before', 1);
    mend = await FAILURES[failure]();
    await sendAll(() => true, 3);
    await expectOthersRefused();
    mend = void (await mend());
    await sendAll(() => true, 2);
    await expectOthersRefused();

    for (const [index, { body, key }] of requests.entries()) {
      const { planId } = ok(answers[index][0], 201);
      const location = `/api/plans/${planId}`;
      for (const answer of answers[index])
        expect([ok(answer, 201).planId, answer.headers.location]).toEqual([planId, location]);
      expect(answers[index].filter(({ replayed }) => !replayed)).toHaveLength(1);
      expect(await copiesOf(it.api, body)).toBe(1);
      expect(ok(await it.api.get(`/api/idempotency-keys/${key}`)).data).toMatchObject([
        { method: 'POST', path: '/api/plans', statusCode: 201, location },
      ]);
    }
  });

  test('closed, a keyed write is 503 and does nothing, and the key works afterwards', async () => {
    const [body, key] = [uniquePlan(), newKey()];
    mend = await FAILURES[failure]();
    const answer = await closed.api.post('/api/plans', body, { key });
    refused(answer, 503, 'idempotency_store_unavailable');
    expect(answer.headers['x-should-retry']).toBe('true');
    expect(answer.headers).not.toHaveProperty('location');
    expect(await copiesOf(it.api, body)).toBe(0);
    ok(await closed.api.post('/api/plans', uniquePlan()), 201);

    mend = void (await mend());
    expect(await closed.api.post('/api/plans', body, { key })).toMatchObject({
      status: 201,
      replayed: false,
    });
  });
});

test('a plan that was never recorded is replayed as it is now, until its key expires', async () => {
  const [body, key] = [uniquePlan(), newKey()];
  const send = () => open.api.post('/api/plans', body, { key });
  mend = await FAILURES.missing();
  const { planId } = ok(await send(), 201);
  ok(await it.api.post(`/api/plans/${planId}/abort`));
  const again = await send();
  expect(again).toMatchObject({ status: 201, replayed: true, json: { planId, status: 'aborted' } });
  expect(again.headers).not.toHaveProperty('idempotency-bypassed');

  await it.world.sql('UPDATE plans SET key_expires_at = now() WHERE id = $1', [planId]);
  const later = ok(await send(), 201).planId;
  expect(later).not.toBe(planId);
  expect(ok(await send(), 201).planId).toBe(later);
});

test('an expired record does not free the key of a later plan that has no record', async () => {
  const [body, key] = [uniquePlan(), newKey()];
  const { planId } = ok(await open.api.post('/api/plans', uniquePlan(), { key }), 201);
  await it.world.sql('UPDATE idempotency_keys SET expires_at = now() WHERE key = $1', [key]);
  await it.world.sql('UPDATE plans SET key_expires_at = now() WHERE id = $1', [planId]);
  mend = await FAILURES.missing();
  ok(await open.api.post('/api/plans', body, { key }), 201);
  mend = void (await mend());
  expect((await open.api.post('/api/plans', body, { key })).replayed).toBe(true);
  expect(await copiesOf(it.api, body)).toBe(1);
});

test('a write whose repeat would make a second thing does not fail open', async () => {
  const { bankAccountId, account } = await openCompany(it.api);
  const writes = [
    ['post', '/api/webhooks', { url: 'https://hooks.invalid/a' }, 'webhooks'],
    [
      'post',
      '/api/bank/rules',
      { bankAccountId, account, direction: 'debit', text: 'fee' },
      'bank_rules',
    ],
    ['put', '/api/rates', { base: 'EUR', rates: { USD: '1.25' } }, 'rate_tables'],
  ];
  mend = await FAILURES.missing();
  for (const [method, path, body, table] of writes) {
    refused(
      await open.api[method](path, body, { key: newKey() }),
      503,
      'idempotency_store_unavailable',
    );
    expect(await it.world.count(table)).toBe(0);
    expect((await open.api[method](path, body)).status).toBeLessThan(300);
  }
});

test('a table that can still be read still replays', async () => {
  const [body, key] = [uniquePlan(), newKey()];
  ok(await it.api.post('/api/plans', body, { key }), 201);
  mend = await FAILURES['locked against writes']();
  expect((await open.api.post('/api/plans', body, { key })).replayed).toBe(true);
});

test('looking a key up is 503, not an empty list, while the table is missing', async () => {
  mend = await FAILURES.missing();
  refused(
    await open.api.get(`/api/idempotency-keys/${newKey()}`),
    503,
    'idempotency_store_unavailable',
  );
});

test('a locked table does not take the pool with it', async () => {
  const { api } = await it.instance({ DATABASE_POOL_SIZE: '2' });
  mend = await FAILURES.locked();
  const answers = await times(60, () => api.post('/api/plans', uniquePlan(), { key: newKey() }));
  expect(answers.map(({ status }) => status)).toEqual(Array(60).fill(201));
});

test('nor do the lookups that follow a retry', async () => {
  const { api } = await it.instance({ DATABASE_POOL_SIZE: '2' });
  const [body, key] = [uniquePlan(), newKey()];
  const create = () => api.post('/api/plans', uniquePlan(), { key: newKey() });
  await times(40, create);
  ok(await api.post('/api/plans', body, { key }), 201);
  expect((await api.post('/api/plans', body, { key })).replayed).toBe(true);
  mend = await FAILURES.locked();
  const answers = await times(30, (index) => sleep(2 * index).then(create));
  expect(answers.map(({ status }) => status)).toEqual(Array(30).fill(201));
});

test.each([
  'disk_full',
  'out_of_memory',
  'too_many_connections',
  'read_only_sql_transaction',
  'io_error',
  'query_canceled',
])('%s is 503 and does not fail open, so one key makes one plan', async (condition) => {
  const [body, key] = [uniquePlan(), newKey()];
  mend = await change(
    `CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE ${condition}; END $$;
     CREATE TRIGGER fail BEFORE INSERT ON idempotency_keys FOR EACH ROW EXECUTE FUNCTION fail()`,
    'DROP FUNCTION fail CASCADE',
  )();
  refused(await open.api.post('/api/plans', body, { key }), 503, 'unavailable');
  mend = void (await mend());
  ok(await open.api.post('/api/plans', body, { key }), 201);
  expect(await copiesOf(it.api, body)).toBe(1);
});

test('a slow purge of an expired key does not fail open', async () => {
  const [body, key] = [uniquePlan(), newKey()];
  ok(await open.api.post('/api/plans', uniquePlan(), { key }), 201);
  await it.world.sql('UPDATE idempotency_keys SET expires_at = now() WHERE key = $1', [key]);
  const endPurge = await it.world.hold('DELETE FROM idempotency_keys WHERE key = $1', [key]);
  const answer = open.api.post('/api/plans', body, { key });
  const pastTheLimit = `pg_stat_activity WHERE datname = current_database()
    AND wait_event_type = 'Lock' AND query_start < now() - interval '1200 ms'`;
  await until(
    'it has waited longer than for a broken table',
    () => it.world.count(pastTheLimit),
    5,
  );
  await endPurge();
  expect((await answer).headers).not.toHaveProperty('idempotency-bypassed');
  expect((await open.api.post('/api/plans', body, { key })).replayed).toBe(true);
  expect(await copiesOf(it.api, body)).toBe(1);
});
