import { expect, test } from 'vitest';

import { client } from '../support/client.ts';
import { openBankAccounts, payOut } from '../support/payouts.ts';
import { startReceiver } from '../support/receiver.ts';
import { listAll, metric, ok, refused } from '../support/requests.ts';
import { sleep, times, until } from '../support/wait.ts';
import { causeEvent, subscribe } from '../support/webhooks.ts';
import { LOOPBACK_HOSTS } from './webhooks.ts';

const idsSentTo = (hook) => hook.requests.map(({ headers }) => headers['webhook-id']);
const untilAll = (hook, status) =>
  until(`all are ${status}`, async () =>
    (await hook.deliveries()).every((delivery) => delivery.status === status),
  );

/** Stands in for the time that passes until a webhook is free again. */
async function skipWait(world, { webhookId }) {
  await world.sql('UPDATE webhooks SET busy_until = now() WHERE id = $1', [webhookId]);
  await world.sql("SELECT graphile_worker.add_job('start_webhook_turns')");
}

export function underStrain(it) {
  test('a backlog goes in order, once each, one at a time, and not a connection each', async () => {
    const api = await it.tenant();
    const sockets = new Set();
    const hook = await subscribe(
      it.world,
      api,
      (_request, response) => {
        sockets.add(response.socket);
        response.end('thanks');
      },
      ['payment.queued'],
    );
    await openBankAccounts(api, 'EUR');
    await payOut(api, ...Array(350).fill('1'));
    await until('all arrive', () => hook.requests.length >= 350);
    await untilAll(hook, 'delivered');
    expect(idsSentTo(hook)).toEqual(
      (await hook.deliveries()).map(({ eventId }) => eventId).reverse(),
    );
    expect(sockets.size).toBeLessThan(100);
  });

  test('a first retry does not wait behind a backlog', async () => {
    const api = await it.tenant();
    const placeOfRetry = () => idsSentTo(hook).lastIndexOf(idsSentTo(hook)[0]);
    const hook = await subscribe(
      it.world,
      api,
      async (_request, response, count) => {
        if (placeOfRetry() === 0) await sleep(200);
        response.writeHead(count === 1 ? 500 : 200).end();
      },
      ['payment.queued'],
    );
    await openBankAccounts(api, 'EUR');
    await payOut(api, ...Array(50).fill('1'));
    await untilAll(hook, 'delivered');
    expect(hook.requests).toHaveLength(51);
    expect(placeOfRetry()).toBeLessThan(50);
  });

  test('after Retry-After, the webhook gets nothing until that time', async () => {
    const api = await it.tenant();
    const resting = await subscribe(it.world, api, (_request, response, count) =>
      response.writeHead(count === 1 ? 429 : 200, { 'retry-after': '3600' }).end(),
    );
    // Its retry shows that the time of an ordinary one has passed.
    const ordinary = await subscribe(it.world, api, (_request, response, count) =>
      response.writeHead(count === 2 ? 500 : 200).end(),
    );
    await times(2, () => causeEvent(api));
    await untilAll(ordinary, 'delivered');
    expect(resting.requests).toHaveLength(1);
    const inAnHour = "webhooks WHERE id = $1 AND busy_until - now() BETWEEN '58 min' AND '1 hour'";
    expect(await it.world.count(inAnHour, [resting.webhookId])).toBe(1);
    expect(await metric(api, 'webhook_backlog_age_seconds')).toBeGreaterThan(1);

    await skipWait(it.world, resting);
    await untilAll(resting, 'delivered');
    expect(resting.requests).toHaveLength(3);
  });

  test('a 410 switches the webhook off, with all that waits for it', async () => {
    const api = await it.tenant();
    let answer;
    const mayAnswer = new Promise((resolve) => (answer = resolve));
    const hook = await subscribe(it.world, api, (_request, response) =>
      mayAnswer.then(() => response.writeHead(410).end()),
    );
    expect(ok(await api.get(hook.path)).disabled).toBe(false);
    await times(3, () => causeEvent(api));
    answer();
    await untilAll(hook, 'failed');
    expect(ok(await api.get(hook.path)).disabled).toBe(true);

    const other = await subscribe(it.world, api);
    await causeEvent(api);
    await untilAll(other, 'delivered');
    expect([hook.requests.length, (await hook.deliveries()).length]).toEqual([1, 3]);
    const [change] = await listAll(api, `/api/history?subject=${hook.webhookId}`);
    expect(change).toMatchObject({ action: 'webhook.disabled', actor: { type: 'system' } });
  });

  test('an endless answer and a switch of protocols each end their attempt', async () => {
    const api = await it.tenant();
    const endless = await subscribe(it.world, api, (_request, response) => response.write('and'));
    const switching = await subscribe(it.world, api, (_request, response) =>
      response.writeHead(101, { connection: 'upgrade', upgrade: 'other' }).end(),
    );
    await causeEvent(api);
    await untilAll(endless, 'delivered');
    await until(
      'the refusal',
      async () => (await switching.deliveries())[0].lastStatusCode === 101,
    );
    ok(await api.delete(switching.path));
  });

  test('of 70 registrations at once, 50 succeed', async () => {
    const api = await it.tenant();
    const answers = await times(70, () => api.post('/api/webhooks', { url: it.server.url }));
    const refusals = answers.filter(({ status }) => status !== 201);
    expect(refusals).toHaveLength(20);
    for (const answer of refusals) refused(answer, 422, 'too_many_webhooks');
    expect(await listAll(api, '/api/webhooks')).toHaveLength(50);
  });
}

