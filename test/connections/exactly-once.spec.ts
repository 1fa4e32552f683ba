import { rmSync } from 'node:fs';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { signIn } from '../../dist/src/banking/channels/sftp/sign-in.js';
import { statusReport } from '../support/bank-messages.ts';
import { customerOf } from '../support/connections.ts';
import { expectCleanAudit, useService } from '../support/fixture.ts';
import { LONG_LEASES } from '../support/leases.ts';
import { passSeconds } from '../support/job-engine.ts';
import { payOut, paymentNow, resolve } from '../support/payouts.ts';
import { ok, refused } from '../support/requests.ts';
import { SENDING_STEPS } from '../support/sftp-bank.ts';
import { until } from '../support/wait.ts';

const it = useService({}, ['--role', 'api']);
const SYNC_NOW = `
  SELECT graphile_worker.reschedule_jobs(array_agg(id), run_at => now())
  FROM graphile_worker.jobs WHERE task_identifier = 'visit_connection'`;

/** A worker is costly to start, so the one that takes over in a test serves the next. */
let worker;
async function startWorker() {
  worker = await it.world.serve(LONG_LEASES, ['--role', 'worker']);
}

const customers = [];
beforeAll(async () => {
  // No worker syncs a new connection before `startSyncs`.
  await it.world.sql(
    "ALTER TABLE bank_connections ALTER busy_until SET DEFAULT now() + interval '100 seconds'",
  );
  await startWorker();
});
afterEach(() => Promise.all(customers.splice(0).map((customer) => customer.disconnect())));

/** Again and again, since the worker may be putting a sync off at this very moment. */
async function startSyncs(cases) {
  let isEachReached = false;
  void Promise.all(cases.map(({ reached }) => reached)).then(() => (isEachReached = true));
  await it.world.sql('UPDATE bank_connections SET busy_until = now() WHERE visit_id IS NULL');
  await until('each bank is at its step', async () => {
    await it.world.sql(`${SYNC_NOW} AND run_at > now() + interval '10 seconds'`);
    return isEachReached;
  });
}

/** A payment whose bank does `act` when the file reaches the step. No worker has seen it yet. */
async function paymentThatMeets(step, act) {
  const customer = await (await customerOf(it)).connect();
  customers.push(customer);
  const reached = customer.bank.at(step, (path) => act(customer.bank, path));
  return { ...customer, step, reached, run: await payOut(customer.api, '100') };
}

/** One bank for each step, which holds its request there until `letGo`. */
async function paymentsHeldAt(steps) {
  let letGo;
  const held = new Promise((resolveHeld) => (letGo = resolveHeld));
  const cases = await Promise.all(steps.map((step) => paymentThatMeets(step, () => held)));
  return { cases, letGo };
}

/** As if the leases had run out, while the frozen worker's own deadlines have not: the harder case. */
async function expireLeases() {
  await it.world.sql(`
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'currencicombo' AND state = 'idle in transaction'`);
  await passSeconds(it.world, 3 * LONG_LEASES.LEASE_SECONDS);
}

async function expectEachOnceAndWhole(cases) {
  await Promise.all(cases.map((each) => each.untilOver(each.run, 70)));
  await Promise.all(cases.map((each) => each.untilPolled()));
  for (const { step, bank, run, download, file } of cases) {
    const taken = bank.taken.map(({ name, bytes }) => [name, bytes.toString()]);
    expect(taken, step).toEqual([[`${run.messageId}.xml`, (await download(run)).text]]);
    expect([await run.funds(), (await file(run)).attempts], step).toEqual([
      ['900.00', '100.00'],
      1,
    ]);
  }
}

test('the connection is cut at every step', async () => {
  const cut = (bank) => bank.cut();
  const cutUnheard = (bank) => (bank.cut(), new Promise(() => {}));
  const cases = await Promise.all(
    [cut, cutUnheard].flatMap((act) => SENDING_STEPS.map((step) => paymentThatMeets(step, act))),
  );
  await startSyncs(cases);
  await expectEachOnceAndWhole(cases);
  expect(cases.flatMap(({ bank }) => bank.parts())).toEqual([]);
});

test('the worker is killed at every step, and another takes over by itself', async () => {
  const [early, late] = [await paymentsHeldAt(SENDING_STEPS), await paymentsHeldAt(SENDING_STEPS)];
  await startSyncs([...early.cases, ...late.cases]);
  await worker.kill();
  await passSeconds(it.world, 3 * LONG_LEASES.LEASE_SECONDS);
  early.letGo();
  await startWorker();
  // The dead worker's last request is carried out only after the other has finished.
  await Promise.all(late.cases.map((each) => each.untilOver(each.run, 70)));
  late.letGo();
  await expectEachOnceAndWhole([...early.cases, ...late.cases]);
});

