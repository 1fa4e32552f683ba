import { expect, test } from 'vitest';
import { openCompany, payTo, randomIban, releaseFileOf } from './support/bank-accounts.ts';
import { paymentReturn, statusReport } from './support/bank-messages.ts';
import { client } from './support/client.ts';
import { useService } from './support/fixture.ts';
import { tell } from './support/payouts.ts';
import { staffOf } from './support/people.ts';
import { createPlan, listAll, ok, pay, plan, setRates, swap } from './support/requests.ts';
import { statement } from './support/statements.ts';

const it = useService({}, ['--role', 'api']);

const waitingFor = async (caller) => ok(await caller.get('/api/waiting'));
const countsFor = async (caller) =>
  Object.fromEntries(
    Object.entries(await waitingFor(caller)).flatMap(([kind, { count }]) =>
      count ? [[kind, count]] : [],
    ),
  );

async function newCompany() {
  const tenant = `company-${++it.world.tenants}`;
  const api = client(it.api.url, await it.world.apiKey(tenant));
  return { ...(await openCompany(api)), api, staff: staffOf(it.world, api.url, tenant) };
}

test('each person is told of the drafts that wait for them, however many newer ones there are', async () => {
  const { api, staff, account } = await newCompany();
  await staff.set({ approvals: 2 });
  await setRates(api, { USD: '1.25' });
  const [first, second] = [await staff.hire('approver', 'preparer'), await staff.hire('approver')];
  const steps = [
    swap('USD', 'EUR', { amount: '62500' }),
    pay({ step: 0 }),
    pay('10'),
    swap('JPY', 'EUR', { amount: '1' }),
    pay({ step: 3 }),
  ];
  const planId = await createPlan(api, steps, { account });
  for (let count = 0; count < 25; count++) await createPlan(first, [pay('1')], { account });
  expect(await countsFor(first)).toEqual({ toApprove: 1, ownDrafts: 25 });
  expect((await waitingFor(second)).toApprove).toMatchObject({
    count: 26,
    first: [
      { planId, payouts: { EUR: '50010.00' }, unpricedCount: 1, stepCounts: { swap: 2, pay: 3 } },
      {},
      {},
      {},
    ],
  });

  await setRates(api, { USD: '1.25', JPY: '0.5' });
  const { planHash } = ok(await api.get(`/api/plans/${planId}`));
  ok(await first.post(`/api/plans/${planId}/approve`, { planHash }));
  expect(await countsFor(first)).toEqual({ ownDrafts: 25 });
  ok(await second.post(`/api/plans/${planId}/approve`, { planHash }));
  expect(await countsFor(second)).toEqual({ toApprove: 25, toExecute: 1 });
  expect(await countsFor(api)).toEqual({ toExecute: 1 });
  await staff.set({ fourEyes: true });
  expect(await countsFor(api)).toEqual({ ownDrafts: 1 });
});

test('a preparer hears of a plan that was turned down, and of a payment that came back until it is paid again', async () => {
  const { api, staff, account, run } = await newCompany();
  const [preparer, approver] = [await staff.hire('preparer'), await staff.hire('approver')];
  const steps = ['A', 'B', 'C', 'D'].map((name) =>
    payTo('10', { name, IBAN: randomIban() }, { remittance: 'RE-1' }),
  );
  const draft = () => createPlan(preparer, steps, { account });
  const [turnedDown, withdrawn, mended, paid] = [
    await draft(),
    await draft(),
    await draft(),
    await draft(),
  ];
  ok(await approver.post(`/api/plans/${turnedDown}/abort`, { reason: 'Wrong month' }));
  ok(await preparer.post(`/api/plans/${withdrawn}/abort`));
  ok(await api.post(`/api/plans/${mended}/replace`, plan([pay('1')], { account })), 201);
  const [cancelled, rejected, returned, settled] = ok(
    await api.post(`/api/plans/${paid}/execute`),
  ).payments;
  ok(await api.post(`/api/payments/${cancelled.paymentId}/cancel`));
  await releaseFileOf(api, rejected);
  await tell(
    api,
    statusReport([
      [rejected, 'RJCT', 'AC04'],
      [settled, 'ACSC'],
    ]),
  );
  await tell(api, paymentReturn(returned, '4.00', 'R1'));
  expect(await waitingFor(preparer)).toMatchObject({
    turnedDown: {
      count: 1,
      first: [{ planId: turnedDown, reason: 'Wrong month', abortedBy: { name: approver.email } }],
    },
    cameBack: {
      count: 2,
      first: [{ paymentId: returned.paymentId }, { paymentId: rejected.paymentId }],
    },
  });
  const listed = await listAll(api, '/api/plans?expand=payments');
  expect(listed.flatMap(({ payments }) => payments ?? [])).toEqual([
    { counts: { cancelled: 1, rejected: 1, returned: 1, settled: 1 }, totals: { EUR: '16.00' } },
  ]);

  await run([payTo('10', { name: 'B', IBAN: randomIban() }, { remittance: 'RE-1' })]);
  expect(await countsFor(preparer)).toEqual({ turnedDown: 1, cameBack: 1, toRelease: 1 });
});

test("the bank's open matters are counted in full, for their tenant alone", async () => {
  const { api, run, IBAN } = await newCompany();
  const [payment] = (await run([pay('1')])).payments;
  await releaseFileOf(api, payment);
  const strangers = Array.from({ length: 60 }, (_, n) => [{ endToEndId: `X${n}` }, 'ACSC']);
  await tell(api, statusReport([[payment, 'BLCK'], ...strangers]));
  await tell(
    api,
    statement(
      { IBAN },
      2,
      0,
      Array.from({ length: 70 }, (_, n) => ({ amount: 1, ref: `R${n}` })),
    ),
  );
  await tell(api, statement({ accountNumber: '4711' }, 2, 0, []));
  expect(await countsFor(api)).toEqual({
    needingAttention: 1,
    openLines: 70,
    unmatchedItems: 60,
    unassignedStatements: 1,
  });
  expect(await countsFor((await newCompany()).api)).toEqual({});
});
