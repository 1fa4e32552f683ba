import { beforeAll, expect, test } from 'vitest';
import { statusReport, textsIn } from '../support/bank-messages.ts';
import { expectCleanAudit } from '../support/fixture.ts';
import {
  OWN_ACCOUNT,
  openBankAccounts,
  payOut,
  paymentNow,
  resolve,
  tell,
} from '../support/payouts.ts';
import {
  execute,
  faults,
  listAll,
  ok,
  openAccount,
  pay,
  refused,
  setRates,
  statusOf,
  swap,
  transfer,
} from '../support/requests.ts';
import { until } from '../support/wait.ts';

export function portal(it) {
  beforeAll(() => openBankAccounts(it.api, 'EUR', 'USD', 'JPY'));
  const submitted = async (...payouts) => (await payOut(it.api, ...payouts)).release();
  const say = (payment, status, reason?) => tell(it.api, statusReport([[payment, status, reason]]));

  test('a bank account is named for each currency, and can be replaced', async () => {
    const api = await it.tenant();
    await openBankAccounts(api, 'EUR');
    ok(
      await api.put('/api/bank/accounts/eur', {
        name: 'New',
        accountNumber: '00 123',
        BIC: 'chas us33',
      }),
    );
    expect(ok(await api.get('/api/bank/accounts')).data).toMatchObject([
      { asset: 'EUR', name: 'New', accountNumber: '00123', BIC: 'CHASUS33' },
    ]);
    expect(faults(await api.put('/api/bank/accounts/BTC', OWN_ACCOUNT)).asset).toMatch(/ISO 4217/);
    expect(faults(await api.put('/api/bank/accounts/EUR', { ...OWN_ACCOUNT, BIC: '' }))).toEqual({
      BIC: 'is required',
    });
  });

  test('payments and their file commit with the execution or not at all, and no job waits for a portal', async () => {
    const counts = () =>
      Promise.all(
        [
          'payments',
          'bank_files',
          "graphile_worker.jobs WHERE key IS NOT NULL AND task_identifier ~ '^send'",
        ].map((from) => it.world.count(from)),
      );
    const before = await counts();
    const added = async () => (await counts()).map((count, index) => count - before[index]);
    const account = await openAccount(it.api, { EUR: '30' });
    refused(
      await execute(it.api, [pay('10'), pay('20'), transfer('1')], { account }),
      422,
      'insufficient_funds',
    );
    expect(await added()).toEqual([0, 0, 0]);
    const { status, payments } = ok(
      await execute(it.api, [transfer('1'), pay('10'), pay('19')], { account }),
    );
    expect(await added()).toEqual([2, 1, 0]);
    expect(status).toBe('pending');
    expect(payments[1]).toMatchObject({
      step: 2,
      asset: 'EUR',
      amount: '19.00',
      status: 'queued',
      reason: null,
      returnedAmount: null,
      needsAttention: false,
    });
  });

  test('a payout that only a swap makes too large is refused', async () => {
    await setRates(it.api, { JPY: '200' });
    const account = await openAccount(it.api, { EUR: '5000000000' });
    const answer = await execute(
      it.api,
      [swap('EUR', 'JPY', { amount: '5000000000' }), pay({ step: 0 }, 'JPY')],
      { account },
    );
    expect(refused(answer, 422, 'amount_too_large').step).toBe(1);
  });

  test('a file is released once, and only then downloads, always the same', async () => {
    const run = await payOut(it.api, '10', '5', '20');
    const path = `/api/bank/files/${run.payment.fileId}`;
    refused(await it.api.get(path), 409, 'file_not_submitted');
    const { xml } = await run.release();
    refused(await it.api.post(`${path}/release`), 409, 'file_not_queued');
    expect(await it.api.get(path)).toMatchObject({
      text: xml,
      headers: { 'content-type': 'application/xml' },
    });
    refused(await (await it.tenant('acme', ['read'])).get(path), 403, 'forbidden');
    refused(await (await it.tenant()).get(path), 404, 'not_found');

    expect(textsIn(xml, 'EndToEndId')).toEqual(run.payments.map(({ endToEndId }) => endToEndId));
    expect(textsIn(xml, 'CtrlSum')).toEqual(['35.00', '35.00']);
    expect(await run.statuses()).toEqual(Array(3).fill('submitted'));
    expect(await listAll(it.api, `/api/bank/files?planId=${run.planId}`)).toMatchObject([
      { status: 'submitted', messageId: textsIn(xml, 'MsgId')[0] },
    ]);
  });

  test('abort refunds a queued file once; the swap stands, and so does the reference', async () => {
    await setRates(it.api, { USD: '2' });
    const run = await payOut(it.api, swap('USD', 'EUR', { amount: '100' }), pay({ step: 0 }));
    for (let again = 0; again < 2; again++)
      expect(ok(await run.abort())).toEqual({ planId: run.planId, status: 'aborted' });
    expect([await run.funds(), await run.statuses()]).toEqual([['1050.00', '0.00'], ['cancelled']]);
    expect((await statusOf(it.api, run.planId)).history.map(({ status }) => status)).toEqual([
      'pending',
      'aborted',
    ]);
    refused(await it.api.post(`/api/plans/${run.planId}/execute`), 409, 'plan_already_executed');
    refused(
      await it.api.post(`/api/bank/files/${run.payment.fileId}/release`),
      409,
      'file_not_queued',
    );
    expect(await it.world.count('graphile_worker.jobs WHERE key = $1', [run.payment.fileId])).toBe(
      0,
    );
    refused(await (await submitted('1')).abort(), 409, 'too_late_to_abort');

    const terms = { account: run.account, reference: 'paid-once' };
    ok(
      await it.api.post(`/api/plans/${ok(await execute(it.api, [pay('1')], terms)).planId}/abort`),
    );
    refused(
      await it.api.post('/api/plans', { creator: 'a', steps: [pay('1')], ...terms }),
      409,
      'duplicate_reference',
    );
  });

  test('resolve settles or refunds an open payment, once', async () => {
    const run = await submitted('100', '10');
    for (let again = 0; again < 2; again++) {
      expect(ok(await resolve(it.api, run.payments[0], 'rejected'))).toMatchObject({
        status: 'rejected',
        note: 'Asked the bank',
      });
      ok(await resolve(it.api, run.payments[1], 'settled'));
    }
    expect([await run.funds(), await run.status()]).toEqual([
      ['990.00', '0.00'],
      'partially_completed',
    ]);
    refused(
      await resolve(it.api, (await payOut(it.api, '1')).payment, 'settled'),
      409,
      'payment_not_submitted',
    );
    refused(await resolve(await it.tenant(), run.payment, 'settled'), 404, 'not_found');
  });

  test('settling a refunded payment takes the refund back, though it has been spent', async () => {
    const run = await submitted('600');
    await say(run.payment, 'RJCT', 'AC04');
    await say(run.payment, 'ACSC');
    expect(
      await listAll(it.api, `/api/payments?needsAttention=true&planId=${run.planId}`),
    ).toMatchObject([{ attentionReason: 'settled_after_refund' }]);

    ok(await execute(it.api, [transfer('500')], { account: run.account }));
    expect(ok(await resolve(it.api, run.payment, 'settled'))).toMatchObject({
      status: 'settled',
      needsAttention: false,
    });
    expect([await run.funds(), await run.status()]).toEqual([['-100.00', '0.00'], 'completed']);
    expect(
      await listAll(
        it.api,
        `/api/payments?needsAttention=false&status=settled&planId=${run.planId}`,
      ),
    ).toHaveLength(1);
  });

  test('a payment with no outcome after five days needs attention, and is not refunded', async () => {
    const [old, recent] = [await submitted('1'), await submitted('1')];
    await it.world.sql(
      "UPDATE bank_files SET submitted_at = now() - interval '6 days', execution_date = current_date - 6 WHERE id = $1",
      [old.payment.fileId],
    );
    await it.world.sql("SELECT graphile_worker.add_job('flag_overdue_payments')");
    await until(
      'it is flagged',
      async () => (await paymentNow(it.api, old.payment)).attentionReason === 'no_outcome',
    );
    expect(await old.funds()).toEqual(['999.00', '1.00']);
    expect((await paymentNow(it.api, recent.payment)).needsAttention).toBe(false);
    await say(old.payment, 'ACSC');
    expect((await paymentNow(it.api, old.payment)).needsAttention).toBe(false);
  });

  test('audit ties inFlight and settlements to payments', async () => {
    const { payment, account } = await submitted('7');
    await expectCleanAudit(it.world);
    await it.world.sql("UPDATE payments SET status = 'settled' WHERE id = $1", [payment.paymentId]);
    const { code, stdout } = await it.world.cli('audit');
    expect(code).toBe(1);
    expect(stdout).toContain(`"${account}": expected EUR 0.00, found EUR 7.00`);
    expect(stdout).toContain(
      `"payment ${payment.paymentId} ${account} inFlight": expected EUR -7.00, found EUR 0.00`,
    );
  });
}
