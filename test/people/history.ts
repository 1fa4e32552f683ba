import { userInfo } from 'node:os';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { statusReport } from '../support/bank-messages.ts';
import { openBankAccounts, tell } from '../support/payouts.ts';
import {
  createPlan,
  deposit,
  execute,
  newKey,
  ok,
  pay,
  refused,
  transfer,
} from '../support/requests.ts';
import { times } from '../support/wait.ts';

async function history(api, query = '', limit = 500) {
  const entries = [];
  for (let cursor = ''; cursor !== null;) {
    const page = ok(await api.get(`/api/history?limit=${limit}&cursor=${cursor}&${query}`));
    entries.push(...page.data);
    cursor = page.nextCursor;
  }
  return entries;
}
const actions = async (api, query?) =>
  (await history(api, query)).map(({ action }) => action).reverse();

export function historyOfChanges(it) {
  test('each change is told once, whatever is replayed, refused or repeated', async () => {
    const api = await it.tenant();
    const twice = async (send) => (await send(), send());
    await twice(() => api.post('/api/accounts', { name: 'payroll' }));
    const [key, funding] = [newKey(), { asset: 'EUR', amount: '90', reference: 'in' }];
    await twice(() => api.post('/api/accounts/main/deposits', funding, { key }));
    await twice(() =>
      api.post('/api/accounts/main/withdrawals', { ...funding, amount: '1', reference: 'out' }),
    );
    await twice(() =>
      api.put('/api/rates', { base: 'EUR', rates: { USD: '1.1' }, asOf: '2026-01-02' }),
    );
    await twice(() => openBankAccounts(api, 'EUR'));
    const { payments } = ok(await execute(api, [pay('1'), pay('2')]));
    await twice(() => api.post(`/api/bank/files/${payments[0].fileId}/release`));
    const report = statusReport([[{ endToEndId: 'LOST' }, 'ACSC']]);
    await twice(() => tell(api, report));
    const [{ id }] = ok(await api.get('/api/bank/unmatched')).data;
    await twice(() =>
      api.post(`/api/bank/unmatched/${id}/match`, { paymentId: payments[0].paymentId }),
    );
    const resolution = { status: 'rejected', note: 'Case 4711' };
    await twice(() => api.post(`/api/payments/${payments[1].paymentId}/resolve`, resolution));
    const { planId } = ok(await execute(api, [pay('3')]));
    await twice(() => api.post(`/api/plans/${planId}/abort`, { reason: 'Wrong month' }));
    const webhook = ok(
      await api.post('/api/webhooks', { url: 'http://127.0.0.1:9/hidden?token=hidden' }),
      201,
    );
    await twice(() => api.delete(`/api/webhooks/${webhook.webhookId}`));

    expect((await actions(api)).filter((action) => !action.startsWith('bank_account'))).toEqual([
      ...[
        'tenant.created',
        'key.created',
        'account.created',
        'deposit.booked',
        'withdrawal.booked',
      ],
      ...[
        'rates.changed',
        'plan.created',
        'plan.executed',
        'file.released',
        'bank_message.received',
      ],
      ...['payment.matched', 'payment.resolved', 'plan.created', 'plan.executed', 'plan.aborted'],
      ...['webhook.created', 'webhook.deleted'],
    ]);
    const entries = await history(api);
    expect(entries.filter(({ action }) => action.startsWith('bank_account'))).toHaveLength(1);
    const { actor } = ok(await api.get('/api/me'));
    expect(actor).toMatchObject({ type: 'key', name: `...${api.apiKey.slice(-4)}` });
    for (const entry of entries.slice(0, -2)) expect(entry.actor).toEqual(actor);
    expect((await history(api, `subject=${planId.toUpperCase()}`))[0].detail).toEqual({
      reason: 'Wrong month',
    });
    expect((await history(api, `subject=${payments[1].paymentId}`))[0].detail).toMatchObject({
      note: 'Case 4711',
      old: { status: 'submitted' },
      new: { status: 'rejected' },
    });
    for (const secret of ['hidden', webhook.secret, api.apiKey])
      expect(JSON.stringify(entries)).not.toContain(secret);
    expect(await history(it.api, `subject=${planId}`)).toEqual([]);
  });

  test('pages, times and the CSV give each entry once, though many share a millisecond', async () => {
    const api = await it.tenant();
    await deposit(api, 'main', 'EUR', '100');
    await times(15, async () => {
      ok(await execute(api, [transfer('1')]));
      ok(
        await api.post(`/api/plans/${await createPlan(api, [transfer('1')])}/abort`, {
          reason: 'a,"b"\nc',
        }),
      );
    });
    const all = await history(api);
    expect(all).toHaveLength(3 + 15 * 4);
    expect(all.map(({ at }) => at)).toEqual(
      all
        .map(({ at }) => at)
        .sort()
        .reverse(),
    );
    expect(await history(api, '', 1)).toEqual(all);
    for (const action of ['plan.created', 'plan.executed', 'plan.aborted']) {
      const { at } = all.find((entry) => entry.action === action);
      expect(await history(api, `from=${at}`, 7)).toEqual(all.filter((entry) => entry.at >= at));
      expect(await history(api, `to=${at}`, 7)).toEqual(all.filter((entry) => entry.at < at));
    }
    expect(await history(api, 'from=1000-01-01&to=9999-12-31')).toEqual(all);

    const { text } = await api.get('/api/history', undefined, { headers: { accept: 'text/csv' } });
    expect(
      parse(text, { columns: true }).map((row) => [row.at, row.actor, JSON.parse(row.detail)]),
    ).toEqual(all.map(({ at, actor, detail }) => [at, actor.name, detail]));
    for (const query of ['cursor=1_x', 'from=yesterday', 'subject=%00', 'who=x']) {
      refused(await api.get(`/api/history?${query}`), 400, 'validation_failed');
    }
  });

  test("a command's change names the user who ran it, with the old and new values", async () => {
    for (const maxLtv of ['0.5', '0.50'])
      await it.world.cli('tenants', 'set', 'acme', '--max-ltv', maxLtv);
    expect(await actions(it.api, 'subject=acme')).toEqual(['tenant.created', 'tenant.changed']);
    expect((await history(it.api, 'subject=acme'))[0]).toMatchObject({
      actor: { type: 'cli', name: userInfo().username },
      detail: { old: { maxLtv: '0.6' }, new: { maxLtv: '0.5' } },
    });
  });

  test('the database refuses to alter who did what', async () => {
    for (const sql of [
      "UPDATE history SET action = 'x'",
      'DELETE FROM history',
      'TRUNCATE history',
      'UPDATE plans SET created_by = id',
      'UPDATE executions SET executed_by = id',
    ]) {
      await expect(it.world.sql(sql)).rejects.toThrow('the history is append-only');
    }
  });
}
