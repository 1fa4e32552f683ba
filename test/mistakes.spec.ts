import { existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from './support/cluster.ts';
import { newWorld, useService } from './support/fixture.ts';
import { staffOf } from './support/people.ts';
import { ROOT, runCli, runToEnd } from './support/processes.ts';
import {
  availableIn,
  createPlan,
  faults,
  listAll,
  newKey,
  ok,
  openAccount,
  refused,
  transfer,
  uniquePlan,
} from './support/requests.ts';
import { sleep, until } from './support/wait.ts';
import { causeEvent, subscribe } from './support/webhooks.ts';

const it = useService({ WEBHOOK_ALLOW_PRIVATE: 'true' });

test('every write refuses a query parameter that it does not know, and does nothing', async () => {
  const account = await openAccount(it.api, { EUR: '10' });
  const execute = `/api/plans/${await createPlan(it.api, [transfer('10')], { account })}/execute`;
  for (const query of ['dryRun=true', 'dryRun', 'dryRun='])
    expect(
      faults(await it.api.post(`${execute}?${query}`, undefined, { key: 'dry-run-key' })),
    ).toHaveProperty('dryRun');
  expect(await availableIn(it.api, account)).toBe('10.00');

  const { paths } = ok(await it.api.get('/openapi.json'));
  const writes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods)
      .filter((method) => method !== 'get')
      .map((method) => [method, path]),
  );
  expect(writes.length).toBeGreaterThan(25);
  const person = await staffOf(it.world, it.server.url, 'acme').hire('approver', 'admin');
  for (const [method, path] of writes) {
    const send = (caller) => caller[method](`${path.replace(/{\w+}/g, 'x')}?dryRun=true`);
    const byKey = await send(it.api);
    const answer = byKey.status === 403 || path.startsWith('/auth') ? await send(person) : byKey;
    expect(faults(answer), path).toHaveProperty('dryRun');
  }

  // A recorded key replays before any check.
  ok(await it.api.post(`${execute}?`, undefined, { key: 'dry-run-key' }));
  expect(
    (await it.api.post(`${execute}?dryRun=true`, undefined, { key: 'dry-run-key' })).replayed,
  ).toBe(true);
});

test("a second approver who uses the first one's key is counted", async () => {
  const api = await it.tenant('two-approvers');
  const staff = staffOf(it.world, it.server.url, 'two-approvers');
  await staff.set({ approvals: 2 });
  const approvers = [await staff.hire('approver'), await staff.hire('approver')];
  const [key, planId] = [
    newKey(),
    await createPlan(api, [transfer('1')], { account: await openAccount(api, { EUR: '1' }) }),
  ];
  const { planHash } = ok(await api.get(`/api/plans/${planId}`));
  const approve = (person) => person.post(`/api/plans/${planId}/approve`, { planHash }, { key });
  const listed = async (via) => ok(await via.get(`/api/idempotency-keys/${key}`)).data.length;

  expect((await approve(approvers[0])).replayed).toBe(false);
  expect(await Promise.all([...approvers, api].map(listed))).toEqual([1, 0, 0]);
  expect((await approve(approvers[1])).replayed).toBe(false);
  expect((await approve(approvers[0])).replayed).toBe(true);
  ok(await api.post(`/api/plans/${planId}/execute`));
});

test('API keys share their keys with each other, and not with people', async () => {
  const [body, key] = [uniquePlan(), newKey()];
  const preparer = await staffOf(it.world, it.server.url, 'acme').hire('preparer');
  const planIds = [];
  for (const via of [it.api, await it.tenant('acme'), preparer, preparer])
    planIds.push(ok(await via.post('/api/plans', body, { key }), 201).planId);
  expect(planIds.map((id) => planIds.indexOf(id))).toEqual([0, 0, 2, 2]);
});

