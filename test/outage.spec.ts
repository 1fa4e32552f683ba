import { afterAll, beforeAll, expect, test } from 'vitest';
import { EnginePool } from '../dist/src/platform/jobs/engine-pool.js';
import { client } from './support/client.ts';
import { startCluster } from './support/cluster.ts';
import { startDatabaseProxy } from './support/database-proxy.ts';
import { startReceiver } from './support/receiver.ts';
import {
  copiesOf,
  createPlan,
  newKey,
  ok,
  refused,
  transfer,
  uniquePlan,
} from './support/requests.ts';
import { openStream } from './support/stream.ts';
import { sleep, times, until } from './support/wait.ts';
import { World } from './support/world.ts';
import { hideTasks } from './support/job-engine.ts';

let cluster, world, proxy, server, api;
beforeAll(async () => {
  cluster = await startCluster();
  world = new World(cluster.url);
  proxy = await startDatabaseProxy(cluster.url);
  await world.cli('migrate');
  server = await world.serve({ DATABASE_URL: proxy.url, WEBHOOK_ALLOW_PRIVATE: 'true' });
  api = client(server.url, await world.apiKey());
});
afterAll(async () => {
  await world.close();
  proxy.close();
  cluster.remove();
});

const recovered = () =>
  until('recovery', async () =>
    (await times(12, () => api.get('/ready'))).every(({ status }) => status === 200),
  );

async function expectUnavailable() {
  const answers = await Promise.all([
    api.get('/ready'),
    api.get('/api/plans'),
    api.post('/api/plans', uniquePlan()),
    ...Array.from({ length: 20 }, () => api.post('/api/plans', uniquePlan(), { key: newKey() })),
  ]);
  for (const answer of answers) {
    refused(answer, 503, 'unavailable');
    expect(answer.headers).not.toHaveProperty('idempotency-bypassed');
  }
  ok(await api.get('/health'));
}

test('losing the whole database is 503, and what was acknowledged survives the crash', async () => {
  const [body, key] = [uniquePlan(), newKey()];
  const first = await api.post('/api/plans', body, { key });
  cluster.crash();
  await expectUnavailable();
  expect((await api.get('/metrics')).status).toBe(200);
  await cluster.restart();
  await recovered();
  expect(await api.post('/api/plans', body, { key })).toMatchObject({
    replayed: true,
    text: first.text,
  });
  expect(await copiesOf(api, body)).toBe(1);
});

test('a database that goes silent is 503 too', async () => {
  proxy.silent = true;
  await expectUnavailable();
  proxy.silent = false;
  proxy.dropConnections();
  await recovered();
});

test('sessions that are ended as they open are 503, and do not take the process with them', async () => {
  const endGreeted = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name LIKE 'currencicombo%' AND state = 'idle' AND query = ''`;
  proxy.holdsGreetings = true;
  proxy.dropConnections();
  const ending = setInterval(() => world.sql(endGreeted), 50);
  try {
    // The first requests may only meet the connections that were dropped.
    await expectUnavailable();
    await expectUnavailable();
  } finally {
    proxy.holdsGreetings = false;
    clearInterval(ending);
  }
  proxy.dropConnections();
  await recovered();
});

async function expectJobsToRun() {
  const [{ id }] = await world.sql(
    "SELECT id FROM graphile_worker.add_job('purge_idempotency_keys')",
  );
  await until(
    'the job is done',
    async () => (await world.count('graphile_worker.jobs WHERE id = $1', [id])) === 0,
  );
}

test('jobs run again after the outages, with no restart', expectJobsToRun);

test('a job that ends while the database is down does not take the process with it', async () => {
  const held = [];
  const receiver = await startReceiver((_request, response) => held.push(response));
  world.onClose(receiver.close);
  ok(await api.post('/api/webhooks', { url: receiver.url }), 201);
  ok(await api.post(`/api/plans/${await createPlan(api, [transfer('1')])}/abort`));
  await until('the delivery', () => held.length === 1);
  cluster.crash();
  held[0].end();
  await sleep(1500);
  ok(await api.get('/health'));
  await cluster.restart();
  await recovered();
  await until('its outcome is recorded', () =>
    world.count("webhook_deliveries WHERE status = 'delivered'"),
  );
  expect(held).toHaveLength(1);
});

test('jobs and the listener leave a server that turns read-only, and come back with it', async () => {
  const stream = await openStream(api, await createPlan(api, [transfer('1')]));
  const sessionsOf = (name) =>
    world.sql('SELECT pid FROM pg_stat_activity WHERE application_name = $1', [
      `currencicombo-${name}`,
    ]);
  await until('the listener', async () => (await sessionsOf('listener')).length > 0);
  await expectJobsToRun();
  const pids = [...(await sessionsOf('listener')), ...(await sessionsOf('jobs'))].map(
    ({ pid }) => pid,
  );
  const setReadOnly = (value) =>
    world
      .sql(`ALTER SYSTEM SET default_transaction_read_only = ${value}`)
      .then(() => world.sql('SELECT pg_reload_conf()'));

  await setReadOnly('on');
  await until(
    'they have left',
    async () => (await world.count('pg_stat_activity WHERE pid = ANY ($1)', [pids])) === 0,
  );
  await setReadOnly('off');
  await recovered();
  await expectJobsToRun();
  await until('the listener is back', async () => (await sessionsOf('listener')).length === 1);
  stream.close();
});

test('a worker whose first poll fails recovers too', async () => {
  await server.kill();
  const showTasks = await hideTasks(world);
  const worker = await world.serve({ LOG_LEVEL: 'debug' }, ['--role', 'worker']);
  await until('a failed poll', () => worker.stdout.includes('Failed to acquire job'));
  await showTasks();
  await expectJobsToRun();
});

test("the job engine's pool bears a connection that is given back twice", async () => {
  const pool = new EnginePool(cluster.url, 1, console);
  const release = await new Promise((resolve) =>
    pool.connect((_error, _client, done) => resolve(done)),
  );
  release();
  expect(release).not.toThrow();
  await pool.end();
});
