import { beforeAll, describe, expect, test } from 'vitest';
import { expectCleanAudit, useService } from '../support/fixture.ts';
import { SHORT_LEASES } from '../support/leases.ts';
import { startDatabaseProxy } from '../support/database-proxy.ts';
import {
  availableIn,
  copiesOf,
  createPlan,
  newKey,
  ok,
  openAccount,
  refused,
  transfer,
  uniquePlan,
} from '../support/requests.ts';
import { sleep, times, until } from '../support/wait.ts';

const it = useService({ DATABASE_POOL_SIZE: '2', IDEMPOTENCY_WAIT_MS: '20000' }, ['--role', 'api']);
let other;
beforeAll(async () => (other = await it.instance()));

/** An execute that has claimed its key and is waiting for its account, until `release`. */
async function executeInProgress(api, funds = '100') {
  const [account, key] = [await openAccount(it.api, { EUR: funds }), newKey()];
  const path = `/api/plans/${await createPlan(it.api, [transfer('10')], { account })}/execute`;
  const send = (via, options = {}) => via.post(path, undefined, { key, ...options });
  const release = await it.world.hold('SELECT FROM accounts WHERE name = $1 FOR UPDATE', [account]);
  const hangUp = new AbortController();
  const first = send(api, { signal: hangUp.signal }).catch((error) => error);
  await it.world.untilBlocked();
  return { account, key, send, release, first, hangUp };
}

const retryUntilAnswered = (send) =>
  until('an answer', async () => {
    const answer = await send();
    return answer.headers['x-should-retry'] !== 'true' && answer;
  });

describe('the record and the writes commit together', () => {
  test('in one transaction', async () => {
    const key = newKey();
    const { planId } = ok(await it.api.post('/api/plans', uniquePlan(), { key }), 201);
    const pair = 'plans p, idempotency_keys k WHERE p.id = $1 AND k.key = $2 AND p.xmin = k.xmin';
    expect(await it.world.count(pair, [planId, key])).toBe(1);
  });

  test('kill -9 in the middle leaves neither, and no key stuck', async () => {
    const doomed = await it.instance();
    const { account, send, release } = await executeInProgress(doomed.api);
    await doomed.server.kill();
    await release();
    expect(await send(it.api)).toMatchObject({ status: 200, replayed: false });
    expect(await availableIn(it.api, account)).toBe('90.00');
  });

  test('a client that hangs up leaves both', async () => {
    const { account, send, release, first, hangUp } = await executeInProgress(it.api);
    hangUp.abort();
    await first;
    await release();
    expect(await send(other.api)).toMatchObject({ status: 200, replayed: true });
    expect(await availableIn(it.api, account)).toBe('90.00');
  });

  test('a commit whose outcome is unknown is 503, and is not run again', async () => {
    const proxy = await startDatabaseProxy(it.world.databaseUrl);
    it.world.onClose(proxy.close);
    const { api, server } = await it.instance({ DATABASE_URL: proxy.url });
    for (const key of [newKey(), undefined]) {
      const body = uniquePlan();
      proxy.loseCommitAfter = body.creator;
      const answer = await api.post('/api/plans', body, { key });
      refused(answer, 503, 'unavailable');
      expect(answer.headers).toMatchObject({ 'x-should-retry': 'true', 'retry-after': '1' });
      expect(answer.headers).not.toHaveProperty('location');
      expect(answer.headers).not.toHaveProperty('idempotency-bypassed');
      if (key)
        expect(await api.post('/api/plans', body, { key })).toMatchObject({
          status: 201,
          replayed: true,
        });
      expect(await copiesOf(it.api, body)).toBe(1);
    }
    await server.kill();
  });

  test('a refused commit is not blamed on the key table', async () => {
    await it.world.sql(`
      CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
      CREATE CONSTRAINT TRIGGER refuse AFTER INSERT ON plans INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION refuse()`);
    const answer = await it.api.post('/api/plans', uniquePlan(), { key: newKey() });
    await it.world.sql('DROP FUNCTION refuse CASCADE');
    refused(answer, 503, 'unavailable');
    expect(answer.headers).not.toHaveProperty('idempotency-bypassed');
  });

  test('a deadlock is retried, and does not fail open', async () => {
    await it.world.sql(`
      CREATE SEQUENCE inserts;
      CREATE FUNCTION deadlock_twice() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF nextval('inserts') <= 2 THEN RAISE deadlock_detected; END IF; RETURN NEW; END $$;
      CREATE TRIGGER deadlock BEFORE INSERT ON idempotency_keys FOR EACH ROW EXECUTE FUNCTION deadlock_twice()`);
    const [body, key] = [uniquePlan(), newKey()];
    const answer = await it.api.post('/api/plans', body, { key });
    await it.world.sql('DROP FUNCTION deadlock_twice CASCADE');
    expect(answer.headers).not.toHaveProperty('idempotency-bypassed');
    expect((await it.api.post('/api/plans', body, { key })).text).toBe(answer.text);
    expect(await copiesOf(it.api, body)).toBe(1);
  });
});

