import { afterAll, beforeAll, expect, test } from 'vitest';
import { client } from './support/client.ts';
import { expectCleanAudit } from './support/fixture.ts';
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
} from './support/requests.ts';
import { startReplicated } from './support/standby.ts';
import { sleep, times, until } from './support/wait.ts';
import { subscribe } from './support/webhooks.ts';
import { World } from './support/world.ts';

const POOL_SIZE = 4;
let pair, world, server, api;
beforeAll(async () => {
  pair = await startReplicated();
  world = new World(pair.url);
  await world.cli('migrate');
  server = await world.serve({
    DATABASE_POOL_SIZE: String(POOL_SIZE),
    WEBHOOK_ALLOW_PRIVATE: 'true',
  });
  api = client(server.url, await world.apiKey());
});
afterAll(() => world.close().finally(pair.remove));

const answered = (send) =>
  until('an answer', async () => {
    const answer = await send();
    return answer.headers['x-should-retry'] !== 'true' && answer;
  });

test('with the standby lost, sessions do not pile up, and no commit in doubt is shown or repeated', async () => {
  const tenants = await times(3, async () => client(server.url, await world.apiKey()));
  for (const tenant of tenants) ok(await tenant.get('/api/plans'));
  const waiting =
    "pg_stat_activity WHERE wait_event = 'SyncRep' AND application_name = 'currencicombo'";
  pair.standby.crash();
  const writes = Array.from({ length: 12 }, (_, index) => {
    const [tenant, body, key] = [tenants[index % 3], uniquePlan(), newKey()];
    return { tenant, body, send: () => tenant.post('/api/plans', body, { key }) };
  });
  const sendAll = () => times(writes.length, (index) => sleep(20 * index).then(writes[index].send));
  for (const answer of await sendAll()) refused(answer, 503, 'unavailable');

  const retries = sendAll();
  // Several looks at the sessions that were given up on, each of which might free a place.
  await sleep(1500);
  expect(await world.count(waiting)).toBe(POOL_SIZE);
  expect(await world.count('plans')).toBe(0);

  await pair.standby.restart();
  await retries;
  for (const { tenant, body, send } of writes) {
    ok(await answered(send), 201);
    expect(await copiesOf(tenant, body)).toBe(1);
  }
});

test('a standby is promoted under load, and no acknowledged write is lost or doubled', async () => {
  const account = await openAccount(api, { EUR: '100000' });
  const hook = await subscribe(world, api);
  const acknowledged = [];
  let goal = Infinity;
  const load = times(8, async () => {
    while (acknowledged.length < goal) {
      const planId = await until('a draft', () => createPlan(api, [transfer('1')], { account }));
      const [path, key] = [`/api/plans/${planId}/execute`, newKey()];
      const send = () => api.post(path, undefined, { key });
      const answer = await answered(send);
      ok(answer);
      acknowledged.push({ send, text: answer.text });
    }
  });
  await until('the load is under way', () => acknowledged.length >= 40);
  await pair.failOver(async () => {
    await until('reads work on the standby', async () => ok(await api.get('/api/plans?limit=1')));
    refused(await api.get('/ready'), 503, 'unavailable');
    const write = await api.post('/api/plans', uniquePlan(), { key: newKey() });
    refused(write, 503, 'unavailable');
    expect(write.headers).not.toHaveProperty('idempotency-bypassed');
  });
  goal = acknowledged.length + 40;
  await load;

  for (const { send, text } of acknowledged)
    expect(await send()).toMatchObject({ replayed: true, text });
  expect(await availableIn(api, account)).toBe(`${100_000 - acknowledged.length}.00`);
  const told = () => new Set(hook.requests.map(({ headers }) => headers['webhook-id'])).size;
  await until('the worker has delivered every event', () => told() === acknowledged.length, 60);
  expect(server.child.exitCode).toBeNull();
  expect(ok(await api.get('/api/me')).onHold).toBe(false);
  await expectCleanAudit(world);
});
