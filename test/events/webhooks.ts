import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { client } from '../support/client.ts';
import { openBankAccounts, payOut } from '../support/payouts.ts';
import { startReceiver } from '../support/receiver.ts';
import { faults, listAll, newKey, ok, refused } from '../support/requests.ts';
import { times, until } from '../support/wait.ts';
import { causeEvent, subscribe } from '../support/webhooks.ts';

export const LOOPBACK_HOSTS = [
  '127.0.0.1',
  'localhost',
  '2130706433',
  '127.1',
  '[::ffff:127.0.0.1]',
  '[::1]',
];

export function webhooks(it) {
  test('a delivery is signed, retried under one id, follows no redirect, and is listed', async () => {
    const [api, elsewhere] = [await it.tenant(), await startReceiver()];
    it.world.onClose(elsewhere.close);
    const hook = await subscribe(it.world, api, (_request, response, count) =>
      response.writeHead(count === 1 ? 307 : 204, { location: elsewhere.url }).end(),
    );
    await causeEvent(api);
    await until('delivery', async () => (await hook.deliveries())[0].status === 'delivered');

    const [event] = await listAll(api, '/api/events');
    expect(hook.requests).toHaveLength(2);
    for (const { headers, body, url } of hook.requests) {
      expect([new Webhook(hook.secret).verify(body, headers), headers['webhook-id'], url]).toEqual([
        event,
        event.eventId,
        '/hook?a=1',
      ]);
    }
    expect(await hook.deliveries()).toMatchObject([
      { eventId: event.eventId, attempts: 2, lastStatusCode: 204, lastError: null },
    ]);
    expect(elsewhere.requests).toEqual([]);
    expect(it.server.stdout).not.toContain(hook.secret);
  });

  test('a delivery is given up after three days', async () => {
    const api = await it.tenant();
    const hook = await subscribe(it.world, api, (_request, response) =>
      response.writeHead(500).end(),
    );
    await causeEvent(api);
    const [{ eventId }] = await hook.deliveries();
    await it.world.sql(
      "UPDATE webhook_deliveries SET created_at = now() - interval '73 hours' WHERE id = $1",
      [eventId],
    );
    await until('it fails', async () => (await hook.deliveries())[0].status === 'failed');
    expect((await hook.deliveries())[0].lastError).toBe('HTTP 500');
  });

  test("a webhook gets only its tenant's events of its types, until it is deleted", async () => {
    const [api, stranger] = [await it.tenant(), await it.tenant()];
    const [aborts, payments, theirs] = [
      await subscribe(it.world, api, undefined, [' Plan.Aborted']),
      await subscribe(it.world, api, undefined, ['payment.queued']),
      await subscribe(it.world, stranger),
    ];
    await causeEvent(api);
    await until('delivery', () => aborts.requests.length === 1);
    expect([await payments.deliveries(), await theirs.deliveries()]).toEqual([[], []]);

    for (const method of ['get', 'delete'])
      refused(await stranger[method](aborts.path), 404, 'not_found');
    const key = newKey();
    ok(await api.delete(aborts.path, undefined, { key }));
    expect((await api.delete(aborts.path, undefined, { key })).replayed).toBe(true);
    refused(await api.get(`${aborts.path}/deliveries`), 404, 'not_found');
    await causeEvent(api);
    expect(
      await it.world.count('webhook_deliveries WHERE webhook_id = $1', [
        aborts.path.split('/').at(-1),
      ]),
    ).toBe(1);
  });

  test('the secret is shown only on creation and its replay', async () => {
    const [api, key] = [await it.tenant(), newKey()];
    const [first, again] = [
      await api.post('/api/webhooks', { url: it.server.url }, { key }),
      await api.post('/api/webhooks', { url: it.server.url }, { key }),
    ];
    expect(ok(again, 201).secret).toBe(first.json.secret);
    for (const path of ['/api/webhooks', first.headers.location, `/api/idempotency-keys/${key}`]) {
      expect(JSON.stringify(ok(await api.get(path)))).not.toContain('whsec_');
    }
  });

  test('a receiver that hangs delays neither other receivers nor bank files', async () => {
    const api = await it.tenant('busy');
    await openBankAccounts(api, 'EUR');
    const [slow, quick] = [
      await subscribe(it.world, api, () => {}),
      await subscribe(it.world, api, undefined, ['plan.aborted']),
    ];
    await times(100, () => causeEvent(api));
    await payOut(api, '1');
    await until(
      'the others are served',
      () => quick.requests.length === 100 && it.bank.requests.length === 1,
    );
    expect(slow.requests.length).toBeLessThanOrEqual(3);
    ok(await api.delete(slow.path));
  });

  test.each([
    ['url', { url: 'example' }, /full URL/],
    ['url', { url: 'file:///tmp/x' }, /https/],
    ['url', { url: 'http://user:secret@127.0.0.1/' }, /password/],
    ['types', { url: 'http://127.0.0.1/', types: ['plan.draft'] }, /plan.pending/],
    ['types', { url: 'http://127.0.0.1/', types: [] }, /one or more/],
  ])('a bad %s is named (%#)', async (path, body, message) => {
    expect(faults(await it.api.post('/api/webhooks', body))).toEqual({
      [path]: expect.stringMatching(message),
    });
  });

  test('by default loopback is refused in every spelling, though a first answer is replayed', async () => {
    const lenient = await it.tenant();
    const [api, receiver] = [client(it.second.server.url, lenient.apiKey), await startReceiver()];
    it.world.onClose(receiver.close);
    for (const host of [...LOOPBACK_HOSTS, 'LOCALHOST.', 'app.localhost']) {
      expect(
        faults(await api.post('/api/webhooks', { url: `http://${host}:${receiver.port}` })).url,
        host,
      ).toMatch(/private/);
    }

    // The first answer is replayed although the check would now refuse the address.

    const [body, key] = [{ url: receiver.url, types: ['plan.failed'] }, newKey()];
    const first = await lenient.post('/api/webhooks', body, { key });
    expect(await api.post('/api/webhooks', body, { key })).toMatchObject({
      status: 201,
      replayed: true,
      text: first.text,
    });
    refused(
      await api.post('/api/webhooks', { url: 'example' }, { key }),
      422,
      'idempotency_key_reused',
    );
  });
}
