import { banked, day } from '../test/cash/support.ts';
import { ok, pay } from '../test/support/requests.ts';
import { median, printTable, spread, timeMs } from './figures.ts';
import { interleave } from './load.ts';
import { megabytes } from './memory.ts';

const [BANK_ACCOUNTS, LINES, DAYS] = [100, 1_000_000, 365];

/** A year of explained lines that cancel out. The first bank account has half of them. */
const ADD_LINES = `
  WITH banks AS (SELECT array_agg(id ORDER BY id) AS ids FROM statement_accounts),
  lines AS (
    INSERT INTO bank_lines (id, statement_account_id, kind, booked_on, amount, open, counterparty, text)
    SELECT lpad(to_hex(n), 32, '0')::uuid, ids[CASE WHEN n / 2 % 2 = 0 THEN 1 ELSE 2 + n / 4 % ${BANK_ACCOUNTS - 1} END], 'entry',
      current_date - 1 - (${LINES} - 1 - n) / 2 * 2 * ${DAYS} / ${LINES}, 100 - 200 * (n % 2), 0, 'Customer ' || n % 997, 'Invoice ' || n
    FROM banks, generate_series(0, ${LINES} - 1) AS n RETURNING *)
  INSERT INTO ties (line_id, booking_id, account, tenant_id, statement_account_id, made_by, asset, amount, kind, other_account, created_at, code)
  SELECT lines.id, lines.id, 'main', tenant_id, a.id, 'book', 'EUR', amount, CASE WHEN amount > 0 THEN 'deposit' ELSE 'withdrawal' END, 'system:funding', now(), '4000'
  FROM lines JOIN statement_accounts a ON a.id = statement_account_id;
  UPDATE statement_accounts SET began_on = current_date - ${DAYS}`;

/** A treasurer's reads, with a hundred bank accounts that each have 20 open payments and 20 expected items. */
export async function cash(rig) {
  const { world, api, server } = await rig.startOurs();
  const banks = [];
  for (let count = 0; count < BANK_ACCOUNTS; count++) {
    const bank = await banked(api, 100_000);
    const { bankAccountId, account } = bank;
    await bank.post(-1, [{ amount: 5 }]);
    await bank.send(
      Array.from({ length: 20 }, (_, n) => pay(String(n + 1))),
      { executionDate: day(count % 30) },
    );
    const items = Array.from({ length: 20 }, (_, n) => ({
      bankAccountId,
      account,
      amount: '50',
      date: day(n),
      reference: `INV-${n}`,
    }));
    ok(await api.post('/api/expected/batch', { items }), 201);
    banks.push(bank);
  }
  await world.sql(ADD_LINES);
  await world.sql('VACUUM ANALYZE');
  await rig.admin.sql('CHECKPOINT');

  const [{ path }] = banks;
  const reads = {
    Cash: '/api/cash?currency=EUR',
    'Cash for 400 days': `/api/cash?currency=EUR&from=${day(-370)}&to=${day(30)}`,
    "A day's flows": `/api/cash/flows?date=${day(-2)}`,
    "The journal's first page": `${path}/journal`,
    'A page of 500 from its middle': `${path}/journal?from=${day(-180)}&limit=500`,
    'What is in the way of closing the year': `${path}/closing?through=${day(-1)}`,
  };
  const ms = await interleave(
    Object.fromEntries(
      Object.entries(reads).map(([name, url]) => [
        name,
        () => timeMs(async () => ok(await api.get(url))),
      ]),
    ),
  );
  printTable(
    ['Read', 'Milliseconds'],
    Object.entries(ms).map(([name, values]) => [name, spread(values)]),
  );

  const [samples, headers] = [[], { 'x-api-key': api.apiKey, accept: 'text/csv' }];
  let rows = -1;
  const tookMs = await timeMs(async () => {
    for await (const bytes of (await fetch(`${api.url}${path}/journal`, { headers })).body) {
      rows += bytes.filter((byte) => byte === 10).length;
      samples.push(megabytes(server, 'VmRSS'));
    }
  });
  const quarters = [0, 1, 2, 3].map((n) =>
    median(samples.slice((n * samples.length) / 4, ((n + 1) * samples.length) / 4)).toFixed(0),
  );
  console.log(
    `\nA year's journal of ${rows} rows took ${(tookMs / 1000).toFixed(1)} s, in ${quarters.join(', ')} MB by quarter.`,
  );
}
