import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { findPostgresPrograms } from '../dist/src/sandbox/postgres-programs.js';
import { entry, notification, statusReport, textsIn } from './support/bank-messages.ts';
import { client } from './support/client.ts';
import { scratchFolder } from './support/cluster.ts';
import { customerOf } from './support/connections.ts';
import { expectCleanAudit, newWorld } from './support/fixture.ts';
import { SHORT_LEASES } from './support/leases.ts';
import { openBankAccounts, payOut, paymentNow, resolve, tell } from './support/payouts.ts';
import { ENTRY, ROOT, runToEnd } from './support/processes.ts';
import { startReceiver } from './support/receiver.ts';
import {
  availableIn,
  createPlan,
  deposit,
  execute,
  listAll,
  metric,
  ok,
  pay,
  refused,
  setRates,
  statusOf,
  transfer,
} from './support/requests.ts';
import { sleep, until } from './support/wait.ts';
import { causeEvent, subscribe } from './support/webhooks.ts';

const folder = scratchFolder();
afterAll(folder.remove);

async function shell(script, variables) {
  const PATH = `${findPostgresPrograms()}:${process.env.PATH}`;
  const { code, stdout, stderr } = await runToEnd(
    'sh',
    ['-ec', script],
    { PATH, ...variables },
    { cwd: folder.path },
  );
  expect([code, stderr]).toEqual([0, '']);
  return stdout;
}