test('the worker is frozen at every step, and wakes during or after the takeover', async () => {
  const [during, after] = [
    await paymentsHeldAt(SENDING_STEPS),
    await paymentsHeldAt(SENDING_STEPS),
  ];
  const frozen = worker;
  await startSyncs([...during.cases, ...after.cases]);
  frozen.child.kill('SIGSTOP');
  [during, after].forEach(({ letGo }) => letGo());

  // These banks let no upload be removed, and hold the second worker's rename until the first is done.

  const racing = during.cases.map(({ bank }) => {
    const logins = bank.counts['before LOGIN'];
    let isHolding = false;
    bank.onStep = (step) => {
      if (step === 'before REMOVE') throw new Error('Not allowed');
      if (step !== 'before RENAME' || isHolding || bank.counts['before LOGIN'] === logins) return;
      isHolding = true;
      return frozen.exited;
    };
    return () => isHolding;
  });
  await expireLeases();
  await startWorker();
  await until('the second worker renames', () => racing.every((isHolding) => isHolding()));
  await Promise.all(after.cases.map((each) => each.untilOver(each.run)));
  frozen.child.kill('SIGCONT');
  expect(await frozen.kill('SIGTERM')).toBe(0);
  await expectEachOnceAndWhole([...during.cases, ...after.cases]);
});

test('a worker that wakes after a resolve finds nothing to rename', async () => {
  const { cases, letGo } = await paymentsHeldAt(['after CLOSE', 'before RENAME']);
  const frozen = worker;
  await startSyncs(cases);
  frozen.child.kill('SIGSTOP');
  for (const { api, run, download } of cases) {
    refused(await resolve(api, run.payment, 'rejected'), 409, 'send_in_progress');
    refused(await download(run), 409, 'send_in_progress');
  }
  await expireLeases();
  for (const { api, run } of cases) ok(await resolve(api, run.payment, 'rejected'));
  await startWorker();
  await until('the uploads are removed', () => cases.every(({ bank }) => !bank.parts().length));
  letGo();
  frozen.child.kill('SIGCONT');
  expect(await frozen.kill('SIGTERM')).toBe(0);
  for (const { bank, run } of cases) {
    expect([bank.taken, bank.parts(), await run.funds()]).toEqual([[], [], ['1000.00', '0.00']]);
  }
});

test('a rename that is acknowledged after a refund flags the payment, and moves no money', async () => {
  const { cases, letGo } = await paymentsHeldAt(['before RENAME']);
  const [{ api, run, bank }] = cases;
  await startSyncs(cases);
  await it.world.sql('UPDATE bank_files SET sending_until = now()');
  ok(await resolve(api, run.payment, 'rejected'));
  letGo();
  await until(
    'the flag',
    async () => (await paymentNow(api, run.payment)).attentionReason === 'settled_after_refund',
  );
  expect([bank.taken.length, await run.funds()]).toEqual([1, ['1000.00', '0.00']]);
});

test('the database fails just before the staging, or the delivery, is committed', async () => {
  const { cases, letGo } = await paymentsHeldAt(['after CLOSE', 'after RENAME']);
  await startSyncs(cases);
  const ids = cases.map(({ run }) => run.payment.fileId);
  const unlock = await it.world.hold('SELECT FROM bank_files WHERE id = ANY ($1) FOR UPDATE', [
    ids,
  ]);
  letGo();
  await it.world.untilBlocked(2);
  expect(cases[0].bank.counts['before RENAME']).toBeUndefined();
  await it.world.sql(
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'",
  );
  await unlock();
  await it.world.sql('UPDATE bank_files SET sending_until = now() WHERE id = $1', [ids[0]]);
  await expectEachOnceAndWhole(cases);
  expect(
    await it.world.count("bank_files WHERE id = ANY ($1) AND stopped_by = 'delivery'", [ids]),
  ).toBe(2);
});

test('a lost acknowledgement and a swept upload look alike: flagged after 15 minutes, never resent or refunded', async () => {
  const cases = [
    await paymentThatMeets('after RENAME', (bank) => bank.cut()),
    await paymentThatMeets('before RENAME', (bank, path) => rmSync(bank.path(path))),
  ];
  const [arrived, swept] = cases;
  await startSyncs(cases);
  const attention = async ({ api, run }) => (await paymentNow(api, run.payment)).attentionReason;
  const submittedAgo = (time) =>
    it.world.sql('UPDATE bank_files SET submitted_at = now() - $1::interval', [time]);
  for (const each of cases) {
    await each.untilOver(each.run);
    expect((await each.file(each.run)).lastError).toMatch(/Only the bank can say/);
  }
  await submittedAgo('14 minutes');
  await arrived.untilPolled();
  expect(await attention(arrived)).toBeNull();
  await submittedAgo('15 minutes');
  for (const each of cases) {
    await until('the flag', async () => (await attention(each)) === 'delivery_unconfirmed');
    expect(await each.run.funds()).toEqual(['900.00', '100.00']);
  }

  arrived.bank.put('status.xml', statusReport([[arrived.run.payment, 'RCVD']]));
  await until("the bank's word", async () => (await attention(arrived)) === null);
  await until('no error is left', async () => !(await arrived.file(arrived.run)).lastError);
  expect([arrived.bank.taken.length, swept.bank.taken.length]).toEqual([1, 0]);
  expect(swept.bank.counts['before WRITE']).toBe(1);
});

test('these banks catch the simple way, which uploads again if the file is missing', async () => {
  const { bank } = await customerOf(it);
  async function sendSimply() {
    const session = await signIn(bank.settings);
    if (!(await session.stat('/out/a.xml'))) {
      await session.write('/out/a.part', Buffer.from('a payment'));
      await session.rename('/out/a.part', '/out/a.xml');
    }
    await session.close();
  }
  bank.at('after RENAME', bank.cut);
  await sendSimply().catch(sendSimply);
  expect(bank.taken.map(({ name }) => name)).toEqual(['a.xml', 'a.xml']);
});

test('the books are clean after all of that', () => expectCleanAudit(it.world));
