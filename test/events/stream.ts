import { beforeAll, expect, test } from 'vitest';
import { statusReport } from '../support/bank-messages.ts';
import { client } from '../support/client.ts';
import { openBankAccounts, tell } from '../support/payouts.ts';
import { createPlan, deposit, ok, pay, statusOf, transfer } from '../support/requests.ts';
import { openStream } from '../support/stream.ts';
import { times, until } from '../support/wait.ts';

const LISTENERS =
  "pg_stat_activity WHERE datname = current_database() AND application_name = 'currencicombo-listener'";

export function streams(it) {
  let api, other;
  beforeAll(async () => {
    [api, other] = [it.second.api, it.api];
    await openBankAccounts(api, 'EUR');
    await deposit(api, 'main', 'EUR', '1000');
  });

  test('a stream shows each change that another instance makes, and ends when the status is final', async () => {
    const planId = await createPlan(api, [pay('1')]);
    const stream = await openStream(api, planId);
    expect(stream.response.headers).toMatchObject({
      'content-type': 'text/event-stream',
      'x-request-id': expect.any(String),
    });
    const [payment] = ok(await other.post(`/api/plans/${planId}/execute`)).payments;
    await stream.untilEvents(2);
    ok(await other.post(`/api/bank/files/${payment.fileId}/release`));
    await stream.untilEvents(3);
    await tell(other, statusReport([[payment, 'ACSC']]));
    await stream.untilEnded();
    expect(
      stream.events().map(({ status, payments }) => `${status} ${payments?.[0].status}`),
    ).toEqual(['draft undefined', 'pending queued', 'pending submitted', 'completed settled']);
    expect(stream.events().at(-1)).toEqual(await statusOf(api, planId));

    const late = await openStream(api, planId);
    await late.untilEnded();
    expect(late.statuses()).toEqual(['completed']);
  });

  test('1,000 streams share one listening connection, and catch up after it drops', async () => {
    const planIds = await times(100, () => createPlan(api, [transfer('1')]));
    const streams = [];
    for (let round = 0; round < 10; round++)
      streams.push(...(await Promise.all(planIds.map((id) => openStream(api, id)))));
    expect(await it.world.count(LISTENERS)).toBe(1);

    // The change is made with no signal at all, as if its instance had died on committing.
    await it.world.sql(`SELECT pg_terminate_backend(pid) FROM ${LISTENERS}`);
    await it.world.sql("UPDATE plans SET status = 'aborted' WHERE id = ANY ($1)", [planIds]);
    await until('every stream ends', () => streams.every(({ hasEnded }) => hasEnded));
    expect(new Set(streams.map((stream) => stream.statuses().join()))).toEqual(
      new Set(['draft,aborted']),
    );
    await until('it listens again', async () => (await it.world.count(LISTENERS)) === 1);
  });

  test('a change is signalled to other instances, not only polled for', async () => {
    const session = await it.world.pool.connect();
    const payloads = [];
    await session
      .on('notification', ({ payload }) => payloads.push(payload))
      .query('LISTEN plan_changed');
    const planId = await createPlan(api, [transfer('1')]);
    ok(await other.post(`/api/plans/${planId}/abort`));
    await until('the signal', () => payloads.includes(planId)).finally(() => session.release(true));
  });

  test("revoking a key closes its streams, and nobody else's", async () => {
    const revoked = client(api.url, await it.world.apiKey('revoked'));
    const stream = await openStream(revoked, await createPlan(revoked, [transfer('1')]));
    await it.world.sql(
      "UPDATE api_keys SET revoked_at = now() WHERE tenant_id = (SELECT id FROM tenants WHERE name = 'revoked')",
    );
    await stream.untilEnded(10);
    expect(it.idleStream.hasEnded).toBe(false);
  });

  test('a quiet stream gets heartbeats, and is ended at shutdown', async () => {
    await until('a heartbeat', () => it.idleStream.text.includes(': heartbeat\n'));
    expect(await it.second.server.kill('SIGTERM')).toBe(0);
    await it.idleStream.untilEnded();
    expect(it.idleStream.statuses()).toEqual(['draft']);
  });
}
