import { addWorkingDays } from '../../dist/src/banking/accounts/working-days.js';
import { once } from 'node:events';
import { renameSync } from 'node:fs';
import net from 'node:net';
import { beforeAll, expect } from 'vitest';
import { statusReport, textsIn } from '../support/bank-messages.ts';
import { connect, customerOf } from '../support/connections.ts';
import { newWorld, useService } from '../support/fixture.ts';
import { LONG_LEASES, SHORT_LEASES } from '../support/leases.ts';
import { payOut, paymentNow, resolve, tell } from '../support/payouts.ts';
import { startReceiver } from '../support/receiver.ts';
import { execute, metric, ok, openAccount, pay, refused } from '../support/requests.ts';
import { fingerprint, newSshKey } from '../support/sftp-bank.ts';
import { times, until } from '../support/wait.ts';
import { cliOf, testWithCustomer } from './support.ts';

const env = { ...LONG_LEASES, BANK_TENANT: 'gated' };
let gateway;
beforeAll(async () => {
  gateway = await startReceiver((_request, response) => response.end());
  env.BANK_URL = gateway.url;
  return gateway.close;
});
const it = useService(env);
const test = testWithCustomer(it);

const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
const refuse = (wanted) => (step) => {
  if (step === wanted) throw Object.assign(new Error(), { code: 'EACCES' });
};
const errorOn = (customer, run) =>
  until('an error on the file', async () => (await customer.file(run)).lastError);

// This one reads metrics, which count every tenant's connections, so it runs alone.
test('until it has signed in, files stay queued, and one cancelled or released meanwhile is never sent', async ({
  customer,
}) => {
  await customer.connect({ hostKey: fingerprint(newSshKey()) });
  const { api, bank } = customer;
  const [kept, cancelled, released] = await times(3, () => payOut(api, '1'));
  expect(await errorOn(customer, kept)).toContain(`host key is ${bank.settings.hostKey}`);
  expect((await customer.connection()).lastError).toMatch(/host key/);
  expect([bank.counts, await kept.statuses()]).toEqual([{}, ['queued']]);
  expect(await metric(api, 'connections_failing')).toBe(1);
  await until(
    'the poll is overdue',
    async () => (await metric(api, 'connection_poll_overdue_seconds')) > 0,
  );

  refused(await customer.download(kept), 409, 'send_in_progress');
  ok(await cancelled.abort());
  await released.release();
  const cli = cliOf(it, customer);
  await expect(cli('remove')).rejects.toThrow(/1 unsent file/);
  await cli('set', '--host-key', bank.settings.hostKey);
  await customer.untilOver(kept);
  await customer.untilPolled();
  expect(bank.taken.map(({ name }) => name)).toEqual([`${kept.messageId}.xml`]);
  expect(await customer.connection()).toMatchObject({ lastError: null, unsentFiles: 0 });
  expect(await metric(api, 'connections_failing')).toBe(0);
});

test("a file's connection is fixed at execute, and wins over BANK_URL", async () => {
  const customer = await customerOf(it, undefined, 'gated');
  const { api, bank } = customer;
  bank.onStep = refuse('before LOGIN');
  await customer.connect();
  const viaConnection = await payOut(api, '1');
  await cliOf(it, customer)('detach', '--bank-account', customer.bankAccountId);
  const viaGateway = await payOut(api, '2');
  await until('the gateway has a file', () => gateway.requests.length > 0);
  bank.onStep = () => {};
  await customer.untilOver(viaConnection);
  expect(bank.taken.map(({ name }) => name)).toEqual([`${viaConnection.messageId}.xml`]);
  expect(gateway.requests.map(({ headers }) => headers['idempotency-key'])).toEqual([
    viaGateway.messageId,
  ]);
  await customer.disconnect();
});

