import fc from 'fast-check';
import { expect, test } from 'vitest';
import { client } from './support/client.ts';
import { startDatabaseProxy } from './support/database-proxy.ts';
import { expectCleanAudit, useService } from './support/fixture.ts';
import { openBankAccounts } from './support/payouts.ts';
import {
  availableIn,
  balances,
  copiesOf,
  createPlan,
  deposit,
  listAll,
  newKey,
  ok,
  openAccount,
  pay,
  refused,
  setRates,
  swap,
  transfer,
  uniquePlan,
} from './support/requests.ts';
import { times, until } from './support/wait.ts';

const it = useService({}, ['--role', 'api']);
const executeOf = (planId) => `/api/plans/${planId}/execute`;

/** Sends the requests while the service is stopped, so that it reads them all at once. */
async function together(sends, { api, server } = it) {
  await times(sends.length, () => api.get('/health'));
  server.child.kill('SIGSTOP');
  const answers = sends.map((send) => send());
  await new Promise((resolve) => setTimeout(resolve, 50));
  server.child.kill('SIGCONT');
  return answers;
}
const allTogether = async (sends, instance?) => Promise.all(await together(sends, instance));
const commitsOf = (table, column, ids) =>
  it.world.count(
    `(SELECT DISTINCT xmin::text FROM ${table} WHERE ${column} = ANY ($1)) AS commits`,
    [ids],
  );

test('requests that arrive together share commits, but never with another tenant', async () => {
  const other = await it.tenant();
  const create = (api) => () => api.post('/api/plans', uniquePlan(), { key: newKey() });
  await Promise.all([create(it.api)(), create(other)()]);
  const answers = await allTogether(
    Array.from({ length: 20 }, (_, index) => create(index % 2 ? it.api : other)),
  );
  const ids = answers.map((answer) => ok(answer, 201).planId);
  expect(await commitsOf('plans', 'id', ids)).toBeLessThan(10);
  expect(
    await it.world.sql(
      'SELECT FROM plans GROUP BY xmin::text HAVING count(DISTINCT tenant_id) > 1',
    ),
  ).toEqual([]);
});

test('one plan, asked for many times at once, is executed once', async () => {
  const account = await openAccount(it.api, { EUR: '100' });
  const path = executeOf(await createPlan(it.api, [transfer('10')], { account }));
  const answers = await allTogether(
    Array(8).fill(() => it.api.post(path, undefined, { key: newKey() })),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(7).fill(409)]);
  expect(new Set(answers.map(({ json }) => json.executionId)).size).toBe(1);
  expect(await availableIn(it.api, account)).toBe('90.00');
});

test('one key, sent many times at once, is replayed to all but the first', async () => {
  const account = await openAccount(it.api, { EUR: '100' });
  const [path, key] = [
    executeOf(await createPlan(it.api, [transfer('10')], { account })),
    newKey(),
  ];
  const answers = await allTogether(Array(8).fill(() => it.api.post(path, undefined, { key })));
  expect(new Set(answers.map((answer) => ok(answer).executionId)).size).toBe(1);
  expect(answers.filter(({ replayed }) => replayed)).toHaveLength(7);
});

test('plans that are too long to share a transaction are each executed alone', async () => {
  const account = await openAccount(it.api, { EUR: '2000' });
  const planIds = await times(3, () =>
    createPlan(it.api, Array(400).fill(transfer('1')), { account }),
  );
  for (const answer of await allTogether(planIds.map((id) => () => it.api.post(executeOf(id)))))
    ok(answer);
  expect(await commitsOf('executions', 'plan_id', planIds)).toBeGreaterThan(1);
  expect(await availableIn(it.api, account)).toBe('800.00');
});

test.each([
  ['account', 'SELECT FROM accounts WHERE name = $1 FOR UPDATE', ({ account }) => account],
  ['plan', 'SELECT FROM plans WHERE id = $1 FOR UPDATE', ({ planId }) => planId],
])('a member whose %s is locked waits alone', async (_what, lock, lockedOf) => {
  const members = await times(6, async () => {
    const [account, to] = [await openAccount(it.api, { EUR: '5' }), await openAccount(it.api)];
    return { account, planId: await createPlan(it.api, [transfer('2', 'EUR', to)], { account }) };
  });
  const release = await it.world.hold(lock, [lockedOf(members[0])]);
  const [blocked, ...free] = await together(
    members.map(
      ({ planId }) =>
        () =>
          it.api.post(executeOf(planId), undefined, { key: newKey() }),
    ),
  );
  for (const answer of await Promise.all(free)) ok(answer);
  await it.world.untilBlocked();
  await release();
  ok(await blocked);
  for (const { account } of members) expect(await availableIn(it.api, account)).toBe('3.00');
});

