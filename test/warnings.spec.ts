import { expect, test } from 'vitest';
import {
  TURKISH_IBAN,
  openCompany,
  payTo,
  postBankAccount,
  randomIban,
  releaseFileOf,
} from './support/bank-accounts.ts';
import { paymentReturn, statusReport } from './support/bank-messages.ts';
import { useService } from './support/fixture.ts';
import { resolve, tell } from './support/payouts.ts';
import { staffOf } from './support/people.ts';
import { client } from './support/client.ts';
import { createPlan, deposit, ok, refused, setRates, swap, transfer } from './support/requests.ts';

const it = useService({}, ['--role', 'api']);

const payee = (name) => ({ name, IBAN: randomIban() });
// What is said of the payer's address has its own test.
const inBrief = (warnings) =>
  warnings.flatMap(({ step, code, party }) => (party === 'payer' ? [] : `${step} ${code}`));

async function newCompany() {
  const tenant = `company-${++it.world.tenants}`;
  const api = client(it.api.url, await it.world.apiKey(tenant));
  const company = await openCompany(api);
  const draft = (steps, terms = {}) =>
    createPlan(api, steps, { account: company.account, ...terms });
  const tried = (planId) => api.post(`/api/plans/${planId}/simulate`);
  /** The draft is aborted again, so that no later one is warned of it. */
  async function answer(steps, terms?) {
    const planId = await draft(steps, terms);
    const simulation = await tried(planId);
    ok(await api.post(`/api/plans/${planId}/abort`));
    return simulation;
  }
  const simulate = async (steps, terms?) => ok(await answer(steps, terms)).warnings;
  const codes = async (steps, terms?) => inBrief(await simulate(steps, terms));
  return {
    ...company,
    api,
    staff: staffOf(it.world, api.url, tenant),
    draft,
    tried,
    answer,
    simulate,
    codes,
  };
}

test('an account that was never paid is new, or changed if its name was paid elsewhere', async () => {
  const { run, codes, simulate } = await newCompany();
  const known = payee('Müller Łódź');
  await run([payTo('10', known)]);
  const steps = [
    { ...known, name: 'Renamed' },
    payee('MULLER  lodz'),
    payee('MuellerLodz'),
    payee('Miller'),
  ].map((each) => payTo('11', each));
  expect(await codes(steps)).toEqual([
    '1 beneficiary_changed',
    '2 beneficiary_changed',
    '3 new_beneficiary',
  ]);
  expect((await simulate(steps))[0].message).toContain(
    `ending in ${known.IBAN.slice(-4)}; that payment is queued`,
  );
  expect(await (await newCompany()).codes([payTo('10', known)])).toEqual(['0 new_beneficiary']);
});

test('a number is the same account in its IBAN, and another at another bank', async () => {
  const { run, codes } = await newCompany();
  const address = { town: 'Leeds', country: 'GB' };
  const at = (sortCode) => payTo('2', { sortCode, accountNumber: '31926819', address });
  await run([payTo('1', { IBAN: 'GB29NWBK60161331926819' })]);
  expect(await codes([at('601613'), at('200000')])).toEqual(['1 beneficiary_changed']);
});

test('what was rejected, returned or cancelled was not paid', async () => {
  const { api, run, codes } = await newCompany();
  const steps = ['A', 'B', 'C', 'D'].map((name) => payTo('10', payee(name)));
  const [cancelled, rejected, returned, settled] = (await run(steps)).payments;
  ok(await api.post(`/api/payments/${cancelled.paymentId}/cancel`));
  await releaseFileOf(api, settled);
  await tell(
    api,
    statusReport([
      [rejected, 'RJCT', 'AC04'],
      [settled, 'ACSC'],
    ]),
  );
  await tell(api, paymentReturn(returned, '10.00', 'R1'));
  expect(await codes(steps)).toEqual([
    '0 new_beneficiary',
    '1 new_beneficiary',
    '2 new_beneficiary',
    '3 possible_duplicate',
  ]);
});

test('a duplicate is looked for among the steps, in 14 days, and in a year if its text has a digit', async () => {
  const { api, run, codes } = await newCompany();
  const known = payee('Landlord');
  const step = (remittance, amount = '10') => payTo(amount, known, { remittance });
  const { planId, payments } = await run([step('Rent'), step('Invoice 41')]);
  await releaseFileOf(api, payments[0]);
  const afterDays = async (days) => {
    await it.world.sql(
      `UPDATE payments SET created_at = paid_at, execution_date = paid_at
         FROM (SELECT now() - $2 * interval '1 day' AS paid_at) AS earlier WHERE plan_id = $1`,
      [planId, days],
    );
    return codes([step('rent'), step('INVOICE  41'), step('Invoice 42'), step('Rent', '11')]);
  };
  expect(await afterDays(13.9)).toEqual(['0 possible_duplicate', '1 possible_duplicate']);
  expect(await afterDays(14.1)).toEqual(['1 possible_duplicate']);
  expect(await afterDays(364)).toEqual(['1 possible_duplicate']);
  expect(await afterDays(367)).toEqual([]);
  expect(await codes([step(undefined), step('x'), step(undefined)])).toEqual([
    '2 possible_duplicate',
  ]);
});