/** Runs one of the shell blocks under a heading of the manual, changing only the program's path. */
function runbook(heading, block, variables) {
  const section = readFileSync(`${ROOT}docs/operating.md`, 'utf8')
    .split(/^#+ /m)
    .find((text) => text.startsWith(`${heading}\n`));
  const script = [...section.matchAll(/```sh\n(.*?)```/gs)][block][1];
  return shell(
    script.replaceAll('npx currencicombo', `"${process.execPath}" "${ENTRY}"`),
    variables,
  );
}

const worlds = [];
const open = async (template?) => worlds[worlds.push(await newWorld(template)) - 1];
afterAll(() => Promise.all(worlds.map((world) => world.close())));

const isOnHold = async (api) => ok(await api.get('/api/me')).onHold;
const fileOf = async (api, { planId }) =>
  (await listAll(api, `/api/bank/files?planId=${planId}`))[0];
const statesOf = (api, { payments }) =>
  Promise.all(
    payments.map(async (payment) => {
      const { status, attentionReason } = await paymentNow(api, payment);
      return attentionReason ? `${status}, ${attentionReason}` : status;
    }),
  );

describe('a backup that is restored', () => {
  let production, env, gateway, customer, hook, keys, runs, draft, restored, wired, connected;
  const warningsOf = async (planId) =>
    ok(await wired.post(`/api/plans/${planId}/simulate`)).warnings.map(({ code }) => code);
  const sentToGateway = () => gateway.requests.map(({ body }) => textsIn(body, 'CtrlSum')[0]);

  // At the backup, every file waits. Production then sends them all.
  beforeAll(async () => {
    production = await open();
    gateway = await startReceiver();
    production.onClose(gateway.close);
    env = {
      ...SHORT_LEASES,
      WEBHOOK_ALLOW_PRIVATE: 'true',
      BANK_URL: gateway.url,
      BANK_TENANT: 'wired',
    };
    const server = await production.serve(env, ['--role', 'api']);
    customer = await (await customerOf({ world: production, server })).connect();
    const api = client(server.url, await production.apiKey('wired'));
    keys = [api.apiKey, customer.api.apiKey];
    await openBankAccounts(api, 'EUR');
    runs = {};
    for (const name of ['reported', 'debited', 'released', 'resolved', 'cancelled', 'unconfirmed'])
      runs[name] = await payOut(api, '100', '50', '25');
    for (const name of ['regretted', 'abandoned', 'shortened', 'uncounted', 'counted'])
      runs[name] = await payOut(api, pay('60', 'EUR', { reference: name }), '40');
    await setRates(api, { USD: '1.25' });
    runs.converted = await payOut(
      api,
      ...['50', '25'].map((amount) => pay(amount, 'USD', { fromAsset: 'EUR' })),
    );
    runs.resent = await payOut(api, '7');
    runs.bySftp = await payOut(customer.api, '8');
    await production.sql(
      `WITH file AS (UPDATE bank_files SET status = 'submitted', attempts = 1, submitted_at = now(), xml = '<sent/>' WHERE plan_id = $1)
       UPDATE payments SET status = 'submitted' WHERE plan_id = $1`,
      [runs.unconfirmed.planId],
    );
    await deposit(api, 'main', 'EUR', '100');
    draft = await createPlan(api, [pay('9')]);
    hook = await subscribe(production, api, undefined, ['plan.aborted']);
    await causeEvent(api);
    await runbook('Back up', 0, { DATABASE_URL: production.databaseUrl });
    expect(await isOnHold(api)).toBe(false);
    await server.kill();

    restored = await open('template0');
    // With nothing but pg_restore, as by somebody who has not read the manual.
    await shell('pg_restore --no-owner --exit-on-error --dbname="$URL" backup.dump', {
      URL: restored.databaseUrl,
    });
    const { url } = await restored.serve(env);
    [wired, connected] = keys.map((key) => client(url, key));
  });

  test('is on hold, so nothing leaves and nothing is paid, and all else works', async () => {
    expect([await isOnHold(wired), await metric(wired, 'on_hold')]).toEqual([true, 1]);
    const refusal = await wired.post(`/api/plans/${draft}/execute`);
    refused(refusal, 409, 'on_hold');
    expect(refusal.headers['x-should-retry']).toBe('false');
    refused(
      await wired.post(`/api/plans/${runs.resent.planId}/execute`),
      409,
      'plan_already_executed',
    );
    expect(await warningsOf(draft)).toContain('drafted_before_hold');
    ok(await execute(wired, [transfer('1')]));
    expect(await listAll(wired, '/api/bank/files?held=true')).toMatchObject(
      Array(13).fill({ held: true }),
    );

    for (const command of [
      ['connections', 'test', 'house', '--tenant', customer.tenant],
      ['resume', '--send', runs.resent.payment.fileId],
    ])
      expect(await restored.cli(...command)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('on hold'),
      });
    expect((await restored.cli('resume', '--confirm', '--send', draft)).code).toBe(1);
    expect(await isOnHold(wired)).toBe(true);
    const { stdout } = await restored.cli('resume');
    for (const id of [draft, ...Object.values(runs).map(({ payment }) => payment.fileId)])
      expect(stdout).toContain(id);
    expect(stdout).toMatch(/unconfirmed.*later plans, cancellations and revocations are unknown/s);
    expect([gateway.requests, hook.requests, customer.bank.counts]).toEqual([[], [], {}]);
  });

  test("follows the bank's word on the payments that it names, and doubts the others until it names them", async () => {
    const { reported, debited, unconfirmed } = runs;
    const DOUBTED = 'submitted, delivery_unconfirmed';
    await tell(wired, statusReport([[reported.payments[0], 'ACCP']]));
    expect(await statesOf(wired, reported)).toEqual(['accepted', DOUBTED, DOUBTED]);
    await tell(wired, statusReport([[reported.payments[1], 'RJCT', 'AC04']]));
    expect(await statesOf(wired, reported)).toEqual(['accepted', 'rejected', DOUBTED]);
    expect(await fileOf(wired, reported)).toMatchObject({ status: 'submitted', held: false });
    refused(
      await wired.post(`/api/payments/${reported.payments[2].paymentId}/cancel`),
      409,
      'too_late_to_cancel',
    );

    for (const run of [debited, unconfirmed]) {
      await tell(
        wired,
        notification(entry({ ...run.payments[1], status: 'BOOK', reference: run.messageId })),
      );
      expect(await statesOf(wired, run)).toEqual([DOUBTED, 'settled', DOUBTED]);
    }
  });

  test("takes a whole file's settlement for the unlisted only if its count or sum is that of the backup", async () => {
    const DOUBTED = Array(2).fill('submitted, delivery_unconfirmed');
    const report = ({ messageId }, fileStatus, counts = '') =>
      tell(
        wired,
        statusReport([], { fileId: messageId, fileStatus }).replace('<GrpSts>', `${counts}$&`),
      );
    const { shortened, uncounted, counted, converted } = runs;
    await report(converted, 'ACSC', '<OrgnlCtrlSum>75.00</OrgnlCtrlSum>');
    expect(await statesOf(wired, converted)).toEqual(['settled', 'settled']);
    await report(shortened, 'ACCP', '<OrgnlNbOfTxs>1</OrgnlNbOfTxs>');
    await report(shortened, 'ACSC', '<OrgnlCtrlSum>60</OrgnlCtrlSum>');
    await report(uncounted, 'ACSC');
    await report(
      counted,
      'ACSC',
      '<OrgnlNbOfTxs>2</OrgnlNbOfTxs><OrgnlCtrlSum>100.0</OrgnlCtrlSum>',
    );
    expect(
      await Promise.all([shortened, uncounted, counted].map((run) => statesOf(wired, run))),
    ).toEqual([DOUBTED, DOUBTED, ['settled', 'settled']]);
  });

  test('flags what was cancelled here if the bank proves to have it', async () => {
    const { regretted, abandoned } = runs;
    for (const run of [regretted, abandoned])
      ok(await wired.post(`/api/plans/${run.planId}/abort`));
    await tell(wired, statusReport([[regretted.payment, 'ACSC']]));
    expect(await statesOf(wired, regretted)).toEqual([
      'cancelled, settled_after_refund',
      'cancelled, delivery_unconfirmed',
    ]);
    await tell(
      wired,
      notification(entry({ batchId: `${abandoned.messageId}EUR`, amount: '100.00' })),
    );
    expect(await statesOf(wired, abandoned)).toEqual(
      Array(2).fill('cancelled, delivery_unconfirmed'),
    );

    ok(await resolve(wired, regretted.payment, 'settled'));
    await tell(wired, statusReport([[regretted.payments[1], 'RJCT', 'AC04']]));
    expect([
      await statesOf(wired, regretted),
      (await statusOf(wired, regretted.planId)).status,
    ]).toEqual([['settled', 'cancelled'], 'partially_completed']);
    expect(await availableIn(wired, regretted.account)).toBe('940.00');
  });

  test('lets a person release, resolve or cancel a held file', async () => {
    const { released, resolved, cancelled } = runs;
    ok(await wired.post(`/api/bank/files/${released.payment.fileId}/release`));
    // The bank may now get it twice, so a rejection with no reason may be about the second copy.
    await tell(wired, statusReport([[released.payment, 'RJCT']]));
    expect(await statesOf(wired, released)).toEqual([
      'submitted, rejected_after_resend',
      'submitted',
      'submitted',
    ]);

    ok(await resolve(wired, resolved.payment, 'settled'));
    expect(await statesOf(wired, resolved)).toEqual([
      'settled',
      ...Array(2).fill('submitted, delivery_unconfirmed'),
    ]);
    ok(await wired.post(`/api/plans/${cancelled.planId}/abort`));
    expect((await listAll(wired, '/api/bank/files?held=true')).map(({ planId }) => planId)).toEqual(
      [runs.resent.planId],
    );
  });

  test('resumes without its old files, and sends each only when told to', async () => {
    const variables = { DATABASE_URL: restored.databaseUrl };
    await runbook('Restore', 1, variables);
    expect([await isOnHold(wired), await metric(wired, 'on_hold')]).toEqual([false, 0]);
    expect(await warningsOf(draft)).toContain('drafted_before_hold');
    const again = await createPlan(wired, [pay('60', 'EUR', { reference: 'abandoned' })]);
    expect(await warningsOf(again)).not.toContain('drafted_before_hold');
    refused(await wired.post(`/api/plans/${again}/execute`), 409, 'duplicate_payment');
    ok(await wired.post(`/api/plans/${draft}/execute`));
    const later = await payOut(connected, '6');
    await until(
      'what is new, and what waited, has left',
      () => gateway.requests.length && hook.requests.length && customer.bank.taken.length,
    );
    await customer.untilPolled();
    const taken = () => customer.bank.taken.map(({ name }) => name);
    expect([sentToGateway(), taken()]).toEqual([['9.00'], [`${later.messageId}.xml`]]);
    expect([
      (await fileOf(wired, runs.resent)).held,
      (await fileOf(connected, runs.bySftp)).held,
    ]).toEqual([true, true]);

    // Confirming again must not hold a file that has been let go, or a new one.
    await runbook('Restore', 2, { ...variables, FILE_ID: runs.resent.payment.fileId });
    await restored.cli(
      'resume',
      '--send',
      runs.bySftp.messageId,
      '--send',
      runs.bySftp.payment.fileId,
    );
    await restored.cli('resume', '--confirm');
    await until('both have left', () => gateway.requests.length === 2 && taken().length === 2);
    expect([sentToGateway()[1], taken()[1]]).toEqual(['7.00', `${runs.bySftp.messageId}.xml`]);
    expect(await restored.cli('resume', '--send', runs.resent.payment.fileId)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('is not held'),
    });

    const actions = (await listAll(wired, '/api/history')).map(({ action }) => action);
    expect(actions.filter((action) => /^hold|resumed/.test(action))).toEqual([
      'file.resumed',
      'hold.ended',
    ]);
    await expectCleanAudit(restored);
    await restored.close();
  });

  test('by the runbook is whole and on hold, and can then be upgraded by the runbook', async () => {
    const variables = { DATABASE_URL: (await open('template0')).databaseUrl };
    expect(await runbook('Restore', 0, variables)).toMatch(
      /^ok .*The database is on hold.*Held files: 14/ms,
    );
    expect(await runbook('Upgrade', 0, variables)).toMatch(/up to date.*^applied.*^ok /ms);
  });

  test('as a staging copy can pay, and reaches nobody', async () => {
    const staging = await open('template0');
    const variables = { PRODUCTION_URL: production.databaseUrl, STAGING_URL: staging.databaseUrl };
    const seen = () => [hook.requests.length, customer.bank.counts['before LOGIN']];
    const before = seen();
    await runbook('A staging copy', 0, variables);
    const { url } = await staging.serve({ WEBHOOK_ALLOW_PRIVATE: 'true' });
    const [first, second] = keys.map((key) => client(url, key));
    expect(await isOnHold(first)).toBe(true);
    await runbook('A staging copy', 1, variables);
    await causeEvent(first);
    expect(await fileOf(second, await payOut(second, '1'))).toMatchObject({
      connection: null,
      held: false,
    });
    await sleep(3000);
    expect(seen()).toEqual(before);
  });
});