test.concurrent('banks that hang delay no other, and hold no transaction', async ({ customer }) => {
  const sockets = [];
  const silent = net.createServer((socket) => sockets.push(socket.on('error', () => {})));
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  it.world.onClose(() => (silent.close(), sockets.forEach((socket) => socket.destroy())));
  const [healthy, stalled] = [await (await customerOf(it)).connect(), await customer.connect()];
  const settings = { ...stalled.bank.settings, port: silent.address().port };
  await times(40, (index) => connect(it.world, stalled.tenant, `silent-${index}`, settings, []));
  const reached = stalled.bank.at('before WRITE', () => new Promise(() => {}));
  const slowRun = await payOut(stalled.api, '1');
  await reached;
  await until('all forty hang', () => sockets.length >= 40);

  await healthy.untilOver(await payOut(healthy.api, '1'));
  await it.world.sql('SELECT FROM bank_files WHERE id = $1 FOR UPDATE NOWAIT', [
    slowRun.payment.fileId,
  ]);
  await healthy.disconnect();
  expect([sockets.length, stalled.bank.taken]).toEqual([40, []]);
  await stalled.disconnect();
});

test.concurrent(
  'a file is written as a part in the staging folder, renamed into the outbox, and noted in the history',
  async ({ customer }) => {
    await customer.connect({ staging: '/staging', pollSeconds: 3600 });
    const { api, bank } = customer;
    await until('the first poll', async () => (await customer.connection()).lastPolledAt);
    const opened = bank.at('before OPEN', () => {});
    const run = await payOut(api, ...Array(300).fill('1'));
    await customer.untilOver(run);

    expect(await opened).toBe(`/staging/${run.messageId}.1.part`);
    const xml = (await customer.download(run)).text;
    expect(bank.taken).toEqual([{ name: `${run.messageId}.xml`, bytes: Buffer.from(xml) }]);
    expect(textsIn(xml, 'EndToEndId')).toHaveLength(300);
    expect(await customer.file(run)).toMatchObject({ connection: 'house', lastError: null });
    const history = ok(await api.get(`/api/history?subject=${run.payment.fileId}`)).data;
    expect(history.filter(({ action }) => action !== 'file.downloaded')).toMatchObject([
      { action: 'file.sent', actor: { type: 'system' }, detail: { connection: 'house' } },
    ]);
  },
);

test.concurrent(
  'a file waits until its date is at most --days-ahead working days away',
  async ({ customer }) => {
    await customer.connect({ daysAhead: 2 });
    const account = await openAccount(customer.api, { EUR: '10' });
    const on = async (executionDate) =>
      ok(await execute(customer.api, [pay('1')], { account, executionDate }));
    const ahead = (count) => addWorkingDays('TARGET', inDays(0), count);
    const [later, due] = [await on(ahead(4)), await on(ahead(2))];
    await customer.untilOver({ payment: due.payments[0] });
    await customer.untilPolled();
    expect(await customer.file(later)).toMatchObject({ status: 'queued', lastError: null });
    await it.world.sql('UPDATE bank_files SET execution_date = $2 WHERE plan_id = $1', [
      later.planId,
      ahead(2),
    ]);
    await until('its day comes', () => customer.bank.taken.length === 2);
  },
);

test.concurrent(
  'new files do not hammer a server that refuses the login, and a backlog shares one sign-in',
  async ({ customer }) => {
    const { api, bank } = customer;
    bank.onStep = refuse('before LOGIN');
    await customer.connect({ pollSeconds: 4 });
    const startedAt = Date.now();
    const runs = await times(20, () => payOut(api, '1'));
    expect(await errorOn(customer, runs.at(-1))).toMatch(/refused the login/);
    const refusals = bank.counts['before LOGIN'];
    expect(refusals).toBeLessThanOrEqual(1 + (Date.now() - startedAt) / 1000);

    const sessionsUsed = new Set();
    bank.onStep = (step) =>
      void (step === 'before RENAME' && sessionsUsed.add(bank.counts['before LOGIN']));
    await until('all are taken', () => bank.taken.length === 20);
    expect([sessionsUsed.size, bank.mostSessions]).toEqual([1, 1]);
  },
);

test.concurrent(
  'retries are not second copies, so a vague rejection still refunds',
  async ({ customer }) => {
    await customer.connect();
    const { api, bank } = customer;
    bank.onStep = refuse('before WRITE');
    const run = await payOut(api, '100');
    expect(await errorOn(customer, run)).toMatch(/^Cannot write \/out\/.*part: Permission denied/);
    expect((await customer.connection()).lastError).toMatch(/^Cannot write/);
    await until('a retry', () => bank.counts['before WRITE'] > 1);
    bank.onStep = () => {};
    await customer.untilOver(run);
    await tell(api, statusReport([[run.payment, 'RJCT', 'MS03']]));
    expect([await run.funds(), bank.taken.length, bank.parts()]).toEqual([
      ['1000.00', '0.00'],
      1,
      [],
    ]);
  },
);