/** Gives a tenant 40 receivers that never answer. They take their 15 s while the other tests run. */
export async function startHanging(it) {
  const [api, hangs] = [await it.tenant(), []];
  const silent = await startReceiver((_request, response) => {
    const hang = { startedAt: performance.now() };
    hangs.push(hang);
    response.on('close', () => (hang.ms = performance.now() - hang.startedAt));
  });
  it.world.onClose(silent.close);
  const hooks = await times(40, () => api.post('/api/webhooks', { url: silent.url }));
  await causeEvent(api);
  await until('all hang', () => hangs.length === 40);
  return { api, hangs, path: hooks[0].headers.location };
}

export function whileHanging(it) {
  test("receivers that hang delay no other tenant's deliveries", async () => {
    const api = await it.tenant();
    const hook = await subscribe(it.world, api);
    await causeEvent(api);
    await untilAll(hook, 'delivered');
    expect(it.hanging.hangs.filter(({ ms }) => ms !== undefined)).toEqual([]);
  });
}

export function afterHanging(it) {
  test('a receiver that hangs gets 15 s', async () => {
    const { api, hangs, path } = it.hanging;
    const latest = async () => (await listAll(api, `${path}/deliveries`))[0];
    await until('it gives up', async () => (await latest()).attempts > 0);
    expect((await latest()).lastError).toBe('No answer in time');
    expect(await until('the first is closed', () => hangs[0].ms)).toBeGreaterThan(13_000);
  });
}

/** These end the file's service, and leave the deliveries to workers of their own. */
export function otherWorkers(it) {
  test("a killed worker's delivery is made by another, and a stopped one finishes its own", async () => {
    const { world, api, server } = it;
    await world.sql('DELETE FROM webhooks');
    const held = [];
    const hook = await subscribe(world, api, (_request, response) => held.push(response));
    await causeEvent(api);
    await until('the first attempt', () => held.length === 1);
    await server.kill();
    const takeover =
      "graphile_worker.jobs WHERE task_identifier = 'start_webhook_turns' AND run_at - now() BETWEEN '5 s' AND '26 s'";
    expect(await world.count(takeover)).toBe(1);

    const second = await world.serve({ WEBHOOK_ALLOW_PRIVATE: 'true' }, ['--role', 'worker']);
    await skipWait(world, hook);
    await until('the second attempt', () => held.length === 2);
    const exited = second.kill('SIGTERM');
    await until('it is stopping', () => second.stdout.includes('Finishing'));
    held[1].end();
    expect(await exited).toBe(0);
    const delivered = "webhook_deliveries WHERE webhook_id = $1 AND status = 'delivered'";
    expect(await world.count(delivered, [hook.webhookId])).toBe(1);
  });

  test('by default loopback is refused again when connecting', async () => {
    const [{ world }, receiver] = [it, await startReceiver()];
    world.onClose(receiver.close);
    const api = client((await world.serve()).url, await world.apiKey('strict'));
    // As if each had pointed somewhere public when it was registered.
    await world.sql(
      `INSERT INTO webhooks SELECT id, gen_random_uuid(), url, NULL, 'whsec_c2VjcmV0', now()
       FROM tenants, unnest($1::text[]) AS url WHERE name = 'strict'`,
      [LOOPBACK_HOSTS.map((host) => `http://${host}:${receiver.port}`)],
    );
    await causeEvent(api);
    const refusals = () => world.count("webhook_deliveries WHERE last_error ~ 'not allowed'");
    await until(
      'every attempt is refused',
      async () => (await refusals()) === LOOPBACK_HOSTS.length,
    );
    expect(receiver.requests).toEqual([]);
  });
}
