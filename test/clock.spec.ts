import { expect, onTestFinished, test } from 'vitest';
import { client } from './support/client.ts';
import { setClockBack } from './support/clock.ts';
import { customerOf } from './support/connections.ts';
import { newWorld } from './support/fixture.ts';
import { openBankAccounts, payOut } from './support/payouts.ts';
import { startReceiver } from './support/receiver.ts';
import { deposit, execute, metric, ok, pay } from './support/requests.ts';
import { SHORT_LEASES } from './support/leases.ts';
import { until } from './support/wait.ts';
import { causeEvent, subscribe } from './support/webhooks.ts';

const EVERYWHERE = ['public', 'graphile_worker'];

// In the last, the clock was ahead so briefly that no job shows it.
test.concurrent.for([
  ['30 days', EVERYWHERE],
  ['4 minutes', EVERYWHERE],
  ['30 days', ['public']],
])(
  'sending, polling and delivery go on after the clock is set back by %s in %s',
  async ([interval, schemas], { onTestFinished }) => {
    const world = await newWorld();
    onTestFinished(() => world.close());
    let isUp = false;
    const answerIfUp = (_request, response) => response.writeHead(isUp ? 200 : 500).end();
    const gateway = await startReceiver(answerIfUp);
    world.onClose(gateway.close);
    const env = {
      ...SHORT_LEASES,
      WEBHOOK_ALLOW_PRIVATE: 'true',
      BANK_URL: gateway.url,
      BANK_TENANT: 'wired',
    };
    const server = await world.serve(env, ['--role', 'api']);
    const worker = await world.serve(env, ['--role', 'worker']);

    // Each kind of work has failed and waits for its retry, and the worker dies with whatever it holds.
    const customer = await (await customerOf({ world, server })).connect({ pollSeconds: 600 });
    await until('the first poll', async () => (await customer.connection()).lastPolledAt);
    customer.bank.onStep = (step) => {
      if (step === 'before OPEN' && !isUp) throw new Error('Not now');
    };
    const wired = client(server.url, await world.apiKey('wired'));
    await openBankAccounts(wired, 'EUR');
    const hook = await subscribe(world, wired, answerIfUp, ['plan.aborted']);
    const [bySftp, byGateway] = [await payOut(customer.api, '1'), await payOut(wired, '2')];
    await causeEvent(wired);
    await until(
      'all have failed',
      async () =>
        gateway.requests.length &&
        (await customer.file(bySftp)).lastError &&
        (await hook.deliveries())[0].attempts,
    );
    await worker.kill();

    await setClockBack(world, interval, schemas);
    if (interval === '30 days')
      expect(await metric(wired, 'connection_poll_overdue_seconds')).toBeGreaterThan(300);
    const polls = customer.bank.counts['before OPENDIR'];
    isUp = true;
    await world.serve(env, ['--role', 'worker']);
    await payOut(customer.api, '3');

    await until('both files are taken', () => customer.bank.taken.length === 2);
    await until('the inbox is polled', () => customer.bank.counts['before OPENDIR'] > polls);
    await until('the gateway confirms', () =>
      world.count("bank_files WHERE id = $1 AND stopped_by = 'delivery'", [
        byGateway.payment.fileId,
      ]),
    );
    await until(
      'the event is delivered',
      async () => (await hook.deliveries())[0].status === 'delivered',
    );
  },
);

test("a payment is dated by the clock, though its account's entries are later", async () => {
  const world = await newWorld();
  onTestFinished(() => world.close());
  const api = client((await world.serve({}, ['--role', 'api'])).url, await world.apiKey());
  await openBankAccounts(api, 'EUR');
  await deposit(api, 'main', 'EUR', '10');
  await setClockBack(world, '30 days', EVERYWHERE);
  const { payments } = ok(await execute(api, [pay('1')]));
  expect(payments[0].executionDate).toBe(new Date().toISOString().slice(0, 10));
});
