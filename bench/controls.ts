import { payTo, randomIban } from '../test/support/bank-accounts.ts';
import { staffOf } from '../test/support/people.ts';
import { createPlan, execute, ok, plan, setRates, swap } from '../test/support/requests.ts';
import { times } from '../test/support/wait.ts';
import { printTable, spread, timeMs } from './figures.ts';
import { interleave } from './load.ts';
import { addEarlierPayrolls, funded, salaries } from './payroll.ts';

const DRAFTS = 3000;

/** 10,000 verified beneficiaries, the employees among them. */
async function fillRegister({ api, world }) {
  const suppliers = (list) =>
    Array.from({ length: 1000 }, (_, n) =>
      payTo('1', { name: `Supplier ${list}-${n}`, IBAN: randomIban() }),
    );
  for (const steps of [salaries(), ...Array.from({ length: 9 }, (_, list) => suppliers(list))]) {
    const planId = await createPlan(api, steps);
    ok(await api.post(`/api/plans/${planId}/payees`));
    ok(await api.post(`/api/plans/${planId}/abort`));
  }
  await world.sql("UPDATE beneficiaries SET status = 'verified'");
}

/** A third of them swap, and a third have one of their two approvals. */
async function addDrafts(api, approver) {
  await setRates(api, { USD: '1.1' });
  const [{ name, IBAN }] = ok(await api.get('/api/beneficiaries?limit=1')).data;
  for (let made = 0; made < DRAFTS; made += 10) {
    await times(10, async (index) => {
      const n = made + index;
      const payment = payTo(`${60_000 + n}`, { name, IBAN }, { remittance: `Invoice ${n}` });
      const steps = n % 3 === 0 ? [swap('EUR', 'USD', { amount: '10' }), payment] : [payment];
      const { planId, planHash } = ok(await api.post('/api/plans', plan(steps)), 201);
      if (n % 3 === 1) ok(await approver.post(`/api/plans/${planId}/approve`, { planHash }));
    });
  }
}

/** Approving and executing a payroll of 1,000 under a policy, and the queue, after a million earlier payments. */
export async function controls(rig) {
  const service = await funded(await rig.startOurs());
  const { api, world } = service;
  ok(await execute(api, salaries()));
  await addEarlierPayrolls(world);
  await fillRegister(service);
  const staff = staffOf(world, api.url, 'bench');
  const [approver, cfo] = await times(2, () => staff.hire('approver'));
  await staff.appoint(cfo.email, 'cfo');
  await staff.policy(
    { approvals: 1, accounts: ['main'], verifiedOnly: true },
    { over: { EUR: '50000' }, approvals: 2, group: 'cfo' },
  );
  await addDrafts(api, approver);
  await world.sql('ANALYZE');
  await rig.admin.sql('CHECKPOINT');

  async function newPayroll() {
    const { planId, planHash } = ok(await api.post('/api/plans', plan(salaries())), 201);
    return (who, action) =>
      timeMs(async () => ok(await who.post(`/api/plans/${planId}/${action}`, { planHash })));
  }
  const read = (path) => () => timeMs(async () => ok(await cfo.get(path)));
  const first = await read('/api/plans?awaiting=me')();
  const ms = await interleave({
    'Approve a payroll': async () => (await newPayroll())(approver, 'approve'),
    async 'Execute it'() {
      const timed = await newPayroll();
      for (const who of [approver, cfo]) await timed(who, 'approve');
      return timed(cfo, 'execute');
    },
    'A page of the queue': read('/api/plans?awaiting=me'),
    'What waits, for Home': read('/api/waiting'),
    'Search the register': read('/api/beneficiaries?q=nobody'),
  });
  printTable(
    ['Milliseconds', 'Median (range)'],
    [
      ...Object.entries(ms).map(([name, values]) => [name, spread(values)]),
      ["A process's first page of the queue", Math.round(first)],
    ],
  );
}
