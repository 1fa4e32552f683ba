import { setTimeout } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { releaseFileOf } from '../support/bank-accounts.ts';
import { statusReport } from '../support/bank-messages.ts';
import { openOffice } from '../support/office.ts';
import { openBankAccounts, resolve, tell } from '../support/payouts.ts';
import {
  deposit,
  execute,
  listAll,
  ok,
  pay,
  plan,
  refused,
  transfer,
} from '../support/requests.ts';
import { company, paged, statement } from '../support/statements.ts';
import { times, until } from '../support/wait.ts';
import { causeEvent, subscribe } from '../support/webhooks.ts';

const heard = async (api, type) =>
  (await listAll(api, `/api/events?type=${type}`, 2)).map(({ data }) => data);

export function forPrograms(it) {
  test('a draft has its event only if the policy asks for an approval, also when it replaces another', async () => {
    const {
      api,
      staff,
      company: { account },
      draft,
      first,
      seconded,
    } = await openOffice(it, 0);
    const admin = await staff.hire('admin');
    await seconded(
      await admin.put('/api/policy', { rules: [{ approvals: 1, over: { EUR: '100' } }] }),
    );
    const small = await draft([pay('100')]);
    const labels = { reference: 'A-1', metadata: { order: '7' } };
    const large = await draft([pay('101')], account, labels);
    const { planId } = ok(
      await api.post(`${small.path}/replace`, plan([pay('102')], { account })),
      201,
    );
    expect(await heard(api, 'plan.awaiting_approval')).toEqual([
      { planId: large.planId, status: 'draft', account, ...labels },
      { planId, status: 'draft', account, reference: null, metadata: null },
    ]);

    ok(await large.approve(first));
    const [payment] = ok(await large.execute()).payments;
    await releaseFileOf(api, payment);
    await tell(api, statusReport([[payment, 'ACSC']]));
    for (const type of ['approved', 'pending', 'completed'])
      expect(await heard(api, `plan.${type}`)).toMatchObject([
        { planId: large.planId, account, ...labels },
      ]);

    const { proposalId } = ok(await resolve(api, payment, 'rejected'), 202);
    expect(await heard(api, 'proposal.created')).toEqual([
      ok(await api.get(`/api/proposals/${proposalId}`)),
    ]);
    expect([
      await heard(api, 'payment.rejected'),
      await heard(api, 'payment.needs_attention'),
    ]).toEqual([[], []]);
  });

  test('a statement has one event, when its last page is in, and each new flag has one', async () => {
    const api = await it.tenant();
    const bank = await company(api, 100);
    const { payment, id } = await bank.send([pay('50')]);
    await times(2, () => tell(api, statusReport([[payment, 'BLCK']])));
    const page = (number) =>
      paged(
        statement(bank, 2, 101 - number, [{ amount: -1, id: number === 1 && id }]),
        'S',
        number,
        number === 2,
      );
    await tell(api, page(2));
    expect(await heard(api, 'statement.received')).toEqual([]);
    for (const number of [1, 1, 2]) await tell(api, page(number));
    expect(await heard(api, 'statement.received')).toEqual(await bank.statements());
    expect(
      (await heard(api, 'payment.needs_attention')).map(({ attentionReason }) => attentionReason),
    ).toEqual(['blocked_by_bank', 'debit_mismatch']);
  });

  test('a rare type is found behind more events than the feed places at once', async () => {
    const api = await it.tenant();
    await openBankAccounts(api, 'EUR');
    await deposit(api, 'main', 'EUR', '3000');
    for (let run = 0; run < 3; run++) ok(await execute(api, Array(1000).fill(pay('1'))));
    const { planId } = await causeEvent(api);
    expect(await heard(api, 'plan.aborted')).toMatchObject([{ planId }]);
  });

  test('a resend that is asked for during an attempt is made after it', async () => {
    const api = await it.tenant();
    let answer;
    const hook = await subscribe(it.world, api, (_request, response, count) =>
      count === 1 ? (answer = () => response.end()) : response.end(),
    );
    await causeEvent(api);
    await until('the first attempt', () => answer);
    const [{ eventId }] = await hook.deliveries();
    const resend = (who = api) => who.post(`${hook.path}/deliveries/${eventId}/resend`);
    ok(await resend(), 202);
    answer();
    await until('it is delivered', async () => (await hook.deliveries())[0].status === 'delivered');
    expect(hook.requests.map(({ headers }) => headers['webhook-id'])).toEqual([eventId, eventId]);

    refused(await resend(await it.tenant()), 404, 'not_found');
    await it.world.sql('UPDATE webhooks SET disabled = true WHERE id = $1', [hook.webhookId]);
    refused(await resend(), 409, 'webhook_disabled');
  });

  test('an old secret signs too for a day, however often it is rotated', async () => {
    const api = await it.tenant();
    const hook = await subscribe(it.world, api);
    const rotate = async () => ok(await api.post(`${hook.path}/rotate`)).secret;
    const secrets = [hook.secret, await rotate(), await rotate()];
    async function verifying() {
      const count = hook.requests.length;
      await causeEvent(api);
      const { body, headers } = await until('delivery', () => hook.requests[count]);
      const verifies = async (secret) => new Webhook(secret).verify(body, headers);
      return (await Promise.allSettled(secrets.map(verifies))).map(
        ({ status }) => status === 'fulfilled',
      );
    }
    expect(await verifying()).toEqual([true, true, true]);
    const [{ old_secrets: old }] = await it.world.sql(
      'SELECT old_secrets FROM webhooks WHERE id = $1',
      [hook.webhookId],
    );
    expect(Math.round((Date.parse(old[1].until) - Date.now()) / 3_600_000)).toBe(24);
    old[1].until = new Date().toISOString();
    await it.world.sql('UPDATE webhooks SET old_secrets = $2 WHERE id = $1', [
      hook.webhookId,
      JSON.stringify(old),
    ]);
    expect(await verifying()).toEqual([false, true, true]);
    expect(JSON.stringify(await listAll(api, '/api/history'))).not.toContain('whsec_');
  });

  test("a limited person's webhook gets their own events, and none once they are removed", async () => {
    const {
      api,
      staff,
      company: { account },
    } = await openOffice(it, 0);
    const admin = await staff.hire('admin');
    const hook = await subscribe(it.world, admin);
    await staff.limit(admin, account);
    await causeEvent(api);
    await until(
      'it is given up',
      async () => (await listAll(api, `${hook.path}/deliveries`))[0].status === 'failed',
    );
    const { planId } = ok(await execute(api, [transfer('1')], { account }));
    await until('their own is delivered', () => hook.requests.length);
    await staff.remove(admin.email);
    await causeEvent(api);
    ok(await execute(api, [transfer('1')], { account }));
    await until('the later ones are given up', async () => {
      const deliveries = await listAll(api, `${hook.path}/deliveries`);
      return deliveries.filter(({ status }) => status === 'failed').length === 3;
    });
    expect(hook.requests.map(({ body }) => JSON.parse(body).data.planId)).toEqual([planId]);
  });

  test('plans are listed by account and by time, within what the caller may see', async () => {
    const {
      api,
      staff,
      company: { account },
    } = await openOffice(it, 0);
    const make = async (name) => {
      await setTimeout(2);
      return ok(await api.post('/api/plans', plan([transfer('1')], { account: name })), 201);
    };
    const [early, other, late] = [await make(account), await make('main'), await make(account)];
    const found = (query, who = api) => listAll(who, `/api/plans?${query}`, 1);
    expect(await found(`account=${account}`)).toEqual([late, early]);
    expect(await found(`from=${other.createdAt}`)).toEqual([late, other]);
    expect(await found(`to=${other.createdAt}`)).toEqual([early]);
    expect(
      await found('account=main', await staff.limit(await staff.hire('viewer'), account)),
    ).toEqual([]);
  });
}
