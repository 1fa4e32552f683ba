import { describe, expect, test } from 'vitest';
import { statusReport, textsIn } from '../support/bank-messages.ts';
import { expectCleanAudit, useService } from '../support/fixture.ts';
import { openBankAccounts, payOut, paymentNow, resolve, tell } from '../support/payouts.ts';
import { startReceiver } from '../support/receiver.ts';
import { createPlan, newKey, ok, openAccount, pay, refused } from '../support/requests.ts';
import { sleep, times, until } from '../support/wait.ts';

const it = useService({}, ['--role', 'api']);
const verdictOn = ({ body }, fileStatus, fileReason?) =>
  statusReport([], { fileId: textsIn(body, 'MsgId')[0], fileStatus, fileReason });
const settleAll = (request, response) => response.end(verdictOn(request, 'ACSC'));
const lockFile = (run) =>
  it.world.hold('SELECT FROM bank_files WHERE id = $1 FOR UPDATE', [run.payment.fileId]);

/** A new tenant with a gateway of its own. */
async function wired(handle) {
  const [name, bank] = [newKey(), await startReceiver(handle)];
  it.world.onClose(bank.close);
  const api = await it.tenant(name);
  await openBankAccounts(api, 'EUR');
  const env = { BANK_URL: bank.url, BANK_TOKEN: 'gateway-secret', BANK_TENANT: name };
  return { api, bank, startWorker: () => it.world.serve(env, ['--role', 'worker']) };
}

function expectOneFile({ requests }, run) {
  const headers = {
    'content-type': 'application/xml',
    'idempotency-key': run.messageId,
    authorization: 'Bearer gateway-secret',
  };
  for (const request of requests)
    expect(request).toMatchObject({ headers, body: requests[0].body });
}

test('a mistyped BANK_TENANT is warned of at start-up', async () => {
  const { bank, startWorker } = await wired();
  const env = { BANK_URL: bank.url, BANK_TENANT: 'mistyped' };
  const [right, wrong] = [await startWorker(), await it.world.serve(env, ['--role', 'worker'])];
  await Promise.all([right.kill('SIGTERM'), wrong.kill('SIGTERM')]);
  expect(wrong.stdout).toMatch(/"level":40.*"tenant":"mistyped".*BANK_TENANT names no tenant/);
  expect(right.stdout).not.toContain('BANK_TENANT');
});

test('no HTTP failure refunds: the same bytes are resent, and lasting trouble is flagged until it ends', async () => {
  const failures = [
    (response) => response.destroy(),
    ...[503, 400, 404].map((code) => (response) => response.writeHead(code).end('RJCT')),
  ];
  const { api, bank, startWorker } = await wired((_request, response, count) =>
    (failures[count - 1] ?? (() => response.end('OK')))(response),
  );
  const [run, worker] = [await payOut(api, '100'), await startWorker()];
  await openBankAccounts(it.api, 'EUR');
  const ofAnotherTenant = await payOut(it.api, '1');

  await until(
    'attention',
    async () => (await paymentNow(api, run.payment)).attentionReason === 'delivery_unconfirmed',
  );
  expect(ok(await api.get('/api/bank/files')).data).toMatchObject([
    { attempts: 4, lastError: 'HTTP 404' },
  ]);
  await until('the 2xx', async () => !(await paymentNow(api, run.payment)).needsAttention);
  expect([await run.funds(), await run.statuses(), bank.requests.length]).toEqual([
    ['900.00', '100.00'],
    ['submitted'],
    5,
  ]);
  expectOneFile(bank, run);
  expect(await ofAnotherTenant.statuses()).toEqual(['queued']);
  expect(worker.stdout).not.toMatch(/gateway-secret|DE89/);
  await worker.kill();
});

test('after a resend, only a precise rejection refunds', async () => {
  const { api, bank, startWorker } = await wired((_request, response, count) =>
    response.writeHead(count === 1 ? 500 : 202).end(),
  );
  const [run, worker] = [await payOut(api, '1', '2', '4', '8', '16'), await startWorker()];
  await until('a resend', () => bank.requests.length === 2);
  const reasons = [undefined, 'NARR', 'MS03', 'own code', 'AC04'];
  await tell(
    api,
    statusReport(run.payments.map((payment, index) => [payment, 'RJCT', reasons[index]])),
  );
  expect(await run.funds()).toEqual(['985.00', '15.00']);
  expect((await paymentNow(api, run.payment)).attentionReason).toBe('rejected_after_resend');
  await worker.kill();
});

