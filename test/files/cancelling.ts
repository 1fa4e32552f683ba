import { expect, test } from 'vitest';
import { TURKISH_IBAN, openCompany, payTo, releaseFileOf } from '../support/bank-accounts.ts';
import { entry, notification, statusReport, textsIn } from '../support/bank-messages.ts';
import { expectCleanAudit } from '../support/fixture.ts';
import { paymentNow, tell } from '../support/payouts.ts';
import { startReceiver } from '../support/receiver.ts';
import { balances, listAll, ok, pay, refused, statusOf } from '../support/requests.ts';
import { times, until } from '../support/wait.ts';

export function cancelling(it) {
  const cancel = (api, { paymentId }, body?) => api.post(`/api/payments/${paymentId}/cancel`, body);
  const abort = (planId) => it.api.post(`/api/plans/${planId}/abort`);
  const inTwoFiles = async () =>
    (await openCompany(it.api)).run([pay('1'), payTo('2', { IBAN: TURKISH_IBAN })]);
  const statusesOf = async (planId) => {
    const { status, payments } = await statusOf(it.api, planId);
    return [status, ...payments.map((payment) => payment.status)];
  };

  /** Each payment is either refunded or in the file, as its cancellation was told. */
  async function expectRefundedOrSent(api, { payments, account }, answers, xml) {
    const sent = payments.filter((_payment, index) => answers[index].status !== 200);
    for (const answer of answers)
      if (answer.status !== 200) refused(answer, 409, 'too_late_to_cancel');
    expect(textsIn(xml, 'EndToEndId')).toEqual(sent.map(({ endToEndId }) => endToEndId));
    expect((await balances(api, account)).EUR.inFlight).toBe(`${sent.length}.00`);
  }

  test('one payment is refunded once and leaves its file, whose batch then settles for the rest', async () => {
    const company = await openCompany(it.api);
    const { planId, payments } = await company.run([pay('100'), pay('200'), pay('300')]);
    const planner = await it.tenant('acme', ['plans']);
    for (const answer of await times(3, () =>
      cancel(planner, payments[1], { reason: 'Left in May' }),
    ))
      expect(ok(answer).status).toBe('cancelled');
    expect((await balances(it.api, company.account)).EUR).toMatchObject({
      available: '99600.00',
      inFlight: '400.00',
    });
    expect(await listAll(it.api, `/api/bank/files?planId=${planId}`)).toMatchObject([
      { status: 'queued', count: 2, totals: { EUR: '400.00' } },
    ]);
    expect(await listAll(it.api, `/api/history?subject=${payments[1].paymentId}`)).toMatchObject([
      { action: 'payment.cancelled', detail: { reason: 'Left in May' } },
    ]);

    const xml = await releaseFileOf(it.api, payments[0]);
    expect([textsIn(xml, 'InstdAmt'), textsIn(xml, 'CtrlSum')]).toEqual([
      ['100.00', '300.00'],
      ['400.00', '400.00'],
    ]);
    refused(await cancel(it.api, payments[0]), 409, 'too_late_to_cancel');
    ok(await cancel(it.api, payments[1]));
    await tell(
      it.api,
      notification(entry({ batchId: textsIn(xml, 'PmtInfId')[0], amount: '400.00' })),
    );
    expect(await statusesOf(planId)).toEqual([
      'partially_completed',
      'settled',
      'cancelled',
      'settled',
    ]);
  });

  test('a file with none left is cancelled, and abort takes the rest', async () => {
    const { planId, payments } = await inTwoFiles();
    refused(await cancel(await it.tenant(), payments[0]), 404, 'not_found');
    ok(await cancel(it.api, payments[0]));
    refused(
      await it.api.post(`/api/bank/files/${payments[0].fileId}/release`),
      409,
      'file_not_queued',
    );
    expect(await statusesOf(planId)).toEqual(['pending', 'cancelled', 'queued']);
    ok(await abort(planId));
    expect(await statusesOf(planId)).toEqual(['aborted', 'cancelled', 'cancelled']);
  });

  test('abort cancels nothing once one file has left', async () => {
    const { planId, payments } = await inTwoFiles();
    await releaseFileOf(it.api, payments[1]);
    refused(await abort(planId), 409, 'too_late_to_abort');
    expect(await statusesOf(planId)).toEqual(['pending', 'queued', 'submitted']);
  });

  test('a date that passes while the file waits is moved to the day on which it is submitted', async () => {
    const [payment] = (
      await (await openCompany(it.api)).run([pay('1')], { executionDate: '2999-01-02' })
    ).payments;
    expect(payment.executionDate).toBe('2999-01-02');
    await it.world.sql("UPDATE bank_files SET execution_date = '2020-01-02' WHERE id = $1", [
      payment.fileId,
    ]);
    const xml = await releaseFileOf(it.api, payment);
    const today = textsIn(xml, 'CreDtTm')[0].slice(0, 10);
    expect([textsIn(xml, 'Dt'), (await paymentNow(it.api, payment)).executionDate]).toEqual([
      [today],
      today,
    ]);
  });

  test('two files that end at the same moment end their plan, once', async () => {
    const { planId, payments } = await inTwoFiles();
    for (const payment of payments) await releaseFileOf(it.api, payment);
    const letGo = await it.world.hold('SELECT FROM executions WHERE plan_id = $1 FOR UPDATE', [
      planId,
    ]);
    const reports = Promise.all(
      payments.map((payment) => tell(it.api, statusReport([[payment, 'ACSC']]))),
    );
    await it.world.untilBlocked(2);
    await letGo();
    await reports;
    expect((await statusOf(it.api, planId)).history.map(({ status }) => status)).toEqual([
      'pending',
      'completed',
    ]);
  });

  test('cancelling races with release: each payment is refunded or sent, and never both', async () => {
    for (let round = 0; round < 6; round++) {
      const company = await openCompany(it.api);
      const { payments } = await company.run(Array(5).fill(pay('1')));
      const cancelAll = (some) => Promise.all(some.map((payment) => cancel(it.api, payment)));
      const [early, released, late] = await Promise.all([
        cancelAll(payments.slice(0, round)),
        it.api.post(`/api/bank/files/${payments[0].fileId}/release`),
        cancelAll(payments.slice(round)),
      ]);
      await expectRefundedOrSent(
        it.api,
        { ...company, payments },
        [...early, ...late],
        released.json.xml ?? '',
      );
    }
  });

  test('abort races with the release of one file: all is refunded, or nothing', async () => {
    for (let round = 0; round < 6; round++) {
      const { planId, payments } = await inTwoFiles();
      const requests = [
        () => abort(planId),
        () => it.api.post(`/api/bank/files/${payments[1].fileId}/release`),
      ];
      await Promise.all((round % 2 ? requests : requests.toReversed()).map((send) => send()));
      expect([
        ['aborted', 'cancelled', 'cancelled'],
        ['pending', 'queued', 'submitted'],
      ]).toContainEqual(await statusesOf(planId));
    }
  });

  test('cancelling races with the gateway, whichever reaches the file first', async () => {
    const [api, bank] = [await it.tenant('wired'), await startReceiver()];
    it.world.onClose(bank.close);
    const worker = await it.world.serve({ BANK_URL: bank.url, BANK_TENANT: 'wired' }, [
      '--role',
      'worker',
    ]);
    // Started ahead and held still, since starting may take longer than a request waits for a lock.
    worker.child.kill('SIGSTOP');
    const runs = await times(2, async () => {
      const company = await openCompany(api);
      const { payments } = await company.run(Array(3).fill(pay('1')));
      const letGo = await it.world.hold('SELECT FROM bank_files WHERE id = $1 FOR UPDATE', [
        payments[0].fileId,
      ]);
      return { ...company, payments, letGo };
    });
    // Before the worker for one file, and behind it for the other.
    const early = cancel(api, runs[0].payments[0]);
    await it.world.untilBlocked(1);
    worker.child.kill('SIGCONT');
    await it.world.untilBlocked(3);
    const late = [runs[0].payments.slice(1), runs[1].payments].map((payments) =>
      payments.map((payment) => cancel(api, payment)),
    );
    await Promise.all(runs.map(({ letGo }) => letGo()));

    for (const [index, run] of runs.entries()) {
      const answers = await Promise.all(index === 0 ? [early, ...late[0]] : late[1]);
      const messageId = run.payments[0].fileId.replaceAll('-', '').toUpperCase();
      const isSent = answers.some(({ status }) => status !== 200);
      const request =
        isSent &&
        (await until('the file', () => bank.requests.find(({ body }) => body.includes(messageId))));
      await expectRefundedOrSent(api, run, answers, request ? request.body : '');
    }
    await worker.kill();
    await expectCleanAudit(it.world);
  });
}
