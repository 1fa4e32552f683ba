import { statusReport } from '../test/support/bank-messages.ts';
import { openBankAccounts, tell } from '../test/support/payouts.ts';
import {
  createPlan,
  deposit,
  newKey,
  ok,
  openAccount,
  pay,
  setRates,
  swap,
  transfer,
} from '../test/support/requests.ts';
import { times } from '../test/support/wait.ts';
import { median, printTable, ratios, spread, verdict } from './figures.ts';
import { interleave } from './load.ts';

async function timed(work) {
  const startedAt = performance.now();
  const result = await work();
  return { ms: performance.now() - startedAt, result };
}

/** The largest plans, and a report on one of them. */
export async function sizes(rig) {
  const { api } = await rig.startOurs();
  await setRates(api, { USD: '1.1790' });
  await openBankAccounts(api, 'EUR');
  await deposit(api, 'main', 'EUR', '1000000000');
  const payees = await times(500, () => openAccount(api));

  async function execute(steps) {
    const planId = await createPlan(api, steps);
    return timed(async () =>
      ok(await api.post(`/api/plans/${planId}/execute`, undefined, { key: newKey() })),
    );
  }
  const mixed = (count) =>
    Array.from({ length: count }, (_, i) =>
      i % 2
        ? transfer({ step: i - 1 }, 'USD', payees[i >> 1])
        : swap('EUR', 'USD', { amount: '10' }),
    );
  const payroll = () =>
    execute(
      Array.from({ length: 1000 }, (_, i) =>
        pay('2500.00', 'EUR', { remittance: `Salary ${i}`, purpose: 'SALA' }),
      ),
    );
  const ms = await interleave({
    hundred: async () => (await execute(mixed(100))).ms,
    thousand: async () => (await execute(mixed(1000))).ms,
    payroll: async () => (await payroll()).ms,
    async report() {
      const { payments } = (await payroll()).result;
      ok(await api.post(`/api/bank/files/${payments[0].fileId}/release`));
      const xml = statusReport(
        payments.map((payment, i) => (i % 10 ? [payment, 'ACSC'] : [payment, 'RJCT', 'AC04'])),
      );
      return (await timed(() => tell(api, xml))).ms;
    },
  });
  const row = (name, values, limit, decimals = 0) => [
    name,
    spread(values, decimals),
    limit ?? '',
    limit ? verdict(median(values) <= limit) : '',
  ];
  printTable(
    ['Measure', 'Median (range)', 'At most', ''],
    [
      row('Executing 100 steps, ms', ms.hundred),
      row('Executing 1,000 steps, ms', ms.thousand, 1000),
      row('1,000 steps / 100 steps', ratios(ms.thousand, ms.hundred), 12, 1),
      row('Executing a payroll of 1,000, ms', ms.payroll, 2000),
      row('Applying its report of 1,000 lines, ms', ms.report, 2000),
    ],
  );
}