test('a send holds no transaction and blocks resolve; a report, resolve or release stops sending', async () => {
  const held = [];
  const { api, bank, startWorker } = await wired((_request, response) => held.push(response));
  const [reported, resolved] = [await payOut(api, '1'), await payOut(api, '1', '2')];
  await (await payOut(api, '1')).release();
  const worker = await startWorker();
  await until('both sends', () => held.length === 2);

  expect(await it.world.sql('SELECT FROM bank_files FOR UPDATE NOWAIT')).not.toEqual([]);
  expect(await resolved.statuses()).toEqual(['submitted', 'submitted']);
  refused(await resolved.abort(), 409, 'too_late_to_abort');
  const during = await resolve(api, resolved.payment, 'rejected');
  expect([during.json.error, during.headers['x-should-retry']]).toEqual([
    'send_in_progress',
    'true',
  ]);

  await tell(api, statusReport([[reported.payment, 'RCVD']]));
  // The worker records both failures as it stops, and so cannot resend before the operator acts.
  worker.child.kill('SIGTERM');
  await until('the worker is stopping', () => worker.stdout.includes('Finishing'));
  for (const response of held) response.writeHead(500).end();
  expect(await worker.exited).toBe(0);
  ok(await resolve(api, resolved.payment, 'rejected'));
  expect((await paymentNow(api, resolved.payments[1])).attentionReason).toBe(
    'delivery_unconfirmed',
  );

  const next = await startWorker();
  await sleep(2000);
  expect(bank.requests).toHaveLength(2);
  await next.kill();
});

test('abort racing dispatch: a file is sent or refunded, never both', async () => {
  const { api, bank, startWorker } = await wired(settleAll);
  const workers = await times(2, startWorker);
  const account = await openAccount(api, { EUR: '100' });
  const sent = [];
  for (let round = 0; round < 40; round++) {
    const path = `/api/plans/${await createPlan(api, [pay('1')], { account })}`;
    const { payments } = ok(await api.post(`${path}/execute`));
    if (round % 4) await sleep(round % 10);
    if ((await api.post(`${path}/abort`)).status !== 200) sent.push(payments[0].endToEndId);
  }
  await until(
    'all is settled',
    async () => ok(await api.get(`/api/accounts/${account}`)).balances.EUR.inFlight === '0.00',
  );
  expect(bank.requests.flatMap(({ body }) => textsIn(body, 'EndToEndId')).sort()).toEqual(
    sent.sort(),
  );
  expect(ok(await api.get(`/api/accounts/${account}`)).balances.EUR.available).toBe(
    `${100 - sent.length}.00`,
  );
  await Promise.all(workers.map((worker) => worker.kill()));
});

test.each([
  ['abort', 'worker'],
  ['worker', 'abort'],
])('%s and %s, waiting for the file in that order, take turns', async (...order) => {
  const { api, bank, startWorker } = await wired(settleAll);
  // Started now and paused, since starting may take longer than a request waits for a lock.
  const worker = await startWorker();
  worker.child.kill('SIGSTOP');
  const run = await payOut(api, '100');
  const release = await lockFile(run);
  let abort;
  for (const [index, who] of order.entries()) {
    if (who === 'abort') abort = run.abort();
    else worker.child.kill('SIGCONT');
    await it.world.untilBlocked(index + 1);
  }
  await release();
  const isAborted = (await abort).status === 200 || (await run.abort()).status === 200;
  expect(await worker.kill('SIGTERM')).toBe(0);
  expect([bank.requests.length, await run.funds()]).toEqual(
    isAborted ? [0, ['1000.00', '0.00']] : [1, ['900.00', '0.00']],
  );
});

describe.concurrent('another worker takes over from one that is killed', () => {
  const hasJob = (run) =>
    it.world.count('graphile_worker.jobs WHERE key = $1 AND locked_at IS NOT NULL', [
      run.payment.fileId,
    ]);

  test('before the send', async () => {
    const { api, bank, startWorker } = await wired(settleAll);
    const run = await payOut(api, '100');
    const release = await lockFile(run);
    const worker = await startWorker();
    await until('the job is taken', () => hasJob(run));
    await worker.kill();
    await release();
    await startWorker();
    await until('completion', async () => (await run.status()) === 'completed', 60);
    expect([bank.requests.length, await run.funds()]).toEqual([1, ['900.00', '0.00']]);
  });

  test('during the send', async () => {
    const { api, bank, startWorker } = await wired(
      (request, response, count) => count > 1 && settleAll(request, response),
    );
    const [run, worker] = [await payOut(api, '100'), await startWorker()];
    await until('the send', () => bank.requests.length === 1);
    await worker.kill();
    await startWorker();
    await until('completion', async () => (await run.status()) === 'completed', 60);
    expect([bank.requests.length, await run.funds()]).toEqual([2, ['900.00', '0.00']]);
    expectOneFile(bank, run);
  });

  test('after the send, and a bank that calls the resend a duplicate gets no refund made', async () => {
    let release;
    const { api, bank, startWorker } = await wired(async (request, response, count) => {
      if (count > 1) return response.end(verdictOn(request, 'RJCT', 'DU01'));
      const unlock = await lockFile(run);
      response.end(verdictOn(request, 'ACSC'), () => (release = unlock));
    });
    const run = await payOut(api, '100');
    const worker = await startWorker();
    await until('the answer', () => release);
    await worker.kill();
    await release();
    await startWorker();
    await until(
      'attention',
      async () => (await paymentNow(api, run.payment)).attentionReason === 'rejected_as_duplicate',
      60,
    );
    expect(await run.funds()).toEqual(['900.00', '100.00']);
    expectOneFile(bank, run);
  });
});

test('the books are clean after all of that', () => expectCleanAudit(it.world));
