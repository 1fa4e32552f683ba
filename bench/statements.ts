import { openBankAccounts, paymentNow } from '../test/support/payouts.ts';
import { XML, createPlan, ok, pay } from '../test/support/requests.ts';
import { advice, company, entryXml, march, statement } from '../test/support/statements.ts';
import { sleep } from '../test/support/wait.ts';
import { zip } from '../test/support/zip.ts';
import { median, printTable, timeMs, verdict } from './figures.ts';
import { megabytes } from './memory.ts';

const MIB = 2 ** 20;
const EXPLAINED_LINES = 1_000_000;

const SHAPES = {
  'with party and text': (n) =>
    entryXml(
      {
        amount: n % 2 ? -12.5 : 30,
        ref: `REF-${n}`,
        id: `E2E-${n}`,
        party: `Customer ${n}`,
        text: `Invoice ${n} of March`,
      },
      2,
    ),
  'of the fewest bytes': (n) =>
    `<Ntry><Amt Ccy="EUR">${n % 9999}</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts>BOOK</Sts></Ntry>`,
};

function statementOfSize(bank, mib, shape) {
  const entries = [];
  for (let length = 1000; length < mib * MIB; length += entries.at(-1).length)
    entries.push(SHAPES[shape](entries.length));
  entries.pop();
  const xml = statement(bank, 2, 0, []).replace('</Stmt>', () => `${entries.join('')}</Stmt>`);
  const name = `${mib} MiB, ${entries.length} entries ${shape}`;
  return { name, path: 'messages', type: 'application/xml', body: Buffer.from(xml) };
}

/** A backlog of nearly three years. */
async function archiveOfDays(bank) {
  const files = Array.from({ length: 1000 }, (_, day) => {
    const entries = [1, 2, 3, 4, 5].map((n) => ({
      amount: 10,
      ref: `${day}-${n}`,
      text: 'Invoice',
    }));
    const date = new Date(Date.UTC(2023, 0, 1 + day)).toISOString().slice(0, 10);
    return [`${date}.xml`, statement(bank, 2, 50 * day, entries).replaceAll(march(2), date)];
  });
  const [name, body] = [
    'A ZIP of 1,000 days, 5 entries each',
    await zip(Object.fromEntries(files)),
  ];
  return { name, path: 'archives', type: 'application/zip', body };
}

/** The slowest answer of /health, asked every 20 ms while the delivery is taken in. */
async function post(rig, deliveryFor, before?) {
  const { server, api } = await rig.startOurs();
  // With a deposit outstanding, every line is compared with the ledger's references.
  const bank = await company(api, 1000);
  const { name, path, type, body } = await deliveryFor(bank);
  if (before) ok(await api.post('/api/bank/messages', before(body), XML));
  let [isDone, slowestMs] = [false, 0];
  const probing = (async () => {
    while (!isDone) {
      slowestMs = Math.max(slowestMs, await timeMs(() => api.get('/health')));
      await sleep(20);
    }
  })();
  // Not parsed, so that this process is free to time the probes.
  const tookMs = await timeMs(async () => {
    const headers = { 'content-type': type, 'x-api-key': api.apiKey };
    const answer = await fetch(`${api.url}/api/bank/${path}`, { method: 'POST', headers, body });
    if (!answer.ok) throw new Error(await answer.text());
    await answer.body.pipeTo(new WritableStream());
  }).finally(() => (isDone = true));
  await probing;
  const peak = megabytes(server, 'VmHWM');
  await server.kill();
  const isMet = tookMs < 10_000 && peak < 600 && slowestMs < 250;
  return [
    before ? `${name}, restating a camt.052` : name,
    (tookMs / 1000).toFixed(1),
    Math.round(peak),
    Math.round(slowestMs),
    verdict(isMet),
  ];
}

/** Taking in large statements and archives, each on a service of its own. */
export async function statements(rig) {
  const rows = [];
  for (const [mib, shape] of [
    [5, 'with party and text'],
    [20, 'with party and text'],
    [20, 'of the fewest bytes'],
  ]) {
    rows.push(await post(rig, (bank) => statementOfSize(bank, mib, shape)));
  }
  const asReport = (body) =>
    String(body)
      .replaceAll('BkToCstmrStmt', 'BkToCstmrAcctRpt')
      .replace(/(<\/?)Stmt>/g, '$1Rpt>')
      .replaceAll(' of March', '');
  rows.push(await post(rig, (bank) => statementOfSize(bank, 20, 'with party and text'), asReport));
  rows.push(await post(rig, archiveOfDays));
  printTable(
    [
      'Statement',
      'Seconds (under 10)',
      'Peak MB (under 600)',
      'Slowest /health, ms (under 250)',
      '',
    ],
    rows,
  );
}

