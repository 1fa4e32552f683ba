import { expect, test } from 'vitest';
import {
  openCompany,
  payTo,
  postBankAccount,
  randomIban,
  releaseFileOf,
} from './support/bank-accounts.ts';
import { statusReport } from './support/bank-messages.ts';
import { expectCleanAudit, useService } from './support/fixture.ts';
import { paymentNow, tell } from './support/payouts.ts';
import { staffOf } from './support/people.ts';
import { client } from './support/client.ts';
import {
  availableIn,
  createPlan,
  deposit,
  listAll,
  ok,
  openAccount,
  pay,
  plan,
  refused,
  setRates,
  swap,
} from './support/requests.ts';
import { act, company, statement } from './support/statements.ts';
import { times } from './support/wait.ts';

const it = useService({}, ['--role', 'api']);

const stale = (answer) => refused(answer, 409, 'changed_meanwhile');

async function newCompany() {
  const tenant = `company-${++it.world.tenants}`;
  const api = client(it.api.url, await it.world.apiKey(tenant));
  return { ...(await openCompany(api)), api, staff: staffOf(it.world, api.url, tenant) };
}

test('of two accountants with opposite answers, only the first counts, and a repeat changes nothing', async () => {
  const { api, run, account } = await newCompany();
  const [payment] = (await run([pay('100')])).payments;
  await releaseFileOf(api, payment);
  const { version } = await paymentNow(api, payment);
  const resolve = (status) =>
    api.post(`/api/payments/${payment.paymentId}/resolve`, { status, note: 'n', version });
  const answers = await Promise.all(['settled', 'rejected'].map(resolve));
  const [won, lost] = answers.toSorted((one, other) => one.status - other.status);
  stale(lost);
  expect(ok(await resolve(ok(won).status)).version).toBe(ok(won).version);
  stale(await resolve('unchanged'));
  expect(await availableIn(api, account)).toBe(
    ok(won).status === 'settled' ? '99900.00' : '100000.00',
  );
});

test('a flag is cleared only as it was seen, and clearing it again is no conflict', async () => {
  const { api, run } = await newCompany();
  const [payment] = (await run([pay('100')])).payments;
  await releaseFileOf(api, payment);
  const clear = ({ version }) =>
    api.post(`/api/payments/${payment.paymentId}/resolve`, {
      status: 'unchanged',
      note: 'n',
      version,
    });
  await tell(api, statusReport([[payment, 'BLCK']]));
  const blocked = await paymentNow(api, payment);
  await tell(api, statusReport([[payment, 'RJCT', 'AM05']]));
  stale(await clear(blocked));
  const doubted = await paymentNow(api, payment);
  for (let again = 0; again < 2; again++)
    expect(ok(await clear(doubted)).needsAttention).toBe(false);
});

test('a line is matched only to payments that are as they were seen', async () => {
  const { api } = await newCompany();
  const bank = await company(api, 1000);
  const { payments } = await bank.send([pay('100'), pay('30')]);
  await tell(api, statement(bank, 2, 0, [{ amount: -130, ref: 'A' }]));
  const versions = async () =>
    (await Promise.all(payments.map((one) => paymentNow(api, one)))).map(({ version }) => version);
  const match = async (paymentVersions) =>
    act(api, await bank.line('A'), 'match', {
      paymentIds: payments.map(({ paymentId }) => paymentId),
      paymentVersions,
    });
  const seen = await versions();
  stale(await match(seen.slice(1)));
  await tell(api, statusReport([[payments[1], 'RJCT', 'AC04']]));
  stale(await match(seen));
  expect(await availableIn(api, bank.account)).toBe('900.00');
  ok(await match((await versions()).reverse()));
  expect(await availableIn(api, bank.account)).toBe('870.00');
});

test('a cancellation that comes too late says that the payment has changed', async () => {
  const { api, run } = await newCompany();
  const [cancelled, sent] = (await run([pay('1'), pay('2')])).payments;
  const cancel = ({ paymentId, version }) =>
    api.post(`/api/payments/${paymentId}/cancel`, { version });
  for (let again = 0; again < 2; again++) ok(await cancel(cancelled));
  await releaseFileOf(api, sent);
  stale(await cancel(sent));
  refused(await cancel(await paymentNow(api, sent)), 409, 'too_late_to_cancel');
  const inFile = await listAll(api, `/api/payments?fileId=${sent.fileId}&cancelled=false`);
  expect(inFile.map(({ amount }) => amount)).toEqual(['2.00']);
});

test('a file is released only with the payments and the payer that were seen, and each download is in the history', async () => {
  const { api, run, bankAccountId } = await newCompany();
  const [{ fileId }, second] = (await run([pay('1'), pay('2')])).payments;
  const seen = async () => ({ version: (await listAll(api, '/api/bank/files'))[0].version });
  const release = (body) => api.post(`/api/bank/files/${fileId}/release`, body);
  const change = async (fields) =>
    ok(await api.patch(`/api/bank-accounts/${bankAccountId}`, fields));
  const whole = await seen();
  ok(await api.post(`/api/payments/${second.paymentId}/cancel`));
  stale(await release(whole));
  const named = await seen();
  await change({ name: 'Somebody Else' });
  stale(await release(named));
  const current = await seen();
  await change({ label: 'Not in the file' });
  expect(ok(await release(current)).xml).toContain('Somebody Else');
  refused(await release(current), 409, 'file_not_queued');

  await times(2, async () => expect((await api.get(`/api/bank/files/${fileId}`)).status).toBe(200));
  const history = await listAll(api, `/api/history?subject=${fileId}`);
  expect(history.map(({ action }) => action)).toEqual([
    'file.downloaded',
    'file.downloaded',
    'file.released',
  ]);
});

