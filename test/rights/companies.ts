import { expect, test } from 'vitest';
import { payTo, postBankAccount } from '../support/bank-accounts.ts';
import { statusReport } from '../support/bank-messages.ts';
import { openOffice } from '../support/office.ts';
import { OWN_ACCOUNT, resolve, tell } from '../support/payouts.ts';
import {
  XML,
  createPlan,
  execute,
  listAll,
  newKey,
  ok,
  openAccount,
  pay,
  plan,
  refused,
  transfer,
} from '../support/requests.ts';
import { act, company, newIban, statement } from '../support/statements.ts';
import { openStream } from '../support/stream.ts';
import { until } from '../support/wait.ts';
import { subscribe } from '../support/webhooks.ts';

const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

export function companies(it) {
  async function withTwo(...roles) {
    const office = await openOffice(it, 0);
    const [own, parent] = [await company(office.api, 1000), await company(office.api, 1000)];
    const clerk = await office.staff.limit(await office.staff.hire(...roles), own.account);
    return { ...office, own, parent, clerk };
  }

  test('their plans are on their own accounts, borrow from those, and may transfer to any', async () => {
    const { api, own, parent, clerk } = await withTwo('preparer', 'approver');
    const loan = { type: 'borrow', asset: 'EUR', amount: '1', from: parent.account };
    for (const terms of [
      plan([transfer('1')]),
      plan([loan], { account: own.account }),
      plan([{ ...loan, from: undefined }], { account: own.account }),
    ])
      refused(await clerk.post('/api/plans', terms), 403, 'forbidden');
    const borrowing = await createPlan(api, [loan], { account: own.account });
    for (const action of ['simulate', 'execute'])
      refused(await clerk.post(`/api/plans/${borrowing}/${action}`), 403, 'forbidden');
    ok(await execute(clerk, [transfer('1', 'EUR', parent.account)], { account: own.account }));
  });

  test("no entry or refusal shows the id or reference of another's plan or payment", async () => {
    const { api, own, parent, clerk } = await withTwo('preparer', 'approver');
    const invoice = pay('5', 'EUR', { reference: 'AP-1' });
    const theirs = ok(
      await execute(api, [transfer('7', 'EUR', own.account), invoice], {
        account: parent.account,
        reference: 'Takeover',
      }),
    );
    const [entry] = await listAll(clerk, `/api/accounts/${own.account}/entries`);
    expect(entry).toMatchObject({ amount: '7.00', planId: null, planReference: null });
    const answers = [
      await clerk.get(`/api/accounts/${own.account}/entries`, undefined, {
        headers: { accept: 'text/csv' },
      }),
      await clerk.get(`${own.path}/outstanding`),
      await clerk.post(
        '/api/plans',
        plan([transfer('1')], { account: own.account, reference: 'Takeover' }),
      ),
      await execute(clerk, [invoice], { account: own.account }),
    ];
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 409, 409]);
    expect(answers[3].json.duplicates).toEqual([{ step: 0, paymentId: null }]);
    for (const { text } of answers)
      expect(text).not.toMatch(
        new RegExp(`${theirs.planId}|${theirs.payments[0].paymentId}|Takeover`),
      );
  });

  test("no suggestion or journal shows the reference of another's transfer, or of a payroll's", async () => {
    const { api, own, parent, clerk } = await withTwo('accountant');
    for (const [amount, from, to, more] of [
      ['7', parent, own, { reference: 'Takeover' }],
      ['8', own, parent, { reference: 'Bonuses', categoryPurpose: 'SALA' }],
      ['9', own, parent, { reference: 'Rent' }],
    ])
      ok(
        await execute(api, [transfer(amount, 'EUR', to.account)], {
          account: from.account,
          ...more,
        }),
      );
    await tell(
      api,
      statement(
        own,
        2,
        1000,
        [7, -8, -9].map((amount) => ({ amount, ref: `R${amount}` })),
      ),
    );
    const labels = [];
    for (const ref of ['R7', 'R-8', 'R-9']) {
      const line = await own.line(ref);
      const [{ label, bookingId }] = ok(
        await clerk.get(`/api/bank/lines/${line.lineId}`),
      ).suggestions;
      labels.push(label);
      ok(await act(clerk, line, 'match', { bookingIds: [bookingId] }));
    }
    expect(labels).toEqual([null, null, 'Rent']);
    const referencesFor = async (reader) =>
      (await listAll(reader, `${own.path}/journal`)).map(({ reference }) => reference).sort();
    expect(await referencesFor(clerk)).toEqual(['R-8', 'R7', 'Rent']);
    expect(await referencesFor(api)).toEqual(['Bonuses', 'Rent', 'Takeover']);
  });

  test("a preparer is not warned of another's payment, and an approver only that there is one", async () => {
    const { staff, own, parent, clerk, draft, first } = await withTwo('preparer');
    const approver = await staff.limit(await staff.hire('approver'), own.account);
    const [stahl, berg] = [
      { name: 'Stahl AG', IBAN: newIban() },
      { name: 'Berg KG', IBAN: newIban() },
    ];
    const { payments } = await parent.send([
      payTo('5', stahl, { remittance: 'RE-1' }),
      payTo('1.23', berg),
    ]);
    const run = await draft(
      [payTo('5', stahl, { remittance: 'RE-1' }), payTo('900', { ...berg, IBAN: newIban() })],
      own.account,
      { by: clerk },
    );
    const [all, prepared, approving] = [
      await run.simulate(first),
      await run.simulate(clerk),
      await run.simulate(approver),
    ];
    expect([all, prepared, approving].map((answer) => codesOf(ok(answer)))).toEqual([
      ['possible_duplicate', 'beneficiary_changed', 'unusual_amount'],
      ['new_beneficiary', 'new_beneficiary'],
      ['new_beneficiary', 'possible_duplicate', 'beneficiary_changed'],
    ]);
    expect(JSON.stringify(approving.json.warnings)).not.toMatch(
      new RegExp(`${payments[0].paymentId}|1\\.23|${berg.IBAN.slice(-4)}`),
    );
    ok(await run.approve(approver, { version: approving.json.version }));
    expect(await run.approvers()).toEqual([approver.email]);
  });

  test('an approver is asked only for their own, and an approval ends with the account', async () => {
    const { api, staff, own, parent, clerk, draft, queueOf, seconded } = await withTwo('approver');
    const sent = [await own.send([pay('1')]), await parent.send([pay('2')])];
    await staff.set({ approvals: 1 });
    const [mine, theirs] = [
      await draft([pay('3')], own.account),
      await draft([pay('4')], parent.account),
    ];
    expect(await queueOf(clerk)).toEqual([mine.planId]);
    expect((await theirs.standing()).awaiting.map(({ id }) => id)).not.toContain(clerk.id);
    const proposed = [
      await resolve(api, sent[0].payment, 'settled'),
      await resolve(api, sent[1].payment, 'settled'),
    ];
    expect((await listAll(clerk, '/api/proposals')).map(({ proposalId }) => proposalId)).toEqual([
      proposed[0].json.proposalId,
    ]);
    ok(await clerk.post(`/api/proposals/${proposed[0].json.proposalId}/approve`));
    await seconded(proposed[1]);

    ok(await mine.approve(clerk));
    await staff.limit(clerk, parent.account);
    expect(await mine.lapses()).toEqual(['approver_removed']);
    refused(await mine.execute(), 422, 'approval_required');
  });

  test('a bank account is theirs only if it lists no other account, and is no default', async () => {
    const { api, staff, own, parent, clerk } = await withTwo('approver');
    ok(await postBankAccount(api, [own.account, parent.account], { asset: 'USD' }), 201);
    ok(await postBankAccount(api, [], { asset: 'CHF' }), 201);
    ok(await api.put('/api/bank/accounts/EUR', OWN_ACCOUNT));
    const unlisted = await openAccount(api, { EUR: '5' });
    await staff.limit(clerk, own.account, unlisted);
    expect(
      (await listAll(clerk, '/api/bank-accounts')).map(({ bankAccountId }) => bankAccountId),
    ).toEqual([own.bankAccountId]);

    const planId = await createPlan(api, [pay('1')], { account: unlisted });
    expect(ok(await clerk.post(`/api/plans/${planId}/simulate`)).bankAccounts).toMatchObject([
      { IBAN: OWN_ACCOUNT.IBAN },
    ]);
    ok(await clerk.post(`/api/plans/${planId}/execute`));
    expect(await listAll(clerk, `/api/bank/files?planId=${planId}`)).toMatchObject([
      { payer: { name: OWN_ACCOUNT.name } },
    ]);
  });

  test("a bank's message of theirs that touches anything else is refused whole, even as a repeat", async () => {
    const { api, own, parent, clerk } = await withTwo('accountant');
    const [mine, theirs] = [await own.send([pay('1')]), await parent.send([pay('2')])];
    const parents = statement(parent, 2, 1000, []);
    await tell(api, parents);
    const messages = [
      parents,
      statement({ IBAN: newIban() }, 2, 0, []),
      statusReport([
        [mine.payment, 'ACSC'],
        [theirs.payment, 'RJCT'],
      ]),
      statement(own, 2, 1000, [{ amount: -2, id: theirs.id }]),
    ];
    for (const xml of messages)
      refused(await clerk.post('/api/bank/messages', xml, XML), 403, 'forbidden');
    expect((await listAll(api, '/api/payments')).map(({ status }) => status)).toEqual([
      'submitted',
      'submitted',
    ]);

    await tell(clerk, statement(own, 2, 1000, [{ amount: -2, ref: 'A' }]));
    const line = await own.line('A');
    refused(
      await act(clerk, line, 'match', { paymentIds: [theirs.payment.paymentId] }),
      404,
      'not_found',
    );
    refused(await act(clerk, line, 'book', { account: parent.account }), 404, 'not_found');
    refused(
      await clerk.post('/api/bank/rules', {
        bankAccountId: parent.bankAccountId,
        account: parent.account,
        direction: 'credit',
        text: 'x',
      }),
      404,
      'not_found',
    );
    ok(await act(clerk, line, 'book', { account: own.account }));
    ok(await act(clerk, line, 'reopen'));
    const actions = async (query) =>
      (await listAll(clerk, `/api/history?${query}`, 2)).map(({ action }) => action);
    expect(await actions(`subject=${own.account}`)).toEqual([
      'line.reopened',
      'line.booked',
      'deposit.booked',
      'account.created',
    ]);
    expect(await actions('')).toEqual([
      'line.reopened',
      'line.booked',
      'file.released',
      'plan.executed',
      'plan.created',
      'bank_account.created',
      'deposit.booked',
      'account.created',
    ]);
    expect(await actions(`subject=${parent.account}`)).toEqual([]);
  });

  test('a limit holds at once for their replays, their streams and their webhooks', async () => {
    const { api, staff, own, parent } = await withTwo('viewer');
    const person = await staff.hire('preparer', 'approver', 'admin');
    const hook = await subscribe(it.world, person, undefined, ['plan.aborted']);
    const [terms, key] = [plan([pay('1')], { account: parent.account }), newKey()];
    const { planId } = ok(await person.post('/api/plans', terms, { key }), 201);
    ok(await person.post(`/api/plans/${planId}/execute`, undefined, { key }));
    const stream = await openStream(person, planId);
    await stream.untilEvents(1);

    await staff.limit(person, own.account);
    await stream.untilEnded();
    refused(
      await person.post(`/api/plans/${planId}/execute`, undefined, { key }),
      404,
      'not_found',
    );
    expect((await person.post('/api/plans', terms, { key })).text).not.toContain(planId);
    const mine = await createPlan(api, [pay('1')], { account: own.account });
    for (const id of [planId, mine]) ok(await api.post(`/api/plans/${id}/abort`));
    await until('both are tried', async () =>
      (await listAll(api, `${hook.path}/deliveries`)).every(({ attempts }) => attempts > 0),
    );
    expect(hook.requests.map(({ body }) => JSON.parse(body).data.planId)).toEqual([mine]);
  });
}
