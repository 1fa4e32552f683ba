import { expect, onTestFinished, test } from 'vitest';
import { statusReport } from './support/bank-messages.ts';
import { client } from './support/client.ts';
import { startCluster } from './support/cluster.ts';
import { openBankAccounts, tell } from './support/payouts.ts';
import {
  execute,
  newKey,
  ok,
  openAccount,
  pay,
  plan,
  setRates,
  swap,
  transfer,
} from './support/requests.ts';
import { until } from './support/wait.ts';
import { World } from './support/world.ts';

const ROUNDS = 150;

/** One plan's whole life, and the reads that go with it. */
async function round(api) {
  const account = await openAccount(api, { EUR: '100' });
  const loan = {
    type: 'borrow',
    asset: 'EUR',
    amount: '1',
    collateral: { asset: 'EUR', amount: '5' },
  };
  const steps = [
    transfer('2'),
    swap('EUR', 'USD', { amount: '1' }),
    loan,
    pay('1', 'EUR', { remittance: `Invoice 1 of ${account}`, reference: account }),
  ];
  const { planId } = ok(
    await api.post('/api/plans', plan(steps, { account, reference: account }), { key: newKey() }),
    201,
  );
  const [payment] = ok(
    await api.post(`/api/plans/${planId}/execute`, undefined, { key: newKey() }),
  ).payments;
  const draft = ok(await api.post('/api/plans', plan(steps)), 201);
  ok(await api.post(`/api/plans/${draft.planId}/abort`));
  ok(await api.post(`/api/bank/files/${payment.fileId}/release`));
  await tell(api, statusReport([[payment, 'ACSC']]));
  const reads = [
    `plans/${planId}/status`,
    `accounts/${account}`,
    'accounts/treasury?asOf=2999-01-01',
    'accounts/treasury/entries?limit=1',
    'accounts/treasury/entries?limit=1&asset=EUR',
    'events?limit=1',
  ];
  for (const path of reads) ok(await api.get(`/api/${path}`));
}

// A prepared statement keeps the plan that it got while the tables were tiny.
test('no lookup reads more rows as new tables grow', async () => {
  // Not the shared cluster: another file's open transaction would keep dead index entries in the count.
  const cluster = await startCluster();
  const world = new World(cluster.url);
  onTestFinished(() => world.close().finally(cluster.remove));
  await world.cli('migrate');
  const server = await world.serve({ DATABASE_POOL_SIZE: '2' }, ['--role', 'api']);
  const api = client(server.url, await world.apiKey());
  await openBankAccounts(api, 'EUR');
  await setRates(api, { USD: '1.1' });
  await round(api);
  for (const { relname } of await world.sql(
    "SELECT relname FROM pg_stat_user_tables WHERE schemaname = 'public'",
  )) {
    await world.sql(`ALTER TABLE ${relname} SET (autovacuum_enabled = false)`);
  }
  for (let done = 1; done < ROUNDS; done++) await round(api);

  // Sessions report their counts as they end.
  await server.kill('SIGTERM');
  const counted = "pg_stat_user_tables WHERE relname = 'executions' AND n_tup_ins = $1";
  await until('the counts are in', () => world.count(counted, [ROUNDS]));
  const wasteful = await world.sql(`
    SELECT * FROM (
      SELECT indexrelname, idx_scan, idx_tup_read FROM pg_stat_user_indexes WHERE schemaname = 'public'
      UNION ALL SELECT relname, seq_scan, seq_tup_read FROM pg_stat_user_tables WHERE schemaname = 'public'
    ) AS reads (name, scans, rows) WHERE rows > 20 * scans AND rows > 10 * ${ROUNDS}`);
  expect(wasteful).toEqual([]);
});

test('migrate and audit give the planner the statistics that a restore loses', async () => {
  const cluster = await startCluster();
  const world = new World(cluster.url);
  onTestFinished(() => world.close().finally(cluster.remove));
  await world.sql('ALTER SYSTEM SET autovacuum = off');
  await world.sql('SELECT pg_reload_conf()');
  await world.cli('migrate');
  const api = client((await world.serve({}, ['--role', 'api'])).url, await world.apiKey());
  const account = await openAccount(api, { EUR: '1000' });
  ok(await execute(api, Array(1000).fill(transfer('1')), { account }));

  for (const command of ['migrate', 'audit']) {
    await world.sql('DELETE FROM pg_statistic');
    expect((await world.cli(command)).code).toBe(0);
    const known = await world.sql('SELECT DISTINCT tablename::text FROM pg_stats');
    expect(known, command).toContainEqual({ tablename: 'entries' });
    expect(known, command).toContainEqual({ tablename: 'bookings' });
    expect(known, command).not.toContainEqual({ tablename: 'plans' });
  }
});
