import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectCleanAudit, useService } from './support/fixture.ts';
import { createPlan, deposit, execute, listAll, ok, setRates, swap } from './support/requests.ts';

const it = useService();
const SEED = 20_022;
const ASSETS = ['EUR', 'JPY', 'KWD'];
const RATES = { JPY: '163.37', KWD: '0.3571', ETH: '0.00041237' };
const units = (amount = '0') => BigInt(amount.replace('.', ''));

const asset = fc.constantFrom(...ASSETS);
const amount = fc.integer({ min: 1, max: 400 }).map(String);
const collateral = fc.option(
  fc.record({ asset, amount: fc.integer({ min: 1, max: 900 }).map(String) }),
);
const pair = fc.shuffledSubarray(ASSETS, { minLength: 2, maxLength: 2 });
const step = fc.oneof(
  fc.record({ type: fc.constant('transfer'), asset, amount, to: fc.constant('treasury') }),
  fc
    .tuple(pair, fc.constantFrom('amount', 'buyAmount'), amount)
    .map(([[from, to], side, size]) => swap(from, to, { [side]: size })),
  fc.record({ type: fc.constant('borrow'), asset, amount, collateral }),
  fc.record({
    type: fc.constant('repay'),
    asset,
    amount: fc.constantFrom('1', '20'),
    release: collateral,
  }),
);

/** What all accounts hold together, having checked that none is below zero. */
async function holdings(api) {
  const totals = Object.fromEntries(ASSETS.map((code) => [code, 0n]));
  for (const { balances } of await listAll(api, '/api/accounts')) {
    for (const [code, { available, inFlight, pledged, owed }] of Object.entries(balances)) {
      expect([available, inFlight, pledged, owed].join()).not.toContain('-');
      totals[code] += units(available) + units(inFlight) + units(pledged);
    }
  }
  return totals;
}

test('random plans conserve every asset, never overdraw, and execute as they simulate', async () => {
  const seen = new Set();
  const plans = fc.array(fc.array(step, { minLength: 1, maxLength: 3 }), {
    minLength: 8,
    maxLength: 12,
  });
  const property = fc.asyncProperty(plans, async (history) => {
    const api = await it.tenant();
    await setRates(api, RATES, { spreadBps: 35 });
    for (const code of ASSETS)
      for (const account of ['main', 'treasury']) await deposit(api, account, code, '1500');
    const expected = await holdings(api);
    for (const steps of history) {
      const planId = await createPlan(api, steps);
      const simulated = await api.post(`/api/plans/${planId}/simulate`);
      const executed = await api.post(`/api/plans/${planId}/execute`);
      const outcome = ({ status, json }) => [
        status,
        status === 200 && json.steps,
        json.error,
        json.step,
        json.detail,
      ];
      expect(outcome(executed)).toEqual(outcome(simulated));
      for (const { type, input, output } of executed.json.steps ?? []) {
        seen.add(type);
        if (type !== 'swap') continue;
        expected[input.asset] -= units(input.amount);
        expected[output.asset] += units(output.amount);
      }
      seen.add(executed.json.error);
      expect(await holdings(api)).toEqual(expected);
    }
    for (const { debits, credits } of Object.values(
      ok(await api.get('/api/trial-balance')).assets,
    )) {
      expect(debits).toBe(credits);
    }
  });
  await fc.assert(property, { seed: SEED, numRuns: 20 });
  expect([...seen]).toEqual(
    expect.arrayContaining([
      'transfer',
      'swap',
      'borrow',
      'repay',
      'insufficient_funds',
      'ltv_exceeded',
    ]),
  );
  await expectCleanAudit(it.world);
});

test('a round trip of swaps never gains, even with no spread', async () => {
  await setRates(it.api, RATES);
  await deposit(it.api, 'main', 'EUR', '100000000');
  const route = fc.shuffledSubarray(Object.keys(RATES), { minLength: 1 });
  const property = fc.asyncProperty(
    route,
    fc.integer({ min: 100, max: 9_999_999 }),
    async (stops, cents) => {
      const path = ['EUR', ...stops, 'EUR'];
      const start = String(cents).replace(/\d\d$/, '.$&');
      const swaps = path
        .slice(1)
        .map((to, i) => swap(path[i], to, { amount: i ? { step: i - 1 } : start }));
      const { steps } = ok(await execute(it.api, swaps));
      expect(units(steps.at(-1).output.amount)).toBeLessThanOrEqual(cents);
    },
  );
  await fc.assert(property, { seed: SEED, numRuns: 80 });
});