test('an amount is unusual above five times the most paid in that currency', async () => {
  const { api, account, run, codes } = await newCompany();
  const known = { ...payee('Supplier'), address: { town: 'Bonn', country: 'DE' } };
  await run([payTo('9', known), payTo('100', known)]);
  await deposit(api, account, 'USD', '9000');
  ok(await postBankAccount(api, [account], { asset: 'USD' }), 201);
  expect(
    await codes([
      payTo('500', known),
      payTo('500.01', known),
      payTo('9000', known, { asset: 'USD' }),
    ]),
  ).toEqual(['1 unusual_amount']);
});

test('a dry run says where the bank will get something else, and refuses nothing', async () => {
  const { codes, run } = await newCompany();
  const steps = [
    payee('N'.repeat(70)),
    payee('M'.repeat(71)),
    payee('東京商事'),
    { name: 'T'.repeat(71), IBAN: TURKISH_IBAN },
  ].map((each) => payTo('1', each));
  const terms = { executionDate: '2020-01-02' };
  expect((await codes(steps, terms)).filter((code) => !code.endsWith('new_beneficiary'))).toEqual([
    '0 date_moved',
    '1 name_shortened',
    '2 name_guessed',
    '3 address_missing',
  ]);
  expect((await run(steps, terms)).status).toBe('pending');
});

test("two suppliers' accounts that have changed places are both warned of", async () => {
  const { run, simulate } = await newCompany();
  const [steel, wood] = [payee('Stahl AG'), payee('Holz GmbH & Co. KG')];
  await run([payTo('10', steel), payTo('20', wood)]);
  expect(
    await simulate([
      payTo('11', { ...steel, name: 'Stahl A.G.' }),
      payTo('21', { ...wood, name: 'Holz' }),
    ]),
  ).toEqual([]);
  expect(
    await simulate([
      payTo('11', { ...wood, name: 'Stahl' }),
      payTo('21', { ...steel, name: 'Holz KG' }),
    ]),
  ).toMatchObject([
    { step: 0, code: 'beneficiary_changed', grave: true },
    { step: 1, code: 'beneficiary_changed', grave: true },
  ]);
});

test('at a new account, a known name is still compared by its invoices and its amounts', async () => {
  const { run, simulate } = await newCompany();
  const { payments } = await run([
    payTo('100', payee('Stahl AG'), { remittance: 'RE-1001' }),
    payTo('7', payee('Stahl AG'), { remittance: 'Rent' }),
  ]);
  const warnings = await simulate([
    payTo('100', payee('Stahl'), { remittance: 'Rechnung RE1001' }),
    payTo('7', payee('Stahl'), { remittance: 'Rent' }),
    payTo('500.01', payee('Stahl')),
  ]);
  expect(inBrief(warnings)).toEqual([
    '0 beneficiary_changed',
    '0 possible_duplicate',
    '1 beneficiary_changed',
    '2 beneficiary_changed',
    '2 unusual_amount',
  ]);
  expect(warnings.map(({ grave }) => grave)).toEqual([true, true, true, true, false]);
  expect(warnings[1].repeatsPaymentId).toBe(payments[0].paymentId);
});

test('a step names the earlier draft that has it, until that is aborted, executed or 30 days old', async () => {
  const { api, draft, tried } = await newCompany();
  await setRates(api, { USD: '1.25' });
  const to = payee('Papier');
  const steps = (text, more = {}) => [
    payTo('70', to, { remittance: text }),
    payTo('5', to, { remittance: 'Rent' }),
    payTo(more.amount ?? '6', to, { reference: 'AP-1' }),
    swap('EUR', 'USD', { amount: '8' }),
    swap('USD', 'EUR', { amount: { step: 3 } }),
    payTo({ step: 4 }, to),
  ];
  const repeats = async (planId) =>
    ok(await tried(planId)).warnings.flatMap(({ step, repeatsPlanId, repeatsPaymentId }) =>
      repeatsPlanId ? `${step} ${repeatsPlanId}` : repeatsPaymentId ? `${step} paid` : [],
    );
  const [aborted, old, first] = [
    await draft(steps('KW50')),
    await draft(steps('KW50')),
    await draft(steps('KW50')),
  ];
  ok(await api.post(`/api/plans/${aborted}/abort`));
  await it.world.sql(
    "UPDATE draft_steps SET plan_id = ('00000000' || substr(plan_id::text, 9))::uuid WHERE plan_id = $1",
    [old],
  );
  const second = await draft(steps('Week KW 50', { amount: '9' }));
  expect(await repeats(first)).toEqual([]);
  expect(await repeats(second)).toEqual([0, 1, 2, 5].map((step) => `${step} ${first}`));
  ok(await api.post(`/api/plans/${first}/execute`));
  expect(await repeats(second)).toEqual([0, 1, 2, 5].map((step) => `${step} paid`));
});