test('many members that need one locked account hold up no other', async () => {
  const [busy, idle] = await times(2, () => openAccount(it.api, { EUR: '100' }));
  const to = await openAccount(it.api);
  const planIds = await times(20, () => createPlan(it.api, [transfer('1')], { account: busy }));
  const other = await createPlan(it.api, [transfer('1', 'EUR', to)], { account: idle });
  const release = await it.world.hold('SELECT FROM accounts WHERE name = $1 FOR UPDATE', [busy]);
  // In the middle, where it is neither first in a queue nor last.
  const blocked = await together(
    planIds
      .toSpliced(10, 0, other)
      .map((id) => () => it.api.post(executeOf(id), undefined, { key: newKey() })),
  );
  ok(await blocked.splice(10, 1)[0]);
  await it.world.untilBlocked();
  await release();
  for (const answer of await Promise.all(blocked)) ok(answer);
  expect(await availableIn(it.api, busy)).toBe('80.00');
});

test('a member whose write fails, fails alone', async () => {
  const account = await openAccount(it.api, { EUR: '100' });
  const planIds = await times(6, () => createPlan(it.api, [transfer('1')], { account }));
  await it.world.sql(`
    CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE io_error; END $$;
    CREATE TRIGGER fail BEFORE INSERT ON executions FOR EACH ROW WHEN (NEW.plan_id = '${planIds[2]}') EXECUTE FUNCTION fail()`);
  const answers = await allTogether(
    planIds.map((id) => () => it.api.post(executeOf(id), undefined, { key: newKey() })),
  );
  await it.world.sql('DROP FUNCTION fail CASCADE');
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 503, 200, 200, 200]);
  expect(await availableIn(it.api, account)).toBe('95.00');
});

test('a batch whose commit is in doubt is 503 to its members, and is not run again', async () => {
  const proxy = await startDatabaseProxy(it.world.databaseUrl);
  it.world.onClose(proxy.close);
  const instance = await it.instance({ DATABASE_URL: proxy.url });
  ok(await instance.api.post('/api/plans', uniquePlan()), 201);
  const body = uniquePlan();
  proxy.loseCommitAfter = body.creator;
  const answers = await allTogether(
    Array(5).fill(() => instance.api.post('/api/plans', body)),
    instance,
  );
  // Should they fall into two batches, only one loses its answer.
  const doubtful = answers.filter(({ status }) => status !== 201);
  expect(doubtful).not.toEqual([]);
  for (const answer of doubtful) refused(answer, 503, 'unavailable');
  await until('the commit shows', () => copiesOf(it.api, body));
  expect(await copiesOf(it.api, body)).toBe(5);
  await instance.server.kill();
});

const ACCOUNTS = ['one', 'two', 'three'];
const amount = fc.integer({ min: 1, max: 60 }).map(String);
const step = fc.oneof(
  fc
    .tuple(amount, fc.constantFrom('main', 'treasury', 'main', 'nobody'))
    .map(([units, to]) => transfer(units, 'EUR', to)),
  amount.map((units) => swap('EUR', 'USD', { amount: units })),
  amount.map((units) => pay(units)),
  amount.map((units) => pay(units, 'USD')),
  amount.map((units) => ({
    type: 'borrow',
    asset: 'EUR',
    amount: units,
    collateral: { asset: 'EUR', amount: '50' },
  })),
  amount.map((units) => ({ type: 'repay', asset: 'EUR', amount: units })),
);
const requests = fc.array(
  fc.record({
    account: fc.constantFrom(...ACCOUNTS),
    steps: fc.array(step, { minLength: 1, maxLength: 3 }),
    twist: fc.constantFrom(
      'none',
      'none',
      'none',
      'none',
      'none',
      'aborted',
      'wrong hash',
      'executed',
    ),
  }),
  { minLength: 10, maxLength: 16 },
);