/** One advice for each payment of a payroll, while other plans of the same account are executed. */
async function postAdvices(api, count) {
  const bank = await company(api, 1_000_000);
  const { payments } = await bank.send(Array(count).fill(pay('1')));
  const files = payments.map(({ endToEndId: id }, n) => [
    `${n}.xml`,
    advice(bank, 2, [{ amount: -1, id, ref: `R${n}` }]),
  ]);
  const body = await zip(Object.fromEntries(files));
  const executes = [];
  let isDone = false;
  const executing = (async () => {
    while (!isDone) {
      const planId = await createPlan(api, [pay('1')], { account: bank.account });
      let status;
      const ms = await timeMs(
        async () => ({ status } = await api.post(`/api/plans/${planId}/execute`)),
      );
      executes.push({ status, ms });
      await sleep(20);
    }
  })();
  const headers = { 'content-type': 'application/zip' };
  const ms = await timeMs(async () =>
    ok(await api.post('/api/bank/archives', body, { headers })),
  ).finally(() => (isDone = true));
  await executing;
  if ((await paymentNow(api, payments.at(-1))).status !== 'settled')
    throw new Error('The advices settled nothing');
  return { ms, executes };
}

/** How an archive's time grows with its advices. */
export async function advices(rig) {
  const { api } = await rig.startOurs();
  const runs = { 100: [], 1000: [] };
  for (let round = 0; round < 5; round++)
    for (const count of [100, 1000]) runs[count].push(await postAdvices(api, count));
  const [small, large] = [100, 1000].map((count) => median(runs[count].map(({ ms }) => ms)));
  const executes = runs[1000].flatMap((run) => run.executes);
  const failed = executes.filter(({ status }) => status !== 200).length;
  const slowest = Math.max(...executes.map(({ ms }) => ms));
  printTable(
    [
      '100 advices, ms',
      '1,000 advices, ms',
      'Ratio',
      'Executes meanwhile',
      'Failed',
      'Slowest, ms',
      '',
    ],
    [
      [
        Math.round(small),
        Math.round(large),
        (large / small).toFixed(1),
        executes.length,
        failed,
        Math.round(slowest),
        verdict(large / small <= 12 && failed === 0),
      ],
    ],
  );
}

/** Old lines, each tied to a deposit or withdrawal. They cancel out, so the report's totals stay true. */
const addExplainedLines = (world) =>
  world.sql(`
    WITH lines AS (
      INSERT INTO bank_lines (id, statement_account_id, kind, booked_on, amount, open, text)
      SELECT lpad(to_hex(n), 32, '0')::uuid, statement_account_id, 'entry', day - 1 - (${EXPLAINED_LINES} - n) / 1000,
             100 - 200 * (n % 2), 0, 'Invoice ' || n
      FROM bank_statements, generate_series(1, ${EXPLAINED_LINES}) AS n RETURNING *)
    INSERT INTO ties (line_id, booking_id, account, tenant_id, statement_account_id, made_by, asset, amount, kind, other_account, created_at)
    SELECT lines.id, lines.id, 'main', tenant_id, a.id, 'book', 'EUR', amount,
           CASE WHEN amount > 0 THEN 'deposit' ELSE 'withdrawal' END, 'system:funding', now()
    FROM lines, statement_accounts a;
    ANALYZE`);

/** An accountant's daily reads, with a million explained lines behind 200 open ones. */
export async function reconciliation(rig) {
  const { world, api } = await rig.startOurs();
  await openBankAccounts(api, 'EUR');
  const [bank] = ok(await api.get('/api/bank-accounts')).data;
  const open = Array.from({ length: 200 }, (_, n) => ({ amount: n + 1, ref: `R${n}` }));
  ok(await api.post('/api/bank/messages', statement(bank, 2, 0, open), XML));
  await addExplainedLines(world);

  const lines = `/api/bank/lines?bankAccountId=${bank.bankAccountId}`;
  const reads = {
    'The report': `/api/bank-accounts/${bank.bankAccountId}/reconciliation`,
    'A page of open lines': `${lines}&open=true`,
    'A page of all lines': lines,
    'A line with its suggestions': `/api/bank/lines/${ok(await api.get(lines)).data[0].lineId}`,
  };
  const rows = [];
  for (const [name, path] of Object.entries(reads)) {
    const times = [];
    for (let round = 0; round < 11; round++)
      times.push(await timeMs(async () => ok(await api.get(path))));
    rows.push([
      name,
      median(times).toFixed(1),
      Math.max(...times).toFixed(1),
      verdict(Math.max(...times) < 300),
    ]);
  }
  printTable(['Read', 'Median ms of 11', 'Slowest (under 300)', ''], rows);
}