test('every kind of copy is on hold, and upkeep is none', async () => {
  const world = await open();
  await world.apiKey();
  const isHeld = async (it) =>
    (await it.cli('resume')).stdout.startsWith('The database is on hold');
  const variables = { URL: world.databaseUrl };
  for (const upkeep of [
    'VACUUM FREEZE',
    'VACUUM FULL live_stamp',
    'CLUSTER live_stamp USING live_stamp_pkey',
    'REINDEX TABLE live_stamp',
  ])
    await world.sql(upkeep);
  expect(await isHeld(world)).toBe(false);

  for (const restoreInPlace of [
    'pg_dump --format=custom "$URL" > whole.dump; pg_restore --clean --if-exists --dbname="$URL" whole.dump',
    'pg_dump --data-only --table=live_stamp "$URL" > data.sql; psql -q "$URL" -c "TRUNCATE live_stamp" -f data.sql',
  ]) {
    await shell(restoreInPlace, variables);
    expect(await isHeld(world)).toBe(true);
    await world.cli('resume', '--confirm');
  }
  expect(await isHeld(world)).toBe(false);

  await world.close();
  expect(await isHeld(await open(new URL(world.databaseUrl).pathname.slice(1)))).toBe(true);
});

test('the hold command stops a running service, and a file that is being retried', async () => {
  const world = await open();
  const gateway = await startReceiver((_request, response) => response.writeHead(503).end());
  onTestFinished(gateway.close);
  const server = await world.serve({
    ...SHORT_LEASES,
    BANK_URL: gateway.url,
    BANK_TENANT: 'wired',
  });
  const customer = await (await customerOf({ world, server })).connect();
  const api = client(server.url, await world.apiKey('wired'));
  await openBankAccounts(api, 'EUR');
  const run = await payOut(api, '1');
  await until(
    'it has been tried',
    () => gateway.requests.length && customer.bank.counts['before LOGIN'],
  );

  expect((await world.cli('hold')).code).toBe(0);
  await until(
    'nothing is under way',
    async () =>
      (await world.count('graphile_worker.jobs WHERE key = $1', [run.payment.fileId])) +
        (await world.count('bank_connections WHERE visit_id IS NOT NULL')) ===
      0,
  );
  const seen = () => [gateway.requests.length, customer.bank.counts['before LOGIN']];
  const before = seen();
  await sleep(3000);
  expect(seen()).toEqual(before);
  expect(await fileOf(api, run)).toMatchObject({ status: 'submitted', held: true });

  await world.cli('resume', '--confirm');
  await customer.untilPolled();
  expect(gateway.requests).toHaveLength(before[0]);
  await world.cli('resume', '--send', run.payment.fileId);
  await until('it is sent again', () => gateway.requests.length > before[0]);
  expect(gateway.requests.at(-1).body).toBe(gateway.requests[0].body);
});