test('a payment that was refunded in the last 90 days is named, with whose word that was', async () => {
  const { api, staff, run, simulate } = await newCompany();
  const accountant = await staff.hire('accountant');
  const steps = ['RE-1', 'RE-2', 'RE-3', 'Rent'].map((remittance) =>
    payTo('10', payee(remittance), { remittance }),
  );
  const [rejected, returned, resolved, rent] = (await run(steps)).payments;
  await releaseFileOf(api, rejected);
  await tell(
    accountant,
    statusReport([rejected, rent].map((payment) => [payment, 'RJCT', 'AC04'])),
  );
  await tell(api, paymentReturn(returned, '10.00', 'R1'));
  ok(await resolve(accountant, resolved, 'rejected'));
  const refunded = async () =>
    (await simulate(steps)).flatMap(({ code, grave, repeatsPaymentId, refundedBy }) =>
      code === 'refunded_before' && grave ? [[repeatsPaymentId, refundedBy.type]] : [],
    );
  expect(await refunded()).toEqual([
    [rejected.paymentId, 'person'],
    [returned.paymentId, 'key'],
    [resolved.paymentId, 'person'],
  ]);

  ok(await resolve(accountant, resolved, 'settled'));
  await it.world.sql("UPDATE refunds SET at = at - interval '91 days' WHERE payment_id = $1", [
    rejected.paymentId,
  ]);
  expect(await refunded()).toEqual([[returned.paymentId, 'key']]);
  expect(await simulate([steps[2]])).toMatchObject([
    { code: 'possible_duplicate', repeatsPaymentId: resolved.paymentId },
  ]);
});

test("a leaver's draft is marked, whatever its steps", async () => {
  const { staff, tried, account } = await newCompany();
  const preparer = await staff.hire('preparer');
  const planId = await createPlan(preparer, [transfer('1')], { account });
  expect(ok(await tried(planId)).warnings).toEqual([]);
  await staff.remove(preparer.email);
  expect(ok(await tried(planId)).warnings).toMatchObject([
    { step: null, code: 'maker_removed', grave: false },
  ]);
});

test('a plan that lacks funds still shows its amounts and warnings, and what the whole of it lacks', async () => {
  const { run, answer, account, bankAccountId } = await newCompany();
  const known = payee('Supplier');
  await run([payTo('1000', known)]);
  const steps = [payTo('98000', known), payTo('2000', payee('Innocent')), payTo('500', known)];
  const problem = refused(await answer(steps), 422, 'insufficient_funds');
  expect(inBrief(problem.warnings)).toEqual(['0 unusual_amount', '1 new_beneficiary']);
  expect(problem).toMatchObject({
    shortfalls: [{ account, bucket: 'available', asset: 'EUR', amount: '1500.00' }],
    steps: ['98000.00', '2000.00', '500.00'].map((amount) => ({ output: { amount } })),
    bankAccounts: [{ bankAccountId }],
    version: expect.any(String),
  });
});

test('any other refusal still has the warnings, also of the steps after it, and a plan that is short too has no version', async () => {
  const { run, answer } = await newCompany();
  const paid = payTo('10', payee('Supplier'), { remittance: 'RE-1' });
  await run([paid]);
  const steps = [
    payTo('1', payee('A')),
    swap('USD', 'EUR', { amount: '5' }),
    payTo({ step: 1 }, payee('B')),
    paid,
  ];
  const problem = refused(await answer(steps), 422, 'rate_unavailable');
  expect(inBrief(problem.warnings)).toEqual([
    '0 new_beneficiary',
    '2 new_beneficiary',
    '3 possible_duplicate',
  ]);
  expect([problem.step, problem.version]).toEqual([1, undefined]);
  const short = await answer(steps.with(0, payTo('999999', payee('A'))));
  expect(refused(short, 422, 'insufficient_funds')).not.toHaveProperty('version');
});

test('each of a long list of equal amounts finds its own in an earlier run, however many were aborted', async () => {
  const { api, run, simulate } = await newCompany();
  const to = payee('Agency');
  const letters = (n) =>
    [...String(n).padStart(3, '0')].map((digit) => 'abcdefghij'[digit]).join('');
  const steps = Array.from({ length: 300 }, (_, n) =>
    payTo('1', to, { remittance: `Fee ${letters(n)}` }),
  );
  const { payments } = await run(steps);
  for (let count = 0; count < 3; count++)
    ok(await api.post(`/api/plans/${(await run(steps)).planId}/abort`));
  expect((await simulate(steps)).map(({ repeatsPaymentId }) => repeatsPaymentId)).toEqual(
    payments.map(({ paymentId }) => paymentId),
  );
});
