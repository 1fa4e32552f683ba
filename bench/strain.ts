import { once } from 'node:events';
import http from 'node:http';
import { finished } from 'node:stream/promises';
import { client } from '../test/support/client.ts';
import { openBankAccounts } from '../test/support/payouts.ts';
import { startReceiver } from '../test/support/receiver.ts';
import { createPlan, deposit, execute, ok, pay, transfer } from '../test/support/requests.ts';
import { sleep, times, until } from '../test/support/wait.ts';
import { causeEvent, subscribe } from '../test/support/webhooks.ts';
import { median, printTable, timeMs, verdict } from './figures.ts';
import { megabytes } from './memory.ts';

const MIB = 2 ** 20;
const SETTINGS = { WEBHOOK_ALLOW_PRIVATE: 'true', NODE_OPTIONS: '--max-old-space-size=512' };
const API_ONLY = ['--role', 'api'];

/** How long another tenant's creates take, one after another, while the work goes on. */
async function bystanderDuring(name, { bystander }, work) {
  const waits = [];
  let isDone = false;
  const working = work().finally(() => (isDone = true));
  while (!isDone) {
    waits.push(await timeMs(() => createPlan(bystander, [transfer('1')])));
    await sleep(10);
  }
  await working;
  const worst = Math.max(...waits);
  const figure = `median ${median(waits).toFixed(0)} ms, worst ${worst.toFixed(0)} ms`;
  return [`Another tenant's create, while ${name}`, figure, 'under 100 ms', verdict(worst < 100)];
}

/** The peak memory of a new process that does only this work. */
async function peakOf({ world, api }, work) {
  const server = await world.serve(SETTINGS, API_ONLY);
  const detail = await work(client(server.url, api.apiKey));
  const figure = `${detail}; peak ${megabytes(server, 'VmHWM').toFixed(0)} MB resident`;
  await server.kill();
  return figure;
}

async function backlogs(ours) {
  const { world, api } = ours;
  const arrivals = { hook: [], bank: [] };
  const noteIn = (list) => (_request, response) => response.end(void list.push(performance.now()));
  const hook = await subscribe(world, api, noteIn(arrivals.hook), ['payment.queued']);
  const bank = await startReceiver(noteIn(arrivals.bank));
  world.onClose(bank.close);
  const rateOf = async (list, count) => {
    await until('the backlog is gone', () => list.length >= count, 60);
    return (1000 * (count - 1)) / (list.at(-1) - list[0]);
  };

  for (let i = 0; i < 5; i++) ok(await execute(api, Array(1000).fill(pay('1'))));
  ours.worker = await world.serve(SETTINGS, ['--role', 'worker']);
  const deliveries = await rateOf(arrivals.hook, 5000);
  ok(await api.delete(hook.path));

  const payer = client(api.url, await world.apiKey('payer'));
  await openBankAccounts(payer, 'EUR');
  await deposit(payer, 'main', 'EUR', '1000');
  await times(10, async () => {
    for (let i = 0; i < 30; i++) ok(await execute(payer, [pay('1')]));
  });
  const gateway = { BANK_URL: bank.url, BANK_TENANT: 'payer' };
  const sender = await world.serve({ ...SETTINGS, ...gateway }, ['--role', 'worker']);
  const files = await rateOf(arrivals.bank, 300);
  await sender.kill('SIGTERM');
  return [
    [
      'A backlog of 5,000 deliveries to one receiver',
      `${deliveries.toFixed(0)} a second`,
      '300',
      verdict(deliveries >= 300),
    ],
    ['A backlog of 300 files for a gateway', `${files.toFixed(0)} a second`, '', ''],
  ];
}

async function hangingReceivers({ world, api, bystander }) {
  const silent = await startReceiver(() => {});
  world.onClose(silent.close);
  const answers = await times(70, () => api.post('/api/webhooks', { url: silent.url }));
  const registered = answers.filter(({ status }) => status === 201).length;
  await causeEvent(api);
  await until('all hang', () => silent.requests.length === registered);
  let arrived;
  const arrival = new Promise((resolve) => (arrived = resolve));
  await subscribe(world, bystander, (_request, response) => response.end(arrived()));
  const ms = await timeMs(() => causeEvent(bystander).then(() => arrival));
  return [
    ['70 webhooks registered at once', `${registered} made`, '50', verdict(registered === 50)],
    [
      `Another tenant's delivery, while ${registered} receivers hang`,
      `${ms.toFixed(0)} ms`,
      'under 2 s',
      verdict(ms < 2000),
    ],
  ];
}

