import { openCompany, payTo, releaseFileOf } from '../test/support/bank-accounts.ts';
import { staffOf } from '../test/support/people.ts';
import { execute, ok } from '../test/support/requests.ts';
import { printTable, spread, timeMs } from './figures.ts';
import { interleave } from './load.ts';
import { addEarlierPayrolls, employee, funded, salaries } from './payroll.ts';

const LISTS = [
  'payments',
  'payments?status=submitted',
  'payments?q=salary',
  `payments?q=${encodeURIComponent(employee(417).name)}`,
  'payments?q=zq',
  `payments?to=2099-01-01`,
  'plans',
  'bank/files',
  'history',
  'waiting',
];

/** 200,000 later plans of `main`, each with an execution, a file and an entry in the history. */
const LATER_PLANS = `
  SET session_replication_role = replica;
  CREATE TEMPORARY TABLE later AS SELECT (lpad(to_hex((extract(epoch FROM now()) * 1000)::bigint + n / 100), 12, '0') || substr(md5(n::text), 13))::uuid AS id
  FROM generate_series(1, 200000) AS n;
  INSERT INTO plans (tenant_id, id, status, account, creator, holds_reference, hash, terms, created_by, created_at)
  SELECT tenant_id, later.id, 'completed', 'main', creator, false, hash, '{"account":"main","steps":[]}', created_by, now() FROM later, (SELECT * FROM plans LIMIT 1) AS p;
  INSERT INTO executions (tenant_id, plan_id, id, started_at, steps, history, executed_by)
  SELECT tenant_id, later.id, later.id, now(), '[]', '[]', executed_by FROM later, (SELECT * FROM executions LIMIT 1) AS e;
  INSERT INTO bank_files (tenant_id, id, plan_id, execution_date, batch_booking, count, totals, status, stopped_by, created_at)
  SELECT tenant_id, later.id, later.id, execution_date, false, 1, '{}', 'submitted', 'release', now() FROM later, (SELECT * FROM bank_files LIMIT 1) AS f;
  INSERT INTO history (tenant_id, at, id, actor, action, subject, detail, within)
  SELECT tenant_id, date_trunc('milliseconds', now()), later.id, actor, 'file.released', later.id, '{}', 'main' FROM later, (SELECT * FROM history LIMIT 1) AS h;
  RESET session_replication_role`;

/** Lists and searches after a million payments, for a person who has nearly all of them, and for one whose own are few and the oldest. */
export async function rights(rig) {
  const { api, world } = await funded(await rig.startOurs());
  const small = await openCompany(api);
  ok(await execute(api, salaries()));
  await addEarlierPayrolls(world);
  const [payment] = (
    await small.run([417, 1, 2].map((n) => payTo('1', employee(n), { remittance: 'Salary' })))
  ).payments;
  await releaseFileOf(api, payment);
  await world.sql(`
    SET session_replication_role = replica;
    WITH own AS (UPDATE payments SET id = ('00000000-0000-' || right(id::text, 22))::uuid, created_at = '2001-01-01' WHERE account <> 'main' RETURNING id)
    UPDATE payment_lookups SET payment_id = own.id FROM own WHERE right(payment_id::text, 22) = right(own.id::text, 22);
    RESET session_replication_role`);
  await world.sql(LATER_PLANS);
  await world.sql('VACUUM ANALYZE');
  await rig.admin.sql('CHECKPOINT');

  const staff = staffOf(world, api.url, 'bench');
  const callers = {
    Key: api,
    'Few and old': await staff.limit(await staff.hire('preparer'), small.account),
    'Nearly all': await staff.limit(await staff.hire('preparer'), 'main'),
  };
  const ms = await interleave(
    Object.fromEntries(
      Object.entries(callers).flatMap(([name, who]) =>
        LISTS.map((list) => [
          name + list,
          () => timeMs(async () => ok(await who.get(`/api/${list}`))),
        ]),
      ),
    ),
  );
  printTable(
    ['Milliseconds', ...Object.keys(callers)],
    LISTS.map((list) => [list, ...Object.keys(callers).map((name) => spread(ms[name + list]))]),
  );
}