describe('a duplicate of a request in progress', () => {
  test('50 at once, over two instances with two connections each, make one plan', async () => {
    for (let round = 0; round < 8; round++) {
      const [body, key] = [uniquePlan(), newKey()];
      const answers = await times(50, (i) =>
        (i % 2 ? it : other).api.post('/api/plans', body, { key }),
      );
      expect(new Set(answers.map(({ status, text }) => `${status} ${text}`)).size).toBe(1);
      expect(answers.filter(({ replayed }) => !replayed)).toHaveLength(1);
      expect(await copiesOf(it.api, body)).toBe(1);
    }
  });

  test('of two bodies racing for one key, one wins and the other is 422', async () => {
    const [bodies, key] = [[uniquePlan(), uniquePlan()], newKey()];
    const answers = await times(20, (i) =>
      (i < 10 ? it : other).api.post('/api/plans', bodies[i % 2], { key }),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([
      ...Array(10).fill(201),
      ...Array(10).fill(422),
    ]);
    expect((await copiesOf(it.api, bodies[0])) + (await copiesOf(it.api, bodies[1]))).toBe(1);
  });

  test('waits without a connection, then gets the replay', async () => {
    const { account, send, release, first } = await executeInProgress(it.api);
    const duplicates = times(20, () => send(other.api));
    await sleep(200);
    ok(await other.api.post('/api/plans', uniquePlan(), { key: newKey() }), 201);
    await release();
    const { text } = await first;
    for (const duplicate of await duplicates)
      expect(duplicate).toMatchObject({ replayed: true, text });
    expect(await availableIn(it.api, account)).toBe('90.00');
  });

  test('runs itself if the first fails', async () => {
    const { account, send, release, first } = await executeInProgress(it.api);
    const duplicate = send(other.api);
    await it.world.sql(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
      WHERE datname = current_database() AND wait_event_type = 'Lock'`);
    refused(await first, 503, 'unavailable');
    await release();
    expect(await duplicate).toMatchObject({ status: 200, replayed: false });
    expect(await availableIn(it.api, account)).toBe('90.00');
  });

  test('is a retryable 409 past the wait, while replays never refuse each other', async () => {
    const { api, server } = await it.instance({
      IDEMPOTENCY_WAIT_MS: '0',
      DATABASE_POOL_SIZE: '10',
    });
    const { send, release, first } = await executeInProgress(it.api);
    const duplicate = await send(api);
    refused(duplicate, 409, 'idempotency_key_in_use');
    expect(duplicate.headers).toMatchObject({ 'x-should-retry': 'true', 'retry-after': '1' });
    await release();
    ok(await first);
    for (const replay of await times(50, () => send(api))) expect(replay.replayed).toBe(true);
    await server.kill();
  });

  test('takes over from a frozen instance, which commits nothing when it wakes', async () => {
    const frozen = await it.instance(SHORT_LEASES);
    const { account, send, release, first } = await executeInProgress(frozen.api);
    frozen.server.child.kill('SIGSTOP');
    await release();
    expect(await retryUntilAnswered(() => send(it.api))).toMatchObject({
      status: 200,
      replayed: false,
    });
    frozen.server.child.kill('SIGCONT');
    refused(await first, 503, 'unavailable');
    expect((await retryUntilAnswered(() => send(frozen.api))).replayed).toBe(true);
    expect(await availableIn(it.api, account)).toBe('90.00');
  });

  test('never fails open, even when the table cannot be read while it waits', async () => {
    const { api } = await it.instance({ IDEMPOTENCY_WAIT_MS: '0' });
    const { send, release, first } = await executeInProgress(it.api);
    // Queues behind the request in progress, and blocks every reader that comes after it.
    const tableLock = it.world.hold('LOCK TABLE idempotency_keys');
    await it.world.untilBlocked(2);
    refused(await send(api), 409, 'idempotency_key_in_use');
    await release();
    ok(await first);
    await (
      await tableLock
    )();
  });
});

test('in a burst of retries, new keys and taken references, each request gets its own answer', async () => {
  const earlier = await times(20, async () => {
    const [body, key] = [uniquePlan({ reference: newKey() }), newKey()];
    return { body, key, first: await other.api.post('/api/plans', body, { key }) };
  });
  const send = (body, key) => it.api.post('/api/plans', body, { key });
  await Promise.all(
    earlier.map(async ({ body, key, first }) => {
      const fresh = uniquePlan({ reference: newKey() });
      const [retry, created, reused, taken] = await Promise.all([
        send(body, key),
        send(fresh, newKey()),
        send(fresh, key),
        send(body, newKey()),
      ]);
      expect(retry).toMatchObject({ replayed: true, text: first.text });
      expect(ok(created, 201).reference).toBe(fresh.reference);
      refused(reused, 422, 'idempotency_key_reused');
      refused(taken, 409, 'duplicate_reference');
      expect(taken.json.planId).toBe(first.json.planId);
      expect([await copiesOf(it.api, body), await copiesOf(it.api, fresh)]).toEqual([1, 1]);
    }),
  );
});

test('the books are clean after all of that', () => expectCleanAudit(it.world));