async function readOnlySpell({ world, api, worker }) {
  const setReadOnly = async (value) => {
    await world.sql(`ALTER SYSTEM SET default_transaction_read_only = ${value}`);
    await world.sql('SELECT pg_reload_conf()');
  };
  const newcomer = client(api.url, await world.apiKey());
  const hook = await subscribe(world, newcomer);
  await setReadOnly('on');
  await until('it is not ready', async () => (await api.get('/ready')).status === 503);
  await sleep(3000);
  await setReadOnly('off');
  const ms = await timeMs(async () => {
    await until('a write', () => causeEvent(newcomer));
    await until('its delivery', () => hook.requests.length > 0);
  });
  await worker.kill();
  return [
    'A write and its delivery, after a read-only spell',
    `${ms.toFixed(0)} ms`,
    'under 10 s',
    verdict(ms < 10_000),
  ];
}

async function lockWaits(ours) {
  const { world, api } = ours;
  const plans = await times(60, () => createPlan(api, [transfer('1')]));
  const release = await world.hold(
    "SELECT FROM accounts a JOIN tenants t ON t.id = a.tenant_id WHERE t.name = 'bench' FOR UPDATE OF a",
  );
  const stuck = times(60, (i) => api.post(`/api/plans/${plans[i]}/execute`));
  await world.untilBlocked(5);
  await sleep(300);
  const row = await bystanderDuring('60 executes wait for a lock', ours, () => sleep(2000));
  await release();
  await stuck;
  return row;
}

/** Copies a table's newest row, changing the given columns. */
const multiply = (world, table, where, changes, count) =>
  world.sql(`
    INSERT INTO ${table} OVERRIDING SYSTEM VALUE SELECT copy.*
    FROM (SELECT * FROM ${table} WHERE ${where} ORDER BY id DESC LIMIT 1) AS original, generate_series(1, ${count}) AS n,
         json_populate_record(original::${table}, json_build_object(${changes})) AS copy`);

async function downloads(ours) {
  const { world, api } = ours;
  await multiply(
    world,
    'entries',
    "bucket = 'available' AND account = 'main' AND tenant_id = (SELECT id FROM tenants WHERE name = 'bench')",
    "'id', 1000000 + n",
    50_000,
  );
  const headers = { 'x-api-key': api.apiKey, accept: 'text/csv' };
  const download = async () => {
    const request = http.get(`${api.url}/api/accounts/main/entries`, { headers });
    const [response] = await once(request, 'response');
    if (response.statusCode !== 200) throw new Error(`A download got ${response.statusCode}`);
    await finished(response.resume());
  };
  return bystanderDuring('8 CSV downloads of 55,000 rows run', ours, () => times(8, download));
}

async function largePages(ours) {
  const steps = Array(1000).fill(pay('1', 'EUR', { remittance: 'Salary '.repeat(20) }));
  const planId = await createPlan(ours.api, steps, { creator: 'payroll' });
  await multiply(ours.world, 'plans', `id = '${planId}'`, "'id', md5(n::text)::uuid", 500);
  const figure = await peakOf(ours, async (api) => {
    const pages = await times(3, () => api.get('/api/plans?limit=500&creator=payroll'));
    return `${(Buffer.byteLength(pages[0].text) / MIB).toFixed(1)} MiB a page`;
  });
  return ['Three pages of 500 payrolls at once', figure, '', ''];
}

async function largeBodies(ours, name, apiKey) {
  const body = Buffer.alloc(20 * MIB, ' ');
  const figure = await peakOf(ours, async ({ url }) => {
    const options = { headers: { 'content-type': 'application/xml' } };
    const answers = await times(30, () =>
      client(url, apiKey).post('/api/bank/messages', body, options),
    );
    return `answered ${[...new Set(answers.map(({ status }) => status))].join(', ')}`;
  });
  return [`30 bodies of 20 MiB at once, ${name}`, figure, '', ''];
}

/** What one tenant's trouble, or the database's, costs the others. Each process has a heap of 512 MB. */
export async function strain(rig) {
  const {
    world,
    server,
    api: { apiKey },
  } = await rig.startOurs();
  await server.kill();
  const { url } = await world.serve(SETTINGS, API_ONLY);
  const ours = { world, api: client(url, apiKey), bystander: client(url, await world.apiKey()) };
  await openBankAccounts(ours.api, 'EUR');
  await deposit(ours.api, 'main', 'EUR', '1000000');
  printTable(
    ['What happens', 'Figure', 'Target', ''],
    [
      ...(await backlogs(ours)),
      ...(await hangingReceivers(ours)),
      await readOnlySpell(ours),
      await lockWaits(ours),
      await downloads(ours),
      await largePages(ours),
      await largeBodies(ours, 'with no key', undefined),
      await largeBodies(ours, 'with a key', apiKey),
    ],
  );
}
