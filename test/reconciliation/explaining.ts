import { expect, test } from 'vitest';
import { paymentReturn, statusReport } from '../support/bank-messages.ts';
import { resolve, tell } from '../support/payouts.ts';
import { deposit, execute, listAll, ok, pay, refused, transfer } from '../support/requests.ts';
import { act, advice, company, statement } from '../support/statements.ts';
import { times } from '../support/wait.ts';
import { reconciledCompany, stateOf } from './reconciled-company.ts';

export function explaining(it) {
  const started = () => reconciledCompany(it.api);
  const state = (payment) => stateOf(it.api, payment);

  test("a batch's debit flags its payments once, and matching its line answers that", async () => {
    const bank = await started();
    const { payments, batchId } = await bank.send([pay('100'), pay('50')]);
    await bank.book({ amount: -152, batchId, ref: 'A' });
    ok(await resolve(it.api, payments[0], 'settled'));
    await tell(it.api, statusReport([[payments[1], 'ACCP']]));
    expect(await Promise.all(payments.map(state))).toEqual([
      ['settled', null],
      ['accepted', 'debit_mismatch'],
    ]);
    ok(await bank.act('A', 'match', { paymentIds: payments.map(({ paymentId }) => paymentId) }));
    expect([await state(payments[1]), await bank.causes()]).toEqual([
      ['settled', null],
      { openLines: -2 },
    ]);
  });

  test.each([
    ['before', ['rejected', 'settled_after_refund'], 900],
    ['after', ['settled', 'rejected_after_settlement'], 850],
  ])(
    "a rejection %s the whole batch's debit is flagged, and one resolve ends both alike",
    async (order, flagged, available) => {
      const bank = await started();
      const { payments, batchId } = await bank.send([pay('100'), pay('50')]);
      const messages = [
        statusReport([[payments[1], 'RJCT', 'AC04']]),
        bank.next({ amount: -150, batchId }),
      ];
      for (const xml of order === 'after' ? messages.reverse() : messages) await tell(it.api, xml);
      expect([await state(payments[1]), await bank.available()]).toEqual([flagged, available]);
      ok(await resolve(it.api, payments[1], 'rejected'));
      expect([
        await Promise.all(payments.map(state)),
        await bank.causes(),
        await bank.available(),
      ]).toEqual([
        [
          ['settled', null],
          ['rejected', null],
        ],
        { openLines: -50 },
        900,
      ]);
    },
  );

  test('a rejected part that was debited and credited back is explained by one match', async () => {
    const bank = await started();
    const { payments, batchId } = await bank.send([pay('100'), pay('50')]);
    const { paymentId, endToEndId: id } = payments[1];
    await tell(it.api, statusReport([[payments[1], 'RJCT', 'AC04']]));
    await bank.book({ amount: -150, batchId, ref: 'A' }, { amount: 50, id, isReturn: true });
    ok(await bank.act('A', 'match', { paymentIds: [paymentId] }));
    expect([await state(payments[1]), await bank.open(), await bank.available()]).toEqual([
      ['returned', null],
      [],
      900,
    ]);
  });

  test("an entry on another of the tenant's bank accounts never touches the payment", async () => {
    const [bank, other] = [await started(), await started()];
    const { id, payment } = await bank.send([pay('100')]);
    await other.book({ amount: -100, id, ref: 'A' });
    expect([await state(payment), await other.open()]).toEqual([['submitted', null], [-100]]);
    refused(
      await other.act('A', 'match', { paymentIds: [payment.paymentId] }),
      422,
      'item_mismatch',
    );
  });

  test('a payroll that is booked singly, with its batch named on each entry, is settled', async () => {
    const bank = await started();
    const { payments, batchId } = await bank.send(Array(40).fill(pay('1')));
    const { items } = await bank.book(
      ...payments.map(({ endToEndId }, index) => ({
        amount: index ? -1 : -3,
        instructed: 1,
        id: endToEndId,
        batchId,
      })),
    );
    expect(items.map(({ outcome }) => outcome)).toEqual(Array(40).fill('applied'));
    expect([
      await bank.open(),
      await it.world.count('waiting_debits WHERE file_id = $1', [payments[0].fileId]),
    ]).toEqual([[-2], 0]);
  });

  test('two payments under one reference each get their line, though the statement between them comes last', async () => {
    const bank = await started();
    const { payments } = await bank.send([pay('100'), pay('100')]);
    const [first, last] = payments.map(({ endToEndId }) => ({
      amount: -100,
      id: endToEndId,
      ref: 'BATCH',
    }));
    for (const [opening, entry] of [
      [1000, first],
      [905, last],
      [900, { amount: 5 }],
    ])
      await tell(it.api, statement(bank, 2, opening, [entry]));
    expect([await Promise.all(payments.map(state)), await bank.causes()]).toEqual([
      Array(2).fill(['settled', null]),
      { openLines: 5 },
    ]);
  });

  test.each([
    [
      'matched to one of two debits',
      ['A', 'B'],
      (bank, { paymentId }) => bank.act('A', 'match', { paymentIds: [paymentId] }),
    ],
    [
      'resolved after its debit was booked',
      ['A'],
      async (bank, payment) =>
        ok(await bank.act('A', 'book', { account: bank.account })) &&
        resolve(it.api, payment, 'settled'),
    ],
  ])('a refunded payment that is %s is flagged as debited twice', async (_name, refs, settle) => {
    const bank = await started();
    const { id, payment } = await bank.send([pay('100')]);
    await tell(it.api, statusReport([[payment, 'RJCT', 'AC04']]));
    await bank.book(...refs.map((ref) => ({ amount: -100, id, ref })));
    ok(await settle(bank, payment));
    expect(await state(payment)).toEqual(['settled', 'debited_twice']);
  });

  test('an advice that was matched by hand, or came to fit its batch, is a debit like any other', async () => {
    const bank = await started();
    const { payments, batchId } = await bank.send([pay('61'), pay('62')]);
    const listed = async () =>
      (await listAll(it.api, '/api/bank/unmatched')).filter(({ amount }) => amount === '61.00');
    await tell(it.api, advice(bank, 2, [{ amount: -61, batchId, ref: 'A' }]));
    expect(await listed()).toHaveLength(1);
    await tell(it.api, statusReport([[payments[1], 'RJCT', 'AC04']]));
    await tell(it.api, advice(bank, 2, [{ amount: -61, ref: 'B' }]));
    const [{ id }, ...others] = await listed();
    expect([others, await state(payments[0])]).toEqual([[], ['settled', null]]);
    ok(await it.api.post(`/api/bank/unmatched/${id}/match`, { paymentId: payments[0].paymentId }));
    expect(await state(payments[0])).toEqual(['settled', 'debited_twice']);
  });

  test('an opening balance is no return, and a queued payment is flagged by one', async () => {
    const bank = await company(it.api, 1000);
    const { payment } = await bank.send([pay('100')]);
    const [queued] = ok(await execute(it.api, [pay('5')], { account: bank.account })).payments;
    await tell(
      it.api,
      statement(bank, 2, 1000, [{ amount: 5, id: queued.endToEndId, isReturn: true }]),
    );
    const opening = (await bank.lines()).find(({ kind }) => kind === 'opening');
    refused(
      await act(it.api, opening, 'match', { paymentIds: [payment.paymentId] }),
      422,
      'item_mismatch',
    );
    expect([await state(queued), await bank.available()]).toEqual([
      ['queued', 'return_mismatch'],
      895,
    ]);
  });

  test('a debit of a cancelled payment is flagged, and an operator can clear that', async () => {
    const bank = await started();
    const [payment] = ok(await execute(it.api, [pay('100')], { account: bank.account })).payments;
    ok(await it.api.post(`/api/payments/${payment.paymentId}/cancel`));
    await bank.book({ amount: -100, id: payment.endToEndId });
    expect([await state(payment), await bank.available()]).toEqual([
      ['cancelled', 'settled_after_refund'],
      1000,
    ]);
    ok(await resolve(it.api, payment, 'rejected'));
    expect(await state(payment)).toEqual(['cancelled', null]);
  });

  test('a deposit explains the line with its reference, even when the two race', async () => {
    const bank = await started();
    for (let round = 0; round < 5; round++) {
      const id = `${bank.IBAN}-${round}`;
      await Promise.all([
        bank.book({ amount: 5, id }),
        deposit(it.api, bank.account, 'EUR', '5', id),
      ]);
    }
    expect(ok(await it.api.get(`${bank.path}/reconciliation`)).reconciled).toBe(true);
  });

  test.each([
    ['PATCH', (api, bank) => api.patch(bank.path, { accounts: ['main'] })],
    [
      'PUT',
      (api, { IBAN }) =>
        api.put('/api/bank/accounts/EUR', { name: 'Example', IBAN, BIC: 'INGDDEFF' }),
    ],
  ])(
    'a deposit explains its line once %s has its ledger account kept there',
    async (_name, keep) => {
      const api = await it.tenant();
      const bank = await company(api);
      await deposit(api, 'main', 'EUR', '5', 'A');
      await tell(api, statement(bank, 2, 0, [{ amount: 5, ref: 'A' }]));
      expect(await bank.open()).toEqual([5]);
      ok(await keep(api, bank));
      expect([await bank.open(), await bank.causes()]).toEqual([[], {}]);
    },
  );

  test('racing operators book a line once, and reopening reverses that though it has been spent', async () => {
    const bank = await started();
    await bank.book({ amount: 60, ref: 'A' });
    const line = await bank.line('A');
    const answers = await times(4, () =>
      act(it.api, line, 'book', { account: bank.account, note: 'Invoice 7' }),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
    expect(await bank.available()).toBe(1060);

    ok(await execute(it.api, [transfer('1001')], { account: bank.account }));
    for (let again = 0; again < 2; again++)
      expect(ok(await act(it.api, line, 'reopen')).open).toBe('60.00');
    expect(await bank.available()).toBe(-1);
    refused(await act(it.api, line, 'book', { account: 'main' }), 422, 'item_mismatch');
    await deposit(it.api, bank.account, 'EUR', '60', 'A');
    expect(await bank.open()).toEqual([60]);
    expect(await listAll(it.api, `/api/history?subject=${line.lineId}`)).toMatchObject([
      { action: 'line.reopened' },
      { action: 'line.booked', detail: { note: 'Invoice 7', amount: '60.00' } },
    ]);
  });

  test("a line that was booked before it proved to be a payment's flags that payment", async () => {
    const bank = await started();
    const { id, payment } = await bank.send([pay('100')]);
    await bank.book({ amount: -100, ref: 'A' });
    ok(await bank.act('A', 'book', { account: bank.account }));
    await tell(it.api, advice(bank, 2, [{ amount: -100, ref: 'A', id }]));
    expect([await state(payment), await bank.causes()]).toEqual([
      ['settled', 'debited_twice'],
      { notOnStatement: 100 },
    ]);
    ok(await bank.act('A', 'reopen'));
    ok(await bank.act('A', 'match', { paymentIds: [payment.paymentId] }));
    expect([await bank.causes(), await bank.available()]).toEqual([{}, 900]);
  });

  test('a line is matched to what it suggests, once, and opens again if that is resolved as rejected', async () => {
    const bank = await started();
    const { payments } = await bank.send([
      pay('100'),
      pay('100', 'EUR', { remittance: 'Invoice 9' }),
      pay('7'),
    ]);
    await bank.book({ amount: -100, ref: 'A', text: 'INVOICE 9' }, { amount: -100, ref: 'B' });
    const { suggestions } = ok(
      await it.api.get(`/api/bank/lines/${(await bank.line('A')).lineId}`),
    );
    const paymentIds = suggestions.map(({ paymentId }) => paymentId);
    expect(paymentIds).toEqual([payments[1].paymentId, payments[0].paymentId]);
    refused(await bank.act('A', 'match', { paymentIds }), 422, 'item_mismatch');
    paymentIds.pop();
    expect(ok(await bank.act('A', 'match', { paymentIds }))).toMatchObject({
      open: '0.00',
      paymentIds,
    });
    refused(await bank.act('B', 'match', { paymentIds }), 422, 'item_mismatch');
    ok(await resolve(it.api, payments[1], 'rejected'));
    expect([await bank.causes(), await bank.outstanding()]).toEqual([{ openLines: -200 }, []]);
  });

  test('a rejected payment is suggested only for a debit that quotes it, and that nothing else fits', async () => {
    const bank = await started();
    const { payment } = await bank.send([pay('100', 'EUR', { remittance: 'Invoice' })]);
    await tell(it.api, statusReport([[payment, 'RJCT', 'AC04']]));
    await bank.book({ amount: -100, ref: 'A', text: 'INVOICE' }, { amount: -100, ref: 'B' });
    const kindsFor = async (ref) =>
      ok(await it.api.get(`/api/bank/lines/${(await bank.line(ref)).lineId}`)).suggestions.map(
        ({ kind }) => kind,
      );
    expect([await kindsFor('A'), await kindsFor('B')]).toEqual([['rejected_payment'], []]);
    await bank.send([pay('100')]);
    expect(await kindsFor('A')).toEqual(['payment']);
  });

  test('a return counts once, however its line is matched and matched again', async () => {
    const bank = await started();
    const { id, payment } = await bank.send([pay('100')]);
    const paymentIds = [payment.paymentId];
    await tell(it.api, paymentReturn(payment, '40', 'R'));
    await bank.book({ amount: -100, id }, { amount: 40, ref: 'A' }, { amount: 30, ref: 'B' });
    ok(
      await bank.act('A', 'match', {
        bookingIds: (await bank.outstanding()).map(({ bookingId }) => bookingId),
      }),
    );
    ok(await bank.act('B', 'match', { paymentIds }));
    ok(await bank.act('B', 'reopen'));
    ok(await bank.act('B', 'match', { paymentIds }));
    expect([await bank.causes(), await bank.available()]).toEqual([{}, 970]);
  });

  test('each side of a transfer is tied once, at its own bank account', async () => {
    const [from, to] = [await started(), await started()];
    ok(await execute(it.api, [transfer('25', 'EUR', to.account)], { account: from.account }));
    await from.book({ amount: -25, ref: 'A' }, { amount: -25, ref: 'B' });
    await to.book({ amount: 25, ref: 'A' });
    const bookingIds = (await from.outstanding()).map(({ bookingId }) => bookingId);
    for (const bank of [from, to]) ok(await bank.act('A', 'match', { bookingIds }));
    refused(await from.act('B', 'match', { bookingIds }), 422, 'item_mismatch');
    expect([await from.causes(), await to.causes()]).toEqual([{ openLines: -25 }, {}]);
    const twice = `INSERT INTO ties SELECT (jsonb_populate_record(t, jsonb_build_object('line_id', gen_random_uuid()))).* FROM ties t WHERE booking_id = $1`;
    await expect(it.world.sql(twice, bookingIds)).rejects.toThrow(/ties_once_per_booking/);
  });

  test('a dismissed line counts nowhere, and is not listed as open', async () => {
    const bank = await started();
    await tell(it.api, statement(bank, 2, 1000, [{ amount: -3, ref: 'A' }]));
    await tell(it.api, statement(bank, 3, 1000, [{ amount: -3, ref: 'A', on: 2 }]));
    await tell(it.api, statement(bank, 4, 1000, [{ amount: -3, ref: 'A2', on: 3 }]));
    const { lineId } = await bank.line('A2');
    const listed = () => bank.open();
    expect([await bank.causes(), (await listed()).length]).toEqual([
      { openLines: -6, statementGaps: 3 },
      2,
    ]);
    expect(ok(await act(it.api, { lineId }, 'dismiss', { note: 'Repeats A' }))).toMatchObject({
      dismissed: true,
      open: '0.00',
    });
    expect([await bank.causes(), (await listed()).length]).toEqual([{ openLines: -3 }, 1]);
    ok(await act(it.api, { lineId }, 'reopen'));
    expect(await bank.causes()).toEqual({ openLines: -6, statementGaps: 3 });
  });

  test('a ledger account that moves is a cause at both banks until its money follows', async () => {
    const [from, to] = [await started(), await started()];
    ok(await it.api.patch(from.path, { accounts: [] }));
    ok(await it.api.patch(to.path, { accounts: [to.account, from.account] }));
    expect([await from.causes(), await to.causes()]).toEqual([
      { bookOnly: 1000 },
      { bookOnly: -1000 },
    ]);
    expect(await to.outstanding()).toMatchObject([
      { kind: 'move', amount: '1000.00', bookingId: null },
    ]);
    for (const [bank, amount] of [
      [to, 1000],
      [from, -1000],
    ]) {
      await bank.book({ amount, ref: 'MOVE' });
      ok(await bank.act('MOVE', 'book', { account: from.account }));
    }
    expect([await from.causes(), await to.causes()]).toEqual([{}, {}]);
  });

  test('a rule books later lines within its limit, unless they name a payment', async () => {
    const bank = await started();
    const { id } = await bank.send([pay('100')]);
    const fee = (amount, more = {}) => ({ amount, text: 'Kontoführung GEBÜHR', ...more });
    await bank.book(fee(-1));
    const rule = {
      bankAccountId: bank.bankAccountId,
      direction: 'debit',
      text: 'gebühr',
      account: bank.account,
      maxAmount: '950',
    };
    const { ruleId } = ok(await it.api.post('/api/bank/rules', rule), 201);
    await bank.book(fee(-2), fee(3), fee(-4, { id }), fee(-940), {
      amount: -5,
      party: 'Gebühr AG',
    });
    await deposit(it.api, bank.account, 'EUR', '100');
    await bank.book(fee(-951));
    ok(await it.api.delete(`/api/bank/rules/${ruleId}`));
    await bank.book(fee(-6));
    expect([await bank.open(), await bank.available()]).toEqual([[-951, -6, -4, -1, 3], 53]);
  });

  test('a deposit explains one line of its amount, before any rule does', async () => {
    const bank = await started();
    const { bankAccountId, account } = bank;
    const rule = { bankAccountId, direction: 'credit', text: 'rent', account, maxAmount: '5' };
    ok(await it.api.post('/api/bank/rules', rule), 201);
    await deposit(it.api, account, 'EUR', '5', 'Rent');
    await deposit(it.api, account, 'EUR', '7', 'Lease');
    const credit = (amount, text) => ({ amount, text, id: text });
    await bank.book(credit(5, 'Rent'), credit(8, 'Lease'), credit(7, 'Lease'), credit(7, 'Lease'));
    expect([await bank.open(), await bank.outstanding(), await bank.available()]).toEqual([
      [7, 8],
      [],
      1012,
    ]);
  });

  test('a status for another amount cannot be matched to a payment', async () => {
    const { payment } = await (await started()).send([pay('100')]);
    const amount = '<OrgnlTxRef><Amt><InstdAmt Ccy="EUR">99</InstdAmt></Amt></OrgnlTxRef>';
    await tell(
      it.api,
      statusReport([[{}, 'RJCT', 'AC04']]).replace('</TxInfAndSts>', `${amount}$&`),
    );
    const [{ id }] = ok(await it.api.get('/api/bank/unmatched')).data;
    refused(
      await it.api.post(`/api/bank/unmatched/${id}/match`, { paymentId: payment.paymentId }),
      422,
      'item_mismatch',
    );
  });
}
