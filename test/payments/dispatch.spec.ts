import { beforeAll, expect, test } from 'vitest';
import { statusReport, textsIn } from '../support/bank-messages.ts';
import { client } from '../support/client.ts';
import { expectCleanAudit, useService } from '../support/fixture.ts';
import { passSeconds } from '../support/job-engine.ts';
import { openBankAccounts, payOut, paymentNow, resolve, tell } from '../support/payouts.ts';
import { startReceiver } from '../support/receiver.ts';
import { createPlan, ok, openAccount, pay, refused } from '../support/requests.ts';
import { sleep, times, until } from '../support/wait.ts';

let api, bank, answer, worker;
// This instance sends nothing, so its gateway's tenant may as well be one that does not exist.
const env = { BANK_TENANT: 'mistyped' };
beforeAll(async () => {
  bank = await startReceiver((...exchange) => answer(...exchange));
  env.BANK_URL = bank.url;
  return bank.close;
});
const it = useService(env, ['--role', 'api']);

const verdictOn = ({ body }, fileStatus, fileReason?) =>
  statusReport([], { fileId: textsIn(body, 'MsgId')[0], fileStatus, fileReason });
const settleAll = (request, response) => response.end(verdictOn(request, 'ACSC'));
const lockFile = (run) =>
  it.world.hold('SELECT FROM bank_files WHERE id = $1 FOR UPDATE', [run.payment.fileId]);

const jobsOf = ({ payment }, condition = 'true') =>
  it.world.count(`graphile_worker.jobs WHERE key = $1 AND ${condition}`, [payment.fileId]);

/** A worker is costly to start, so the one that takes over in a test serves the next. */
const startWorker = () =>
  it.world.serve({ BANK_URL: bank.url, BANK_TOKEN: 'gateway-secret', BANK_TENANT: 'wired' }, [
    '--role',
    'worker',
  ]);

beforeAll(async () => {
  const { server } = await it.instance({ BANK_TENANT: 'wired' });
  api = client(server.url, await it.world.apiKey('wired'));
  await openBankAccounts(api, 'EUR');
  worker = await startWorker();
});

/** The gateway starts afresh, and answers like this. */
function answerWith(handle) {
  bank.requests.length = 0;
  answer = handle;
}

/** The worker sees none of what `prepare` does until all of it is done. */
async function whilePaused(prepare) {
  worker.child.kill('SIGSTOP');
  return prepare().finally(() => worker.child.kill('SIGCONT'));
}

function expectOneFile(requests, run) {
  const headers = {
    'content-type': 'application/xml',
    'idempotency-key': run.messageId,
    authorization: 'Bearer gateway-secret',
  };
  for (const request of requests)
    expect(request).toMatchObject({ headers, body: requests[0].body });
}

test('a mistyped BANK_TENANT is warned of at start-up', () => {
  expect(it.server.stdout).toMatch(/"level":40.*"tenant":"mistyped".*BANK_TENANT names no tenant/);
  expect(worker.stdout).not.toContain('BANK_TENANT');
});

test('no HTTP failure refunds: the same bytes are resent, and lasting trouble is flagged until it ends', async () => {
  const failures = [
    (response) => response.destroy(),
    ...[503, 400, 404].map((code) => (response) => response.writeHead(code).end('RJCT')),
  ];
  answerWith((_request, response, count) =>
    (failures[count - 1] ?? (() => response.end('OK')))(response),
  );
  const run = await payOut(api, '100');
  await openBankAccounts(it.api, 'EUR');
  const ofAnotherTenant = await payOut(it.api, '1');

  await until(
    'attention',
    async () => (await paymentNow(api, run.payment)).attentionReason === 'delivery_unconfirmed',
  );
  expect(ok(await api.get(`/api/bank/files?planId=${run.planId}`)).data).toMatchObject([
    { attempts: 4, lastError: 'HTTP 404' },
  ]);
  await passSeconds(it.world, 4);
  await until('the 2xx', async () => !(await paymentNow(api, run.payment)).needsAttention);
  expect([await run.funds(), await run.statuses(), bank.requests.length]).toEqual([
    ['900.00', '100.00'],
    ['submitted'],
    5,
  ]);
  expectOneFile(bank.requests, run);
  expect([await ofAnotherTenant.statuses(), await jobsOf(ofAnotherTenant)]).toEqual([
    ['queued'],
    0,
  ]);
  expect(worker.stdout).not.toMatch(/gateway-secret|DE89/);
});