/** A new tenant with a draft for each request, and a function that sends each. */
async function prepare(wanted) {
  const api = client(it.server.url, await it.world.apiKey());
  await Promise.all([
    setRates(api, { USD: '1.1' }),
    openBankAccounts(api, 'EUR', 'USD'),
    deposit(api, 'treasury', 'EUR', '80'),
    ...ACCOUNTS.map((name) =>
      api.post('/api/accounts', { name }).then(() => deposit(api, name, 'EUR', '200')),
    ),
  ]);
  ok(await api.post('/api/webhooks', { url: 'https://receiver.invalid/' }), 201);
  const sends = [];
  for (const { account, steps, twist } of wanted) {
    const planId = await createPlan(api, steps, { account });
    if (twist === 'aborted') ok(await api.post(`/api/plans/${planId}/abort`));
    if (twist === 'executed') await api.post(executeOf(planId));
    const [body, key] = [twist === 'wrong hash' ? { planHash: '0x0' } : {}, newKey()];
    sends.push(Object.assign(() => api.post(executeOf(planId), body, { key }), { planId }));
  }
  return { api, sends };
}

const withoutIds = (value) =>
  JSON.stringify(value).replace(
    /[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|\d{4}-\d\d-\d\dT[\d:.]+Z|(?<="version":")[^"]+/gi,
    '_',
  );

const causeOf = ({ status, error, step, detail }) => withoutIds({ status, error, step, detail });

async function traces(api) {
  const [{ webhookId }] = await listAll(api, '/api/webhooks');
  const sorted = async (path, pick) => (await listAll(api, path)).map(pick).map(withoutIds).sort();
  return {
    balances: await Promise.all(
      [...ACCOUNTS, 'main', 'treasury'].map((name) => balances(api, name)),
    ),
    entries: await Promise.all(
      ACCOUNTS.map(async (name) =>
        (await listAll(api, `/api/accounts/${name}/entries`)).map(
          ({ kind, amount, balanceAfter }) => [kind, amount, balanceAfter],
        ),
      ),
    ),
    events: await sorted('/api/events', ({ type, data }) => [type, data]),
    deliveries: await sorted(`/api/webhooks/${webhookId}/deliveries`, ({ type }) => type),
    history: await sorted('/api/history', ({ action }) => action),
    files: await sorted('/api/bank/files', (file) => file),
  };
}

test('a batch gives the answers and the books that its requests give one by one', async () => {
  let [executed, commits] = [0, 0];
  const property = fc.asyncProperty(requests, async (wanted) => {
    const [batched, single] = await Promise.all([prepare(wanted), prepare(wanted)]);
    const answers = await allTogether(batched.sends);

    // The order is the service's to choose. Bookings show it for those that succeeded, and a
    // refusal must be the one that its plan gets at some point of that order.
    const order = await it.world.sql(
      'SELECT plan_id FROM entries WHERE plan_id = ANY ($1) GROUP BY 1 ORDER BY min(id)',
      [batched.sends.map(({ planId }) => planId)],
    );
    const succeeded = order
      .map(({ plan_id }) => batched.sends.findIndex(({ planId }) => planId === plan_id))
      .filter((index) => answers[index].status === 200);
    let unexplained = [...answers.keys()].filter((index) => answers[index].status !== 200);
    async function explainRefusals() {
      const now = await Promise.all(
        unexplained.map((index) => {
          const body = wanted[index].twist === 'wrong hash' ? { planHash: '0x0' } : {};
          return single.api.post(`/api/plans/${single.sends[index].planId}/simulate`, body);
        }),
      );
      unexplained = unexplained.filter(
        (index, place) => causeOf(now[place].json) !== causeOf(answers[index].json),
      );
    }
    await explainRefusals();
    for (const index of succeeded) {
      expect(withoutIds((await single.sends[index]()).json)).toBe(withoutIds(answers[index].json));
      expect(await batched.sends[index]()).toMatchObject({
        replayed: true,
        text: answers[index].text,
      });
      await explainRefusals();
    }
    expect(unexplained.map((index) => answers[index].json)).toEqual([]);
    expect(await traces(batched.api)).toEqual(await traces(single.api));

    executed += succeeded.length;
    commits += await commitsOf(
      'executions',
      'plan_id',
      succeeded.map((index) => batched.sends[index].planId),
    );
  });
  await fc.assert(property, {
    seed: 15,
    numRuns: Number(process.env.BATCH_RUNS ?? 8),
    endOnFailure: true,
  });
  expect(commits).toBeLessThan(executed);
  await expectCleanAudit(it.world);
});
