import { beforeAll, describe, expect, test } from 'vitest';
import { addDays } from '../../dist/src/platform/days.js';
import { payTo, postBankAccount, randomIban, releaseFileOf } from '../support/bank-accounts.ts';
import { entry, notification, paymentReturn, statusReport } from '../support/bank-messages.ts';
import { expectCleanAudit, useService } from '../support/fixture.ts';
import { openBankAccounts, paymentNow, tell } from '../support/payouts.ts';
import {
  availableIn,
  createPlan,
  faults,
  listAll,
  newKey,
  ok,
  openAccount,
  refused,
  setRates,
  swap,
  transfer,
} from '../support/requests.ts';
import { times } from '../support/wait.ts';

const it = useService({}, ['--role', 'api']);
beforeAll(() => openBankAccounts(it.api, 'EUR', 'USD'));

const inDays = (days) => new Date(Date.now() + days * 864e5).toISOString().slice(0, 10);

/** A funded account and a payee that has never been paid. */
async function ledger(funds = { EUR: '10000', USD: '10000' }) {
  const [account, IBAN] = [await openAccount(it.api, funds), randomIban()];
  const draft = (steps, terms = {}) => createPlan(it.api, steps, { account, ...terms });
  const attempt = async (steps, terms?, body?) =>
    it.api.post(`/api/plans/${await draft(steps, terms)}/execute`, body);
  return {
    account,
    IBAN,
    draft,
    attempt,
    bill: (more = {}) => payTo('100', { IBAN }, { remittance: 'RE-1001', ...more }),
    paid: async (step, terms?) => ok(await attempt([step], terms)).payments[0],
  };
}
const duplicatesIn = (answer) => refused(answer, 409, 'duplicate_payment').duplicates;

const ON = { executionDate: inDays(30) };
describe.each([
  ['the same text', {}, {}, true],
  ['words added', {}, { remittance: 'Rechnung re1001' }, true],
  ['another name at the account', {}, { name: 'Other Ltd' }, true],
  ['another number', {}, { remittance: 'RE-1002' }, false],
  ['another amount', {}, { amount: '100.01' }, false],
  ['another currency', {}, { asset: 'USD' }, false],
  ['a text with no digit', { remittance: 'Rent' }, { remittance: 'Rent' }, false],
  ['no text', { remittance: undefined }, { remittance: undefined }, false],
  [
    'a creditor reference written as text',
    { remittance: undefined, creditorReference: 'RF18539007547034' },
    { remittance: 'rf18 5390 0754 7034' },
    true,
  ],
  ['20 days later', {}, { terms: { executionDate: inDays(50) } }, true],
  ['21 days later', {}, { terms: { executionDate: inDays(51) } }, false],
  ['20 days earlier', {}, { terms: { executionDate: inDays(10) } }, true],
  ['21 days earlier', {}, { terms: { executionDate: inDays(9) } }, false],
  ['a salary', {}, { purpose: 'SALA' }, false],
  ['a plan of pensions', {}, { terms: { ...ON, categoryPurpose: 'PENS' } }, false],
  ['a salary before it', { purpose: 'SALA' }, {}, true],
  ['a reference on the first alone', { reference: 'a' }, {}, true],
  ['a reference on the second alone', {}, { reference: 'a' }, true],
  ['two references', { reference: 'a' }, { reference: 'b' }, false],
  [
    'one reference, whatever else differs',
    { reference: 'a' },
    {
      reference: 'a',
      amount: '7',
      asset: 'USD',
      remittance: 'x',
      purpose: 'SALA',
      terms: { executionDate: inDays(300) },
    },
    true,
  ],
])('%s', (_what, first, { terms = ON, name = 'Example GmbH', ...second }, isRefused) => {
  test(isRefused ? 'is refused' : 'is paid', async () => {
    const { bill, paid, attempt, IBAN } = await ledger();
    const { paymentId } = await paid(bill(first), ON);
    const steps = [bill({ ...second, beneficiary: { name, IBAN } })];
    const answer = await attempt(steps, terms);
    if (isRefused) expect(duplicatesIn(answer)).toEqual([{ step: 0, paymentId }]);
    else ok(answer);
  });
});

test('another account, or another tenant, may be paid the same invoice', async () => {
  const { bill, paid } = await ledger();
  await paid(bill({ reference: 'a' }));
  await paid(bill({ reference: 'a', beneficiary: { name: 'Example GmbH', IBAN: randomIban() } }));
  const other = await it.tenant();
  await openBankAccounts(other, 'EUR');
  const planId = await createPlan(other, [bill({ reference: 'a' })], {
    account: await openAccount(other, { EUR: '100' }),
  });
  ok(await other.post(`/api/plans/${planId}/execute`));
});

