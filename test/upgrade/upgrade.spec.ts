import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { migrateDown, migrateUp } from '../../dist/src/cli/schema.js';
import { maintenanceDataSource } from '../../dist/src/platform/database/data-source.js';
import { statusReport } from '../support/bank-messages.ts';
import { client } from '../support/client.ts';
import { expectCleanAudit, newWorld } from '../support/fixture.ts';
import { paymentNow, tell } from '../support/payouts.ts';
import { startReceiver } from '../support/receiver.ts';
import {
  balances,
  deposit,
  execute,
  listAll,
  ok,
  plan,
  refused,
  setRates,
  transfer,
} from '../support/requests.ts';
import { until } from '../support/wait.ts';

// Made by record-release.ts, from the released build.
const { sql, apiKey, webhook, unfinished, keyed, reads } = JSON.parse(
  gunzipSync(readFileSync(new URL('0.1.0.json.gz', import.meta.url))).toString(),
);
const RELEASED_MIGRATIONS = 7;

const SECOND_NAMES = ['plan_id', 'plan_hash', 'created_at'];
const withoutSecondNames = (plan) =>
  Object.fromEntries(Object.entries(plan).filter(([name]) => !SECOND_NAMES.includes(name)));

let world, source, api;
beforeAll(async () => {
  world = await newWorld('template0');
  await world.sql(`${sql}; RESET ALL`);
  source = await (await maintenanceDataSource(world)).initialize();
  world.onClose(() => source.destroy());
});
afterAll(() => world.close());

/** Each table's columns, with its number of rows. */
async function shape() {
  const tables = await world.sql(`
    SELECT table_name AS name, array_agg(concat_ws(' ', column_name, data_type, is_nullable) ORDER BY column_name) AS columns
    FROM information_schema.columns WHERE table_schema = 'public' GROUP BY 1 ORDER BY 1`);
  for (const table of tables) table.rows = await world.count(table.name);
  return tables;
}

test('a released database goes up, back down to what it was, and up again', async () => {
  const released = await shape();
  await migrateUp(source, world.settings);
  while ((await world.count('migrations')) > RELEASED_MIGRATIONS) await migrateDown(source);
  expect(await shape()).toEqual(released);
  await migrateUp(source, world.settings);
});

test('it reads as it did, and its keys replay byte for byte', async () => {
  api = client((await world.serve({}, ['--role', 'api'])).url, apiKey);
  expect(reads['/api/payments'].data.map(({ status }) => status).sort()).toEqual([
    'cancelled',
    'queued',
    'rejected',
    'returned',
    'settled',
    'submitted',
  ]);
  const kept = {
    ...reads,
    '/api/plans': {
      ...reads['/api/plans'],
      data: reads['/api/plans'].data.map(withoutSecondNames),
    },
    '/api/bank/unmatched': { data: [] },
  };
  for (const [path, answer] of Object.entries(kept)) {
    expect(ok(await api.get(path)), path).toMatchObject(answer);
  }
  const [entry] = reads['/api/bank/unmatched'].data;
  expect(await listAll(api, '/api/bank/lines?open=true')).toContainEqual(
    expect.objectContaining({ amount: `-${entry.amount}`, bankReference: 'BANK-2' }),
  );
  expect((await api.get('/api/plans')).text).not.toContain('plan_id');
  expect(keyed.text).toContain('plan_id');
  await world.sql("UPDATE idempotency_keys SET expires_at = now() + interval '1 hour'");
  expect(await api.post('/api/plans', keyed.body, keyed)).toMatchObject({
    replayed: true,
    text: keyed.text,
  });
  refused(
    await api.post('/api/plans', plan([transfer('1')], { reference: 'loan' })),
    409,
    'duplicate_reference',
  );
  expect((await tell(api, unfinished.statement)).duplicate).toBe(true);
});

test('its drafts, payments and loans can be finished, and the books hold', async () => {
  const { draft, queued, submitted } = unfinished;
  expect(ok(await api.post(`/api/plans/${draft}/execute`)).status).toBe('completed');
  expect(ok(await api.post(`/api/bank/files/${queued.fileId}/release`)).xml).toContain(
    queued.endToEndId,
  );
  await tell(
    api,
    statusReport([
      [queued, 'ACSC'],
      [submitted, 'RJCT', 'AC04'],
    ]),
  );
  expect((await paymentNow(api, queued)).status).toBe('settled');
  expect((await paymentNow(api, submitted)).status).toBe('rejected');

  await setRates(api, { USD: '1.25', GBP: '0.8' });
  await deposit(api, 'main', 'USD', '100');
  const release = { asset: 'GBP', amount: '8000' };
  ok(await execute(api, [{ type: 'repay', asset: 'USD', amount: '300', release }]));
  expect(await balances(api, 'main')).toMatchObject({
    USD: { available: '0.00', owed: '0.00' },
    GBP: { available: '9000.00', pledged: '0.00' },
  });
  await expectCleanAudit(world);
});

test('its waiting deliveries are made with the same secret, and no others', async () => {
  const receiver = await startReceiver();
  world.onClose(receiver.close);
  await world.sql('UPDATE webhooks SET url = $1', [receiver.url]);
  const deliveries = await listAll(api, `/api/webhooks/${webhook.webhookId}/deliveries`);
  const waiting = deliveries
    .filter(({ status }) => status === 'pending')
    .map(({ eventId }) => eventId);
  expect(deliveries.length - waiting.length).toBe(2);

  // The clock of the recording may have been ahead of this one.
  await world.sql(
    'SELECT graphile_worker.reschedule_jobs(array_agg(id), now()) FROM graphile_worker.jobs',
  );
  await world.serve({ WEBHOOK_ALLOW_PRIVATE: 'true' }, ['--role', 'worker']);
  await until('the deliveries', () => receiver.requests.length >= waiting.length);
  const signer = new Webhook(webhook.secret);
  const sent = receiver.requests.map(({ body, headers }) => signer.verify(body, headers).eventId);
  expect(sent).toEqual(expect.arrayContaining(waiting));
  const made = deliveries.filter(({ status }) => status === 'delivered');
  for (const { eventId } of made) expect(sent).not.toContain(eventId);
});