test('a new webhook needs https, and only an admin sees more of its address than the origin', async () => {
  const { api: strict } = await it.instance({ WEBHOOK_ALLOW_PRIVATE: 'false' });
  expect(faults(await strict.post('/api/webhooks', { url: 'http://hooks.invalid/a' })).url).toMatch(
    /https/,
  );

  const admin = await it.tenant('hooked');
  const { path, url } = await subscribe(it.world, admin);
  const shown = async (via) => [
    (await listAll(via, '/api/webhooks'))[0].url,
    ok(await via.get(path)).url,
  ];
  expect(await shown(await it.tenant('hooked', ['read']))).toEqual([url, url]);
  expect(await shown(admin)).toEqual([`${url}/hook?a=1`, `${url}/hook?a=1`]);
});

test('a database with a tenant is reverted only with --drop-data', async () => {
  const world = await newWorld();
  onTestFinished(() => world.close());
  await world.apiKey();
  const npm = (...args) =>
    runToEnd(
      'npm',
      ['run', '--silent', ...args],
      { DATABASE_URL: world.databaseUrl },
      { cwd: ROOT },
    );
  const applied = await world.count('migrations');
  for (const answer of [
    await world.cli('migrate', 'down'),
    await npm('migration:revert'),
    await npm('typeorm', '--', 'migration:revert'),
  ])
    expect([answer.code, answer.stdout + answer.stderr]).toEqual([
      1,
      expect.stringContaining('--drop-data'),
    ]);
  expect([await world.count('migrations'), (await world.cli('migrate', 'status')).code]).toEqual([
    applied,
    0,
  ]);

  expect((await npm('migration:revert', '--', '--drop-data')).code).toBe(0);
  expect([await world.count('migrations'), (await world.cli('migrate', 'status')).code]).toEqual([
    applied - 1,
    1,
  ]);
});

test.each([
  [
    'newer',
    "INSERT INTO migrations (timestamp, name) VALUES (9e12, '999_later')",
    "DELETE FROM migrations WHERE name = '999_later'",
  ],
  [
    'older',
    'CREATE TABLE last AS WITH gone AS (DELETE FROM migrations WHERE id = (SELECT max(id) FROM migrations) RETURNING *) TABLE gone',
    'INSERT INTO migrations TABLE last; DROP TABLE last',
  ],
  ['missing', 'ALTER TABLE migrations RENAME TO away', 'ALTER TABLE away RENAME TO migrations'],
])(
  'a process does no work while the schema is %s, and goes on afterwards',
  async (kind, change, undo) => {
    const api = await it.tenant();
    const { requests, webhookId } = await subscribe(it.world, api);
    await it.world.sql("UPDATE webhooks SET busy_until = now() + interval '1 hour' WHERE id = $1", [
      webhookId,
    ]);
    await causeEvent(api);

    await it.world.sql(change);
    await until('it is not ready', async () => (await api.get('/ready')).status === 503);
    refused(await api.post('/api/plans', uniquePlan(), { key: newKey() }), 503, 'unavailable');
    ok(await api.get('/health'));
    await it.world.sql(
      `UPDATE webhooks SET busy_until = NULL; SELECT graphile_worker.add_job('start_webhook_turns')`,
    );
    await sleep(1500);
    expect(requests).toEqual([]);
    if (kind === 'newer')
      for (const command of [['serve'], ['migrate'], ['migrate', 'down', '--drop-data']])
        expect(await it.world.cli(...command)).toMatchObject({
          code: 1,
          stderr: expect.stringMatching(/newer release.*999_later/),
        });

    await it.world.sql(undo);
    await until('the event is delivered', () => requests.length > 0);
    ok(await api.get('/ready'));
  },
);

test('in production there is no sandbox', async () => {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const DATA_DIR = `${folder.path}/data`;
  for (const command of [['serve'], ['migrate'], ['keys', 'create', '--tenant', 'acme'], ['hold']])
    expect(await runCli({ NODE_ENV: 'production', DATA_DIR }, ...command)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('DATABASE_URL'),
    });
  expect(existsSync(DATA_DIR)).toBe(false);
});