test('an IBAN is the same account when it is given as a number', async () => {
  const { bill, paid, attempt, IBAN } = await ledger();
  const { paymentId } = await paid(bill());
  const beneficiary = { name: 'Example GmbH', accountNumber: IBAN.toLowerCase(), BIC: 'COBADEFF' };
  expect(duplicatesIn(await attempt([bill({ beneficiary })]))).toEqual([{ step: 0, paymentId }]);
});

test("the 20 days count from the bank account's today", async () => {
  // At any hour, it is another day than in UTC in one of these.
  for (const timeZone of ['Pacific/Kiritimati', 'Pacific/Pago_Pago']) {
    const { account, bill, paid, attempt } = await ledger();
    ok(await postBankAccount(it.api, [account], { timeZone }), 201);
    const { executionDate } = await paid(bill());
    const after = (days) => ({ executionDate: addDays(executionDate, days) });
    expect((await attempt([bill()], after(20))).status).toBe(409);
    expect((await attempt([bill()], after(21))).status).toBe(200);
    for (const [days, status] of [
      [20, 409],
      [21, 200],
    ]) {
      await paid(bill({ remittance: `RE-${days}` }), after(days));
      expect((await attempt([bill({ remittance: `RE-${days}` })])).status).toBe(status);
    }
  }
});

const released = (xmlOf) => async (payment) => {
  await releaseFileOf(it.api, payment);
  for (const xml of xmlOf(payment)) await tell(it.api, xml);
};
test.each([
  ['cancelled', ({ paymentId }) => it.api.post(`/api/payments/${paymentId}/cancel`), false],
  ['rejected', released((payment) => [statusReport([[payment, 'RJCT', 'AC04']])]), false],
  ['returned in full', released((payment) => [paymentReturn(payment, '100.00', 'R1')]), false],
  ['returned in part', released((payment) => [paymentReturn(payment, '99.99', 'R1')]), true],
  ['settled', released((payment) => [statusReport([[payment, 'ACSC']])]), true],
  [
    'rejected and then debited',
    released((payment) => [
      statusReport([[payment, 'RJCT', 'AC04']]),
      notification(entry({ ...payment, status: 'BOOK', reference: newKey() })),
    ]),
    true,
  ],
])('a payment that was %s is live: $2', async (_what, befall, isLive) => {
  for (const more of [{}, { reference: 'a' }]) {
    const { bill, paid, attempt } = await ledger();
    await befall(await paid(bill(more)));
    expect((await attempt([bill(more)])).status).toBe(isLive ? 409 : 200);
  }
});

test('a payment whose file has waited counts at the date that it will leave on, or left on', async () => {
  const { bill, paid, attempt } = await ledger();
  const payment = await paid(bill());
  for (const [table, column, where] of [
    ['payments', 'execution_date', 'id'],
    ['duplicate_keys', 'day', 'payment_id'],
  ])
    await it.world.sql(`UPDATE ${table} SET ${column} = ${column} - 60 WHERE ${where} = $1`, [
      payment.paymentId,
    ]);
  await it.world.sql('UPDATE bank_files SET execution_date = execution_date - 60 WHERE id = $1', [
    payment.fileId,
  ]);
  const expected = [{ step: 0, paymentId: payment.paymentId }];
  expect(duplicatesIn(await attempt([bill()]))).toEqual(expected);
  await releaseFileOf(it.api, payment);
  expect(duplicatesIn(await attempt([bill()]))).toEqual(expected);
  await it.world.sql('UPDATE payments SET execution_date = execution_date - 21 WHERE id = $1', [
    payment.paymentId,
  ]);
  ok(await attempt([bill()]));
});

test('each step is let through by itself, and the history says which', async () => {
  const { bill, paid, draft, account } = await ledger();
  const { paymentId } = await paid(bill());
  const planId = await draft([
    transfer('1'),
    bill(),
    bill({ remittance: 'No. 2' }),
    bill({ remittance: 'no2' }),
  ]);
  const execute = (allowDuplicateSteps, key = newKey()) =>
    it.api.post(`/api/plans/${planId}/execute`, { allowDuplicateSteps }, { key });

  const { warnings } = ok(await it.api.post(`/api/plans/${planId}/simulate`));
  expect(warnings.filter(({ code }) => code === 'possible_duplicate')).toMatchObject([
    { step: 1, repeatsPaymentId: paymentId },
    { step: 3, repeatsStep: 2 },
  ]);
  const refusal = await execute([]);
  expect(duplicatesIn(refusal)).toEqual([
    { step: 1, paymentId },
    { step: 3, repeatsStep: 2 },
  ]);
  expect(refusal.headers['x-should-retry']).toBe('false');
  expect(duplicatesIn(await execute([1, 2]))).toEqual([{ step: 3, repeatsStep: 2 }]);
  for (const wrong of [true, 'all', ['1'], [-1], [1.5]])
    expect(faults(await execute(wrong))).toHaveProperty('allowDuplicateSteps');
  expect(await availableIn(it.api, account)).toBe('9900.00');

  ok(await execute([3, 1, 3]));
  expect(await availableIn(it.api, account)).toBe('9599.00');
  const [executed] = await listAll(it.api, `/api/history?subject=${planId}`);
  expect(executed).toMatchObject({
    action: 'plan.executed',
    detail: { allowedDuplicates: [1, 3] },
  });
  refused(await execute([]), 409, 'plan_already_executed');
});