test("two admins do not lose each other's accounts", async () => {
  const { api, account, bankAccountId, version } = await newCompany();
  const path = `/api/bank-accounts/${bankAccountId}`;
  expect(ok(await api.get(path)).version).toBe(version);
  const lists = await times(2, async () => [account, await openAccount(api)].sort());
  const answers = await Promise.all(
    lists.map((accounts) => api.patch(path, { accounts, version })),
  );
  const [won, lost] = answers.toSorted((one, other) => one.status - other.status);
  stale(lost);
  expect(ok(await api.patch(path, { accounts: ok(won).accounts, version }))).toEqual(
    ok(await api.get(path)),
  );
  expect(JSON.stringify(await listAll(api, `/api/history?subject=${bankAccountId}`))).not.toContain(
    'version',
  );
});

test('a plan is approved and executed only with the amounts, bank accounts and grave warnings that were seen', async () => {
  const { api, staff, run, account, bankAccountId } = await newCompany();
  const approver = await staff.hire('approver');
  await setRates(api, { USD: '1.25' });
  const invoice = payTo(
    { step: 0 },
    { name: 'Harbor', IBAN: randomIban() },
    { remittance: 'Rent' },
  );
  const planId = await createPlan(api, [swap('USD', 'EUR', { amount: '125' }), invoice], {
    account,
  });
  const { planHash } = ok(await api.get(`/api/plans/${planId}`));
  const simulate = () => api.post(`/api/plans/${planId}/simulate`);
  const approve = (version) => approver.post(`/api/plans/${planId}/approve`, { planHash, version });
  const execute = (version) => api.post(`/api/plans/${planId}/execute`, { version });
  let { version } = refused(await simulate(), 422, 'insufficient_funds');
  refused(await execute(version), 422, 'insufficient_funds');
  await deposit(api, account, 'USD', '125');
  expect(ok(await simulate()).version).toBe(version);

  const changes = [
    () => setRates(api, { USD: '1.26' }),
    () => run([payTo('1', { name: 'Harbor Ltd', IBAN: randomIban() })]),
    async () => {
      ok(await api.patch(`/api/bank-accounts/${bankAccountId}`, { accounts: [] }));
      ok(await postBankAccount(api, [account]), 201);
    },
  ];
  for (const change of changes) {
    await change();
    stale(await approve(version));
    stale(await execute(version));
    ({ version } = ok(await simulate()));
  }
  await staff.set({ approvals: 1 });
  stale(await execute('older'));
  ok(await approve(version));
  ok(await approve('older'));
  expect(ok(await execute(version)).payments[0].amount).toBe('99.20');
  refused(await execute('older'), 409, 'plan_already_executed');
  await expectCleanAudit(it.world);
});

test('two lists with no invoice numbers are not both executed as they were seen', async () => {
  const { api, account } = await newCompany();
  const other = await openCompany(api);
  for (let round = 0; round < 5; round++) {
    const step = payTo(
      '10',
      { name: `Landlord ${round}`, IBAN: randomIban() },
      { remittance: 'Rent' },
    );
    const planIds = [
      await createPlan(api, [step], { account }),
      await createPlan(api, [step], { account: other.account }),
    ];
    const seen = await Promise.all(
      planIds.map(async (id) => ok(await api.post(`/api/plans/${id}/simulate`))),
    );
    const answers = await times(2, (n) =>
      api.post(`/api/plans/${planIds[n]}/execute`, { version: seen[n].version }),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  }
});

test('a draft is replaced whole or not at all, and never once it has been executed', async () => {
  const { api, account } = await newCompany();
  const terms = { account, reference: 'March' };
  const replace = (planId, amount) =>
    api.post(`/api/plans/${planId}/replace`, plan([pay(amount, 'EUR', { row: 7 })], terms));
  const first = await createPlan(api, [pay('100')], terms);
  await createPlan(api, [pay('5')], { account, reference: 'April' });
  refused(await replace(first, 'wrong'), 400, 'validation_failed');
  refused(
    await api.post(`/api/plans/${first}/replace`, plan([pay('1')], { reference: 'April' })),
    409,
    'duplicate_reference',
  );

  const answer = await replace(first, '10');
  const second = ok(answer, 201);
  expect([answer.headers.location, second.steps[0].row]).toEqual([
    `/api/plans/${second.planId}`,
    7,
  ]);
  expect(await listAll(api, `/api/history?subject=${first}`)).toMatchObject([
    { action: 'plan.aborted', detail: { replacedByPlanId: second.planId } },
    { action: 'plan.created' },
  ]);
  refused(await replace(first, '10'), 409, 'plan_aborted');
  ok(await api.post(`/api/plans/${second.planId}/execute`));
  refused(await replace(second.planId, '11'), 409, 'plan_already_executed');
  expect(await availableIn(api, account)).toBe('99990.00');
});
