import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { statusReport } from './support/bank-messages.ts';
import { client } from './support/client.ts';
import { useService } from './support/fixture.ts';
import { openBankAccounts, payOut, tell } from './support/payouts.ts';
import {
  IBAN,
  availableIn,
  createPlan,
  metric,
  newKey,
  ok,
  openAccount,
  refused,
  transfer,
  uniquePlan,
} from './support/requests.ts';
import { times, until } from './support/wait.ts';
import { cyclingSequences, useUpTaskIds } from './support/job-engine.ts';

const it = useService({ LOG_LEVEL: 'trace' }, ['--role', 'api']);

test('health, readiness, metrics and the reference need no key', async () => {
  for (const path of [
    '/health',
    '/ready',
    '/metrics',
    '/docs',
    '/docs/swagger-ui-bundle.js',
    '/openapi.json',
  ]) {
    expect((await client(it.server.url).get(path)).status, path).toBe(200);
  }
});

test("a request's id is in its answer and its log line, and a safe one from the caller is kept", async () => {
  const withId = (id) => it.api.get('/api/plans', undefined, { headers: { 'x-request-id': id } });
  expect((await withId('trace-1234')).headers['x-request-id']).toBe('trace-1234');
  expect((await withId('"} forged')).headers['x-request-id']).toMatch(/^[0-9a-f-]{36}$/);
  const line = await until('the line', () =>
    it.server.stdout.split('\n').find((text) => text.includes('trace-1234')),
  );
  expect(JSON.parse(line)).toMatchObject({
    requestId: 'trace-1234',
    method: 'GET',
    route: '/api/plans',
    status: 200,
  });
});

test('metrics count what happens, and neither they nor the log hold anything private', async () => {
  await openBankAccounts(it.api, 'EUR');
  const [body, key] = [uniquePlan(), newKey()];
  for (const sent of [body, body, uniquePlan()]) await it.api.post('/api/plans', sent, { key });
  const run = await (await payOut(it.api, '1')).release();
  await tell(it.api, statusReport([[run.payment, 'RJCT', 'DUPL']]));
  await payOut(it.api, '1');
  await it.world.sql("SELECT graphile_worker.add_job('purge_idempotency_keys')");

  for (const [series, value] of Object.entries({
    'idempotency_requests_total{outcome="recorded"}': 1,
    'idempotency_requests_total{outcome="replayed"}': 1,
    'idempotency_requests_total{outcome="reused"}': 1,
    'http_request_duration_seconds_count{method="POST",route="/api/plans/:planId/execute",status="200"}': 2,
    payments_needing_attention: 1,
    job_backlog: 1,
    database_pool_waiting: 0,
  })) {
    expect(await metric(it.api, series), series).toBe(value);
  }
  const published = (await it.api.get('/metrics')).text + it.server.stdout + it.server.stderr;
  for (const secret of [it.api.apiKey, key, IBAN, 'acme', run.planId])
    expect(published).not.toContain(secret);
});

test('the rate limit is for each key, and says when to retry', async () => {
  const { api, server } = await it.instance({ RATE_LIMIT_PER_SECOND: '5' });
  const answers = await times(60, () => api.get('/api/assets'));
  const limited = answers.find(({ status }) => status !== 200);
  refused(limited, 429, 'rate_limited');
  expect(limited.headers).toMatchObject({ 'x-should-retry': 'true', 'retry-after': '1' });
  ok(await client(server.url, await it.world.apiKey('acme')).get('/api/assets'));
  await until('it is let in again', async () => (await api.get('/api/assets')).status === 200);
  await server.kill();
});

test('under overload every request gets an answer: 503, not an endless queue', async () => {
  const { api, server } = await it.instance({ DATABASE_POOL_SIZE: '2' });
  ok(await api.get('/api/assets'));
  const release = await it.world.hold('LOCK TABLE plans');
  for (const answer of await times(40, () =>
    api.post('/api/plans', uniquePlan(), { key: newKey() }),
  )) {
    refused(answer, 503, 'unavailable');
  }
  await release();
  ok(await api.post('/api/plans', uniquePlan()), 201);
  await server.kill();
});

test('on SIGTERM it finishes requests, even one whose client has gone, and exits 0', async () => {
  const { api, server } = await it.instance({}, []);
  const account = await openAccount(it.api, { EUR: '10' });
  const paths = await times(
    2,
    async () => `/api/plans/${await createPlan(it.api, [transfer('1')], { account })}/execute`,
  );
  const release = await it.world.hold('SELECT FROM accounts WHERE name = $1 FOR UPDATE', [account]);
  const hangUp = new AbortController();
  const waiting = api.post(paths[0]);
  await it.world.untilBlocked();
  const gone = api.post(paths[1], undefined, { signal: hangUp.signal }).catch(() => {});
  await it.world.untilBlocked(2);
  hangUp.abort();
  await gone;

  server.child.kill('SIGTERM');
  await until('it stops listening', () =>
    api.get('/health').then(
      () => false,
      () => true,
    ),
  );
  await release();
  ok(await waiting);
  expect([await server.exited, server.stderr, await availableIn(it.api, account)]).toEqual([
    0,
    '',
    '8.00',
  ]);
});

test('neither an unused connection nor a stalled upload keeps it from stopping', async () => {
  const { api, server } = await it.instance();
  const [, stalled] = [1, 2].map(() => connect(server.port, '127.0.0.1').on('error', () => {}));
  stalled.write(
    'POST /api/plans HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n{',
  );
  ok(await api.get('/ready'));
  expect(await server.kill('SIGTERM')).toBe(0);
});

test('jobs can be added after two billion others', async () => {
  expect(await cyclingSequences(it.world)).toEqual(['job_queues', 'tasks']);
  const addJob = "SELECT graphile_worker.add_job('never_run', job_key => $1)";
  await it.world.sql(addJob, ['first']);
  await useUpTaskIds(it.world);
  await it.world.sql(addJob, ['one more']);
  expect(await it.world.count("graphile_worker.jobs WHERE key = 'one more'")).toBe(1);
});
