import { expect, test } from 'vitest';
import { paymentReturn, statusReport } from '../support/bank-messages.ts';
import { client } from '../support/client.ts';
import { openBankAccounts, payOut, tell } from '../support/payouts.ts';
import {
  createPlan,
  execute,
  faults,
  listAll,
  newKey,
  ok,
  openAccount,
  refused,
  transfer,
} from '../support/requests.ts';
import { times } from '../support/wait.ts';

/** A reader that keeps its place. Each call returns what is new. */
function follow(api, limit = 500) {
  let after = '';
  return async () => {
    const { data } = ok(await api.get(`/api/events?after=${after}&limit=${limit}`));
    after = data.at(-1)?.eventId ?? after;
    return data;
  };
}

export function feed(it) {
  test('each change has one event, in order, and refusals and replays have none', async () => {
    const api = await it.tenant();
    await openBankAccounts(api, 'EUR');
    refused(await execute(api, [transfer('1')]), 422, 'insufficient_funds');
    const draftId = await createPlan(api, [transfer('1')]);
    await times(2, () => api.post(`/api/plans/${draftId}/abort`));
    const run = await (await payOut(api, '10')).release();
    for (const status of ['ACCP', 'ACSC', 'ACSC'])
      await tell(api, statusReport([[run.payment, status]]));
    await tell(api, paymentReturn(run.payment, '4', 'R'));

    const events = await listAll(api, '/api/events', 3);
    expect(events.map(({ type }) => type)).toEqual([
      'plan.aborted',
      'plan.pending',
      'payment.queued',
      'payment.submitted',
      'payment.accepted',
      'payment.settled',
      'plan.completed',
      'payment.returned',
    ]);
    expect(events[0]).toEqual({
      eventId: expect.any(String),
      type: 'plan.aborted',
      createdAt: expect.any(String),
      data: {
        planId: draftId,
        status: 'aborted',
        account: 'main',
        reference: null,
        metadata: null,
      },
    });
    expect(events.at(-1).data).toEqual(ok(await api.get(`/api/payments/${run.payment.paymentId}`)));
    expect(faults(await it.api.get(`/api/events?after=${events[0].eventId}`)).after).toMatch(
      /one of your events/,
    );
  });

  test('an event that commits late is not missed, and holds up neither writers nor readers', async () => {
    const api = await it.tenant();
    const [slow, quick] = [
      await openAccount(api, { EUR: '1' }),
      await openAccount(api, { EUR: '1' }),
    ];
    const slowPlan = await createPlan(api, [transfer('1', 'EUR', 'main')], { account: slow });
    // Stalls the keyed execute after its event is written, and before it commits.
    await it.world.sql(`
    CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_advisory_xact_lock(9, 9); RETURN NEW; END $$;
    CREATE TRIGGER stall BEFORE INSERT ON idempotency_keys FOR EACH ROW EXECUTE FUNCTION stall()`);
    const release = await it.world.hold('SELECT pg_advisory_xact_lock(9, 9)');
    const stalled = api.post(`/api/plans/${slowPlan}/execute`, undefined, { key: newKey() });
    await it.world.untilBlocked();

    const next = follow(api);
    const { planId } = ok(await execute(api, [transfer('1')], { account: quick }));
    expect(await next()).toMatchObject([{ data: { planId } }]);
    await release();
    ok(await stalled);
    expect(await next()).toMatchObject([{ data: { planId: slowPlan } }]);
    expect(await next()).toEqual([]);
    await it.world.sql('DROP FUNCTION stall CASCADE');
  });

  test('readers on two instances see every event once, in one order, under concurrent writers', async () => {
    const own = await it.tenant();
    const apis = [own, client(it.second.server.url, own.apiKey)];
    let isWriting = true;
    const readers = apis.map(async (api) => {
      const [next, seen] = [follow(api, 7), []];
      for (let isLast = false; !isLast;) {
        const wasDone = !isWriting;
        const page = await next();
        seen.push(...page.map(({ data }) => data.planId));
        isLast = wasDone && page.length === 0;
      }
      return seen;
    });
    const written = await times(12, async (writer) => {
      const [api, planIds] = [apis[writer % 2], []];
      const [account, payee] = [await openAccount(api, { EUR: '20' }), await openAccount(api)];
      while (planIds.length < 20)
        planIds.push(ok(await execute(api, [transfer('1', 'EUR', payee)], { account })).planId);
      return planIds;
    }).finally(() => (isWriting = false));
    const [first, second] = await Promise.all(readers);
    expect(second).toEqual(first);
    expect(first.toSorted()).toEqual(written.flat().sort());
  });

  test('a reader can start from an id that no reader has reached', async () => {
    const api = await it.tenant('backlog');
    const ids = await it.world.sql(`
    INSERT INTO events (id, tenant_id, type, data, created_at)
    SELECT gen_random_uuid(), id, 'plan.completed', '{}', now() FROM tenants, generate_series(1, 4500) WHERE name = 'backlog'
    RETURNING id`);
    const { data } = ok(await api.get(`/api/events?after=${ids[4497].id}`));
    expect(data.map(({ eventId }) => eventId)).toEqual([ids[4498].id, ids[4499].id]);
  });
}