test.concurrent.for([
  ['outbox', 'out', '/staging'],
  ['staging folder', 'staging', '/staging'],
  ['folder for both', 'out', null],
])(
  'a missing %s is not taken for a file that has gone',
  async ([, folder, staging], { customer }) => {
    await customer.connect({ staging });
    const { bank } = customer;
    bank.at('before RENAME', () => renameSync(bank.path(folder), bank.path('away')));
    const run = await payOut(customer.api, '100');
    expect(await errorOn(customer, run)).toMatch(/^Cannot rename .*no such file or folder/);
    refused(await customer.download(run), 409, 'send_in_progress');
    renameSync(bank.path('away'), bank.path(folder));
    await customer.untilOver(run);
    expect([bank.taken.length, bank.counts['before WRITE']]).toEqual([1, 1]);
  },
);

test.concurrent(
  "a server's disconnect is not taken for a file that has gone",
  async ({ customer }) => {
    await customer.connect({ staging: '/staging' });
    const { bank } = customer;
    bank.onStep = (step, path) => {
      refuse('before RENAME')(step);
      if (step !== 'before STAT' || !path.endsWith('.part')) return;
      bank.onStep = () => {};
      bank.disconnect();
    };
    await customer.untilOver(await payOut(customer.api, '100'));
    expect([bank.taken.length, bank.counts['before WRITE']]).toEqual([1, 1]);
  },
);

test.concurrent('a file that cannot even be submitted holds up no other', async ({ customer }) => {
  const { api, bank } = customer;
  bank.onStep = refuse('before LOGIN');
  await customer.connect();
  const [broken, other] = [await payOut(api, '1'), await payOut(api, '1')];
  await it.world.sql(`UPDATE payments SET bank_account_id = gen_random_uuid() WHERE file_id = $1`, [
    broken.payment.fileId,
  ]);
  bank.onStep = () => {};
  await customer.untilOver(other);
  expect(await customer.file(broken)).toMatchObject({
    status: 'queued',
    lastError: expect.stringMatching(/internal error/),
  });
});

test.concurrent(
  'a report or a resolve stops sending for good, and a stuck file holds up no other',
  async ({ customer }) => {
    await customer.connect();
    const { api, bank } = customer;
    bank.onStep = refuse('before RENAME');
    const [reported, resolved] = [await payOut(api, '1'), await payOut(api, '1', '2')];
    for (const run of [reported, resolved]) await errorOn(customer, run);
    bank.onStep = (step, path) => {
      if ([reported, resolved].some(({ messageId }) => path.includes(messageId)))
        refuse('before RENAME')(step);
    };
    const other = await payOut(api, '1');
    await customer.untilOver(other);

    await tell(api, statusReport([[reported.payment, 'RJCT', 'AC04']]));
    await until(
      'a pause between tries',
      async () => (await resolve(api, resolved.payment, 'rejected')).status === 200,
    );
    await until('the uploads are removed', () => bank.parts().length === 0);
    bank.onStep = () => {};
    await customer.untilPolled();
    expect(bank.taken.map(({ name }) => name)).toEqual([`${other.messageId}.xml`]);
    expect((await paymentNow(api, resolved.payments[1])).attentionReason).toBe(
      'delivery_unconfirmed',
    );
  },
);

test.concurrent('a bank that falls silent is given up on, and tried again', async () => {
  const world = await newWorld();
  it.world.onClose(() => world.close());
  const customer = await (
    await customerOf({ world, server: await world.serve(SHORT_LEASES) })
  ).connect();
  const reached = customer.bank.at('before WRITE', () => new Promise(() => {}));
  const run = await payOut(customer.api, '1');
  await reached;
  expect(await errorOn(customer, run)).toMatch(/no answer within 3 s/);
  await customer.untilOver(run);
  expect(customer.bank.taken).toHaveLength(1);
});
