import { ibanOf, payTo, releaseFileOf } from '../test/support/bank-accounts.ts';
import { openBankAccounts } from '../test/support/payouts.ts';
import { createPlan, deposit, newKey, ok } from '../test/support/requests.ts';
import { median, printTable, spread, timeMs, verdict } from './figures.ts';
import { interleave } from './load.ts';

const EMPLOYEES = 1000;
const EARLIER_PAYROLLS = 1000;
const GIVEN = 'Anna Ben Chloé Dieter Elif François Greta Hugo Ines Jörg'.split(' ');
const STEMS = 'Berg Stein Wald Feld Bach Rosen Linden Eichen Sommer Winter'.split(' ');
const ENDINGS = 'mann er berg thal hof haus feld bauer meier müller'.split(' ');

export const employee = (n) => ({
  name: `${GIVEN[n % 10]} ${STEMS[Math.floor(n / 10) % 10]}${ENDINGS[Math.floor(n / 100)]}`,
  IBAN: ibanOf('DE', `37040044${String((n * 7_919_993_117) % 1e10).padStart(10, '0')}`),
});
let month = 0;
/** Not marked as salaries, so that every step is checked for a repeat. Each call is another month's. */
export function salaries({ withReferences = false } = {}) {
  month += 1;
  return Array.from({ length: EMPLOYEES }, (_, n) =>
    payTo(`${2000 + n}.50`, employee(n), {
      remittance: `Salary ${month}, staff number ${n}`,
      ...(withReferences && { reference: `salary-${month}-${n}` }),
    }),
  );
}

export async function funded(service) {
  await openBankAccounts(service.api, 'EUR');
  await deposit(service.api, 'main', 'EUR', '1000000000');
  return service;
}

const execute = async (api, planId) =>
  ok(await api.post(`/api/plans/${planId}/execute`, undefined, { key: newKey() }));

/** Settled copies of the one real payroll, each with ids, a plan and a reference of its own. */
export async function addEarlierPayrolls(world) {
  const indexes = await world.sql(`
    SELECT indexname, indexdef FROM pg_indexes WHERE indexname ~ '^payment(s|_lookups)_by_'`);
  for (const { indexname } of indexes) await world.sql(`DROP INDEX ${indexname}`);
  await world.sql(`
    SET session_replication_role = replica;
    CREATE TEMPORARY TABLE copies AS
    SELECT id AS original, run, 'run-' || run AS reference, md5(run::text)::uuid AS plan,
           (lpad(to_hex(run * ${EMPLOYEES} + step), 12, '0') || substr(md5(run || id::text), 13))::uuid AS copy
    FROM generate_series(1, ${EARLIER_PAYROLLS}) AS run, payments ORDER BY copy;
    INSERT INTO payment_lookups
    SELECT tenant_id, copy, asset, amount, account_key, name_key, text_key,
           concat(left(search_text, -32), replace(copy::text, '-', ''), E'\\n', reference), true
    FROM copies JOIN payment_lookups ON payment_id = original ORDER BY copy;
    INSERT INTO payments (tenant_id, id, plan_id, plan_reference, step, file_id, uetr, account, asset, amount, status,
      returned_amount, created_at, bank_account_id, scheme, batch, instruction, execution_date)
    SELECT tenant_id, copy, plan, reference, step, file_id, copy, account, asset, amount, 'settled', 0,
      created_at - (${EARLIER_PAYROLLS} - run) * interval '1 day', bank_account_id, scheme, batch, instruction, execution_date
    FROM copies JOIN payments ON id = original ORDER BY copy;
    INSERT INTO duplicate_keys
    SELECT md5(copy::text)::uuid, current_date - ${EARLIER_PAYROLLS} + run, copy FROM copies ORDER BY 1;
    DROP TABLE copies;
    RESET session_replication_role`);
  for (const { indexdef } of indexes) await world.sql(indexdef);
  await world.sql('VACUUM ANALYZE payments, payment_lookups, duplicate_keys');
}

/** A payroll of 1,000 and the search for a payment, after a million earlier payments. */
export async function payroll(rig) {
  const { api, world } = await funded(await rig.startOurs());
  const fresh = await funded(await rig.startOurs());
  await execute(api, await createPlan(api, salaries()));
  await addEarlierPayrolls(world);
  await rig.admin.sql('CHECKPOINT');
  console.log('The earlier payments are in.');

  const [{ id }] = await world.sql('SELECT id FROM payments ORDER BY id OFFSET 12345 LIMIT 1');
  const searches = {
    'a name': { q: employee(417).name },
    'an IBAN': { q: employee(733).IBAN },
    'an old end-to-end id': { q: id.replaceAll('-', '') },
    "an old plan's reference": { q: 'run-117' },
    'a word in every payment': { q: 'salary' },
    'a word in none': { q: 'nobody' },
    'two letters in none': { q: 'zq' },
    'an old day': { to: new Date(Date.now() - 900 * 864e5).toISOString() },
    'a currency never paid': { asset: 'JPY' },
  };
  const draft = await createPlan(api, salaries());
  const toOneAccount = Array.from({ length: EMPLOYEES }, (_, n) =>
    payTo('2000.50', employee(0), { remittance: `Invoice ${n}` }),
  );
  for (let run = 0; run < 3; run++) {
    const aborted = await createPlan(api, toOneAccount);
    await execute(api, aborted);
    ok(await api.post(`/api/plans/${aborted}/abort`));
  }
  const again = await createPlan(api, toOneAccount);
  const timeExecute = async (client, options?) => {
    const planId = await createPlan(client, salaries(options));
    return timeMs(() => execute(client, planId));
  };
  const ms = await interleave({
    Simulate: () => timeMs(async () => ok(await api.post(`/api/plans/${draft}/simulate`))),
    'Simulate, all to one IBAN, after three aborted runs': () =>
      timeMs(async () => ok(await api.post(`/api/plans/${again}/simulate`))),
    ...Object.fromEntries(
      Object.entries(searches).map(([what, query]) => [
        `Search for ${what}`,
        () => timeMs(async () => ok(await api.get(`/api/payments?${new URLSearchParams(query)}`))),
      ]),
    ),
    Execute: () => timeExecute(api),
    'Execute, with a reference on each step': () => timeExecute(api, { withReferences: true }),
    'Execute, on a new database': () => timeExecute(fresh.api),
    async 'Release the file'() {
      const { payments } = await execute(api, await createPlan(api, salaries()));
      return timeMs(() => releaseFileOf(api, payments[0]));
    },
  });

  const targetOf = (name) =>
    name.startsWith('Simulate') ? 1000 : name.startsWith('Search') && 300;
  printTable(
    ['Milliseconds', 'Median (range)', 'Target', ''],
    Object.entries(ms).map(([name, values]) => {
      const target = targetOf(name);
      return [name, spread(values), target || '', target ? verdict(median(values) < target) : ''];
    }),
  );
}