test('a file gets no job where there is no gateway, and is sent by a worker that has one', async () => {
  answerWith(settleAll);
  const run = await whilePaused(async () => {
    const queued = await payOut(client(it.server.url, api.apiKey), '1');
    expect(await jobsOf(queued)).toBe(0);
    return queued;
  });
  await until('it is settled', async () => (await run.status()) === 'completed');
  expect(bank.requests).toHaveLength(1);
});

test('after a resend, only a precise rejection refunds', async () => {
  answerWith((_request, response, count) => response.writeHead(count === 1 ? 500 : 202).end());
  const run = await payOut(api, '1', '2', '4', '8', '16');
  await until('a resend', () => bank.requests.length === 2);
  const reasons = [undefined, 'NARR', 'MS03', 'own code', 'AC04'];
  await tell(
    api,
    statusReport(run.payments.map((payment, index) => [payment, 'RJCT', reasons[index]])),
  );
  expect(await run.funds()).toEqual(['985.00', '15.00']);
  expect((await paymentNow(api, run.payment)).attentionReason).toBe('rejected_after_resend');
});

test('a send holds no transaction and blocks resolve; a report, resolve or release stops sending', async () => {
  const held = [];
  answerWith((_request, response) => held.push(response));
  const [reported, resolved, released] = await whilePaused(async () => [
    await payOut(api, '1'),
    await payOut(api, '1', '2'),
    await (await payOut(api, '1')).release(),
  ]);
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

  const sent = bank.requests.length;
  answerWith(settleAll);
  await passSeconds(it.world, 30);
  worker = await startWorker();
  const later = await payOut(api, '1');
  await until('a later file is sent', async () => (await later.status()) === 'completed');
  expect([sent, bank.requests.length]).toEqual([2, 1]);
  expect(await Promise.all([reported, resolved, released].map((run) => jobsOf(run)))).toEqual([
    0, 0, 0,
  ]);
});

test('abort racing dispatch: a file is sent or refunded, never both', async () => {
  answerWith(settleAll);
  const second = await startWorker();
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
  await second.kill('SIGTERM');
});

test.each([
  ['abort', 'worker'],
  ['worker', 'abort'],
])('%s and %s, waiting for the file in that order, take turns', async (...order) => {
  answerWith(settleAll);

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
  await until(
    'the worker is done',
    async () =>
      (await it.world.count(
        "graphile_worker.jobs WHERE task_identifier = 'send_bank_file:wired'",
      )) === 0,
  );
  expect([bank.requests.length, await run.funds()]).toEqual(
    isAborted ? [0, ['1000.00', '0.00']] : [1, ['900.00', '0.00']],
  );
});

test('another worker takes over from one that is killed before, during or after the send', async () => {
  const requestsFor = ({ messageId }) =>
    bank.requests.filter(({ headers }) => headers['idempotency-key'] === messageId);
  let unlockAnswered;
  answerWith(async (request, response) => {
    const isFirstOf = (run) => requestsFor(run)[0] === request;
    if (isFirstOf(during)) return;
    if (!requestsFor(after).includes(request)) return settleAll(request, response);
    if (!isFirstOf(after)) return response.end(verdictOn(request, 'RJCT', 'DU01'));
    const unlock = await lockFile(after);
    response.end(verdictOn(request, 'ACSC'), () => (unlockAnswered = unlock));
  });
  const [unlockUnsent, before, during, after] = await whilePaused(async () => {
    const runs = await times(3, () => payOut(api, '100'));
    return [await lockFile(runs[0]), ...runs];
  });
  await until('the job is taken', () => jobsOf(before, 'locked_at IS NOT NULL'));
  await until('the send and the answer', () => requestsFor(during).length > 0 && unlockAnswered);
  await worker.kill();
  await Promise.all([unlockUnsent(), unlockAnswered()]);
  await passSeconds(it.world, 30);
  worker = await startWorker();

  for (const run of [before, during]) {
    await until('completion', async () => (await run.status()) === 'completed');
    expect(await run.funds()).toEqual(['900.00', '0.00']);
  }
  expect([before, during].map((run) => requestsFor(run).length)).toEqual([1, 2]);
  // A bank that calls the resend a duplicate gets no refund made.
  await until(
    'attention',
    async () => (await paymentNow(api, after.payment)).attentionReason === 'rejected_as_duplicate',
  );
  expect(await after.funds()).toEqual(['900.00', '100.00']);
  for (const run of [during, after]) expectOneFile(requestsFor(run), run);
});

test('the books are clean after all of that', () => expectCleanAudit(it.world));