test('of several people who allow the same repeat, one pays and the others are shown that payment', async () => {
  const { bill, paid, draft, account } = await ledger();
  const { paymentId } = await paid(bill({ reference: 'AP-1' }));
  const simulate = async (planId) => ok(await it.api.post(`/api/plans/${planId}/simulate`));
  const execute = (planId, { version }) =>
    it.api.post(`/api/plans/${planId}/execute`, { allowDuplicateSteps: [0], version });
  const planIds = [
    ...(await times(4, () => draft([bill()]))),
    await draft([bill({ reference: 'AP-1' })]),
  ];
  const seen = await Promise.all(planIds.map(simulate));
  for (const { warnings } of seen)
    expect(warnings).toMatchObject([{ repeatsPaymentId: paymentId }]);

  const answers = await times(4, (index) => execute(planIds[index], seen[index]));
  const [won, ...lost] = answers.toSorted((one, other) => one.status - other.status);
  for (const answer of [...lost, await execute(planIds[4], seen[4])])
    refused(answer, 409, 'changed_meanwhile');
  expect(await availableIn(it.api, account)).toBe('9800.00');

  const again = await simulate(planIds[4]);
  expect(again.warnings).toMatchObject([{ repeatsPaymentId: ok(won).payments[0].paymentId }]);
  ok(await execute(planIds[4], again));
});

test("a swap's output is compared as an amount, and a repeat is named before a lack of funds", async () => {
  await setRates(it.api, { USD: '1.25' });
  const { bill, paid, attempt } = await ledger({ EUR: '100' });
  const { paymentId } = await paid(bill());
  const steps = (amount) => [swap('USD', 'EUR', { amount }), bill({ amount: { step: 0 } })];
  expect(duplicatesIn(await attempt(steps('125')))).toEqual([{ step: 1, paymentId }]);
  refused(await attempt(steps('126')), 422, 'insufficient_funds');
});

test('a reference is shown, searched and exported, and never reaches the bank', async () => {
  const { bill, paid } = await ledger();
  const payment = await paid(bill({ reference: ' ERP/4711-x ' }));
  expect((await paymentNow(it.api, payment)).reference).toBe('ERP/4711-x');
  expect(
    (await listAll(it.api, '/api/payments?q=erp/4711')).map(({ paymentId }) => paymentId),
  ).toEqual([payment.paymentId]);
  const csv = await it.api.get(`/api/payments?planId=${payment.planId}`, undefined, {
    headers: { accept: 'text/csv' },
  });
  expect(
    csv.text
      .trim()
      .split(/\r?\n/)
      .map((line) => line.split(',').at(-4)),
  ).toEqual(['reference', 'ERP/4711-x']);
  expect(await releaseFileOf(it.api, payment)).not.toContain('4711-x');
});

test('of plans that race on different accounts and instances, one pays', async () => {
  const apis = [it.api, (await it.instance()).api];
  const accounts = await times(12, () => openAccount(it.api, { EUR: '10000' }));
  for (let round = 0; round < 12; round++) {
    const IBAN = randomIban();
    // A reference is compared with a reference, and a text with any step that has none.
    const moreOf = (i) =>
      round % 2 ? { reference: 'a' } : { remittance: 'RE-1', ...(i === 0 && { reference: 'a' }) };
    const planIds = await times(12, (i) =>
      createPlan(it.api, [payTo('1', { IBAN }, moreOf(i))], { account: accounts[i] }),
    );
    const answers = await times(12, (i) => apis[i % 2].post(`/api/plans/${planIds[i]}/execute`));
    const [done, ...others] = answers.sort((a, b) => a.status - b.status);
    const { paymentId } = ok(done).payments[0];
    expect(others.map(duplicatesIn)).toEqual(Array(11).fill([{ step: 0, paymentId }]));
  }
  await expectCleanAudit(it.world);
});

test('a plan waits for one that is paying the same account, and then sees its payment', async () => {
  const [first, second] = [await ledger(), await ledger()];
  const planIds = [await first.draft([first.bill()]), await second.draft([first.bill()])];
  const letCommit = await it.world.hold('LOCK TABLE executions IN SHARE MODE');
  const answers = [];
  for (const planId of planIds) {
    answers.push(it.api.post(`/api/plans/${planId}/execute`));
    await it.world.untilBlocked(answers.length);
  }
  await letCommit();
  expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([200, 409]);
});
