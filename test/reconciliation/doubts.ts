// Doubt moves no money, and what a person does can be undone.
import { describe, expect, test } from 'vitest';
import { paymentReturn, statusReport } from '../support/bank-messages.ts';
import { paymentNow, resolve, tell } from '../support/payouts.ts';
import { execute, listAll, ok, pay, refused, statusOf, transfer } from '../support/requests.ts';
import { REPORT, advice, company, march, newIban, statement } from '../support/statements.ts';
import { reconciledCompany, stateOf } from './reconciled-company.ts';

const counts = (...pairs) =>
  pairs
    .map(
      ([count, status]) =>
        `<NbOfTxsPerSts><DtldNbOfTxs>${count}</DtldNbOfTxs><DtldSts>${status}</DtldSts></NbOfTxsPerSts>`,
    )
    .join('');
/** Books its lines that many days from today, which is when the payments are due. */
const inDays = (days, xml) =>
  xml.replace(/2026-03-\d\d/g, new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10));

export function doubts(it) {
  const state = (payment) => stateOf(it.api, payment);
  const states = (payments) => Promise.all(payments.map(state));
  async function started(...amounts) {
    const bank = await reconciledCompany(it.api);
    const sent = await bank.send(amounts.map((amount) => pay(String(amount))));
    const { bankAccountId, account } = bank;
    return {
      ...sent,
      bank,
      paymentIds: [sent.payment.paymentId],
      say: (status, reason?) => tell(it.api, statusReport([[sent.payment, status, reason]])),
      rule: async (direction, text) =>
        ok(await it.api.post('/api/bank/rules', { bankAccountId, account, direction, text }), 201),
    };
  }

  describe('a rejection', () => {
    test.each([
      ['ACCP, NARR', ['accepted', 'rejected_after_acceptance'], 900],
      ['ACCP, own', ['accepted', 'rejected_after_acceptance'], 900],
      ['ACCP, NARR, ACSP', ['accepted', 'rejected_after_acceptance'], 900],
      ['ACCP, NARR, ACSC', ['settled', null], 900],
      ['ACCP, NARR, AC04', ['rejected', null], 1000],
      ['ACCP, AC04', ['rejected', null], 1000],
      ['NARR', ['rejected', null], 1000],
      ['MS03, ACCP', ['rejected', 'rejected_after_acceptance'], 1000],
      ['MS03, ACCP, AC04', ['rejected', null], 1000],
      ['MS03, AC04, ACCP', ['rejected', null], 1000],
      ['MS03, ACCP, ACSC', ['rejected', 'settled_after_refund'], 1000],
    ])('in a released file: %s', async (words, expected, available) => {
      const { bank, payment, say } = await started(100);
      for (const word of words.split(', '))
        await (/^AC[CS]/.test(word) ? say(word) : say('RJCT', word));
      expect([await state(payment), await bank.available()]).toEqual([expected, available]);
    });

    test('is doubted for a file that was sent, only once somebody has downloaded it', async () => {
      const { payments } = await started(1, 2);
      const [{ fileId }] = payments;
      await it.world.sql("UPDATE bank_files SET stopped_by = 'delivery' WHERE id = $1", [fileId]);
      for (const payment of payments) {
        for (const [status, reason] of [['ACCP'], ['RJCT', 'NARR']])
          await tell(it.api, statusReport([[payment, status, reason]]));
        expect((await it.api.get(`/api/bank/files/${fileId}`)).status).toBe(200);
      }
      expect(await states(payments)).toEqual([
        ['rejected', null],
        ['accepted', 'rejected_after_acceptance'],
      ]);
    });

    test.each([
      [
        'a cancelled second copy',
        [],
        { fileStatus: 'CANC', fileReason: 'DUPL' },
        'rejected_as_duplicate',
      ],
      [
        'a cancellation beside a settlement',
        ['ACSC'],
        { fileStatus: 'CANC' },
        'report_contradictory',
      ],
      ['a listed duplicate', ['RJCT', 'AM05'], { fileStatus: 'RJCT' }, 'rejected_as_duplicate'],
      [
        'a partly accepted file',
        ['RJCT', 'AC04'],
        { fileStatus: 'PART', batchStatus: 'RJCT' },
        'report_contradictory',
      ],
    ])('refunds no unlisted payment after %s', async (_name, ofFirst, whole, flag) => {
      const { payments, fileId, batchId } = await started(1, 2);
      const listed = ofFirst.length > 0 ? [[payments[0], ...ofFirst]] : [];
      await tell(it.api, statusReport(listed, { fileId, batchId, ...whole }));
      expect(await state(payments[1])).toEqual(['submitted', flag]);
    });

    test("is plain for a payment that was accepted, and then cancelled in the bank's portal", async () => {
      const { payment, say } = await started(1);
      for (const status of ['ACCP', 'CANC']) await say(status);
      expect(await state(payment)).toEqual(['rejected', null]);
    });

    test('that a settled batch only counts holds the settlement up until it is named', async () => {
      const { payments, batchId, say } = await started(1, 2);
      const settle = () =>
        tell(
          it.api,
          statusReport([], { batchId, batchStatus: 'ACSC' }).replace(
            '</PmtInfSts>',
            `$&${counts([1, 'RJCT'], [1, 'ACSC'])}`,
          ),
        );
      await settle();
      expect(await states(payments)).toEqual(Array(2).fill(['submitted', null]));
      await say('RJCT', 'AC04');
      await settle();
      expect(await states(payments)).toEqual([
        ['rejected', null],
        ['settled', null],
      ]);
    });

    test.each([
      ["the file's counts", '</GrpSts>', counts([1, 'RJCT'], [2, 'ACCP']), 'report_contradictory'],
      ["the batch's counts", '</PmtInfSts>', counts([2, 'ACSC']), 'report_contradictory'],
      ['counts of pending ones', '</PmtInfSts>', counts([2, 'PDNG']), 'report_contradictory'],
      ['counts of none', '</GrpSts>', counts([3, 'RJCT'], [0, 'ACCP']), null],
    ])('of a whole file, beside %s', async (_name, after, tally, flag) => {
      const { bank, payments, fileId, batchId } = await started(1, 2, 4);
      const whole = { fileId, fileStatus: 'RJCT', batchId, batchStatus: 'RJCT' };
      await tell(
        it.api,
        statusReport([[payments[0], 'RJCT', 'AC04']], whole).replace(after, `$&${tally}`),
      );
      const unlisted = flag ? ['submitted', flag] : ['rejected', null];
      expect([await states(payments), await bank.available()]).toEqual([
        [['rejected', null], unlisted, unlisted],
        flag ? 994 : 1000,
      ]);
      if (!flag) return;
      await tell(
        it.api,
        statusReport([
          [payments[1], 'ACSC'],
          [payments[2], 'RJCT', 'AC04'],
        ]),
      );
      expect((await states(payments)).slice(1)).toEqual([
        ['settled', null],
        ['rejected', null],
      ]);
    });
  });

  test.each([
    ['all listed', [1, 'RVNM'], ['payee_not_verified', null]],
    ['more than are listed', [2, 'RVNM'], ['payee_not_verified', 'payee_not_verified']],
  ])('a payee check whose mismatches are %s', async (_name, tally, flags) => {
    const { payments, batchId } = await started(1, 2);
    await tell(
      it.api,
      statusReport([[payments[0], 'RVNM']], { batchId, batchStatus: 'RVMC' }).replace(
        '</PmtInfSts>',
        `$&${counts(tally)}`,
      ),
    );
    expect((await states(payments)).map(([, flag]) => flag)).toEqual(flags);
  });

  test("a batch's RVCM flags its payments, if it lists none", async () => {
    const { payment, batchId } = await started(1);
    await tell(it.api, statusReport([], { batchId, batchStatus: 'RVCM' }));
    expect(await state(payment)).toEqual(['submitted', 'payee_not_verified']);
  });

  describe("an entry's details", () => {
    const inside = (xml, pattern, by) =>
      xml.replace(/<TxDtls>.*<\/TxDtls>/, (details) => details.replace(pattern, by));
    const FEE = '<BkTxCd><Domn><Fmly><SubFmlyCd>CHRG</SubFmlyCd></Fmly></Domn></BkTxCd>';

    test.each([
      [-50, ['submitted', 'debit_mismatch']],
      [-100, ['settled', null]],
      [-102, ['settled', null]],
    ])('of 100 and a fee of 2, in an entry of %d', async (amount, expected) => {
      const { bank, id, payment } = await started(100);
      const xml = bank.next({ amount, details: [{ id, part: -100 }, { part: -2 }] });
      await tell(it.api, inside(xml, /<\/TxDtls>$/, `${FEE}$&`));
      expect(await state(payment)).toEqual(expected);
    });

    test.each([
      [60, 10, 900],
      [110, 10, 1000],
      [90, -10, 1000],
    ])('of a return of 100, in a credit of %d with another %d', async (amount, part, available) => {
      const { bank, id } = await started(100);
      await bank.book({ amount: -100, id });
      await bank.book({ amount, details: [{ id, part: 100, isReturn: true }, { part }] });
      expect(await bank.available()).toBe(available);
    });

    test.each([[{ amount: -100, part: 100, isReversal: true }], [{ amount: 100, part: -100 }]])(
      'move no money if they go the other way than the entry, %j',
      async (entry) => {
        const { bank, id, payment } = await started(100);
        await bank.book({ ...entry, id });
        expect([await state(payment), await bank.available()]).toEqual([
          ['submitted', 'return_mismatch'],
          900,
        ]);
      },
    );

    test('return nothing for a refunded fee that has only a code of MT940', async () => {
      const { bank, id, payment } = await started(100);
      await bank.book({ amount: -100, id });
      const xml = bank.next({ amount: 15, id, isReversal: true });
      await tell(
        it.api,
        xml.replace('<NtryDtls>', '<BkTxCd><Prtry><Cd>NTRF+808+9002</Cd></Prtry></BkTxCd>$&'),
      );
      expect([await state(payment), await bank.open()]).toEqual([['settled', null], [15]]);
    });

    test.each([
      ['as another number', `<Othr><Id>${newIban()}</Id></Othr>`, ['submitted', 'payee_mismatch']],
      ['masked', '<IBAN>DE89XXXXXXXXXXXXXX3000</IBAN>', ['settled', null]],
    ])("with the creditor's IBAN %s", async (_name, account, expected) => {
      const { bank, id, payment } = await started(100);
      await tell(
        it.api,
        inside(bank.next({ amount: -100, id, iban: 'X' }), '<IBAN>X</IBAN>', account),
      );
      expect(await state(payment)).toEqual(expected);
    });

    test.each([[[0, 1]], [[1, 0]]])(
      'credit a return once that another statement shows by itself, in the order %j',
      async (order) => {
        const { bank, id } = await started(100);
        await bank.book({ amount: -100, id });
        const details = [{ id, part: 40, isReturn: true }, { part: 50 }];
        const told = [
          statement(
            bank,
            3,
            900,
            [
              { amount: 40, id, isReturn: true, ref: 'A' },
              { amount: 50, ref: 'B' },
            ],
            { root: REPORT },
          ),
          statement(bank, 3, 900, [{ amount: 90, details, ref: 'C' }]),
        ];
        for (const index of order) await tell(it.api, told[index]);
        expect(await bank.available()).toBe(940);
      },
    );
  });

  test('an advice names no line of another month, though that has its reference and amount', async () => {
    const { bank, id, payment } = await started(100);
    await bank.book({ amount: -100, ref: '0001', text: 'Rent' });
    await tell(it.api, advice(bank, 30, [{ amount: -100, id, ref: '0001' }]));
    await tell(it.api, statement(bank, 30, 900, [{ amount: -100, ref: '0001' }]));
    expect(await state(payment)).toEqual(['settled', null]);
    expect(await bank.lines('&open=true')).toMatchObject([{ text: 'Rent' }]);
  });

  test('a reference of zeros is none, so it makes no two fees one', async () => {
    const bank = await company(it.api);
    for (const opening of [100, 97])
      await tell(it.api, statement(bank, 2, opening, [{ amount: -3, ref: '0000' }]));
    expect(await bank.open()).toEqual([-3, -3, 100]);
  });

  test('a statement with no balances is told again by one that has them', async () => {
    const bank = await company(it.api);
    await tell(it.api, statement(bank, 2, null, [{ amount: -3, text: 'Fee' }], { closing: null }));
    await tell(it.api, statement(bank, 2, 100, [{ amount: -3, ref: 'A', text: 'Fee March' }]));
    expect(await bank.open()).toEqual([-3, 100]);
  });

  describe('a debit to another account', () => {
    test("holds up only its own payment of a batch, and the statement's own IBAN is none", async () => {
      const { bank, payments, batchId } = await started(100, 50, 7);
      const ibans = [newIban(), payments[1].beneficiary.IBAN, bank.IBAN];
      const details = payments.map(({ endToEndId, amount }, at) => ({
        id: endToEndId,
        part: -amount,
        iban: ibans[at],
      }));
      await bank.book({ amount: -157, batchId, details, ref: 'A' });
      expect([await states(payments), await bank.open()]).toEqual([
        [
          ['submitted', 'payee_mismatch'],
          ['settled', null],
          ['settled', null],
        ],
        [-100],
      ]);
    });

    test.each([
      [{ sortCode: '601613', accountNumber: '31926819' }, 'GB29NWBK60161331926819', null],
      [
        { sortCode: '601613', accountNumber: '31926818' },
        'GB29NWBK60161331926819',
        'payee_mismatch',
      ],
      [
        { accountNumber: 'GB29NWBK60161331926819', BIC: 'NWBKGB2L' },
        'GB29NWBK60161331926819',
        null,
      ],
      [{ accountNumber: 'GB29NWBK60161331926819', BIC: 'NWBKGB2L' }, newIban(), 'payee_mismatch'],
    ])(
      'of a payee with no IBAN, %j, is judged by the number in the IBAN',
      async (account, iban, flag) => {
        const bank = await company(it.api, 100);
        const { id, payment } = await bank.send([
          pay('1', 'EUR', { beneficiary: { name: 'Example', ...account } }),
        ]);
        await tell(it.api, statement(bank, 2, 100, [{ amount: -1, id, iban }]));
        expect((await state(payment))[1]).toBe(flag);
      },
    );

    test.each([
      ['match', ({ bank, paymentIds }) => bank.act('A', 'match', { paymentIds })],
      ['resolve', ({ payment }) => resolve(it.api, payment, 'settled')],
    ])('stays open, even once the bank says settled, until a %s', async (_name, answer) => {
      const run = await started(100);
      const { bank, id, payment } = run;
      await bank.book({ amount: -100, id, ref: 'A', iban: newIban() });
      await run.say('ACSC');
      expect([await state(payment), await bank.open()]).toEqual([
        ['settled', 'payee_mismatch'],
        [-100],
      ]);
      ok(await answer(run));
      expect([await state(payment), await bank.causes()]).toEqual([['settled', null], {}]);
    });
  });

  describe('the reversal of a second debit', () => {
    const told = (id) =>
      ['A', 'B']
        .map((ref) => ({ amount: -100, id, ref }))
        .concat({ amount: 100, id, ref: 'R', isReversal: true });

    test('cancels it, also if it stands first in the message, and an advice tells of it too', async () => {
      const { bank, id, payment } = await started(100);
      await bank.book(...told(id).reverse());
      await tell(it.api, advice(bank, 2, told(id).slice(2)));
      expect([await state(payment), await bank.causes(), await bank.available()]).toEqual([
        ['settled', null],
        {},
        900,
      ]);
      ok(await bank.act('R', 'reopen'));
      expect([await bank.open(), await bank.available()]).toEqual([[-100, 100], 900]);
    });

    test('leaves a lesser flag standing, and the line says what it is until then', async () => {
      const { bank, id, payment, paymentIds } = await started(100);
      await bank.book(...told(id).slice(0, 2), { amount: -1, id });
      expect([(await bank.line('A')).secondDebitOf, (await bank.line('B')).secondDebitOf]).toEqual([
        [],
        paymentIds,
      ]);
      await bank.book(told(id)[2]);
      expect([await state(payment), await bank.open()]).toEqual([
        ['settled', 'debit_mismatch'],
        [-1],
      ]);
    });

    test('is a return if a person has booked that debit', async () => {
      const { bank, id, payment } = await started(100);
      await bank.book(...told(id).slice(0, 2));
      ok(await bank.act('B', 'book', { account: bank.account }));
      await bank.book(told(id)[2]);
      expect([await state(payment), await bank.causes(), await bank.available()]).toEqual([
        ['returned', 'debited_twice'],
        {},
        900,
      ]);
    });
  });

  describe('a rule', () => {
    test('leaves what may be a payment or a batch within 10 days, and books the same amount beyond', async () => {
      const { bank, rule } = await started(100, 50);
      await rule('debit', 'Fee');
      const fees = () => bank.next(...[-100, -150, -51].map((amount) => ({ amount, text: 'Fee' })));
      await tell(it.api, inDays(9, fees()));
      expect(await bank.open()).toEqual([-150, -100]);
      await tell(it.api, inDays(12, fees()));
      expect([await bank.open(), await bank.available()]).toEqual([[-150, -100], 498]);
    });

    test("has its booking reversed when the line proves to be a payment's, and the history keeps both", async () => {
      const { bank, id, payment, rule } = await started(100);
      const { ruleId } = await rule('debit', 'Acme');
      const line = { amount: -100, party: 'Acme' };
      await tell(it.api, statement(bank, 2, 1000, [line], { root: REPORT }));
      const [{ lineId, ...booked }] = await bank.lines(`&from=${march(2)}`);
      expect([booked, await bank.available()]).toMatchObject([{ ruleId, ruleText: 'Acme' }, 800]);
      await bank.book({ ...line, id });
      expect([await state(payment), await bank.causes(), await bank.available()]).toEqual([
        ['settled', null],
        {},
        900,
      ]);
      expect(await listAll(it.api, `/api/history?subject=${lineId}`)).toMatchObject([
        { action: 'line.unbooked', detail: { ruleId, provedToBe: 'payment' } },
        { action: 'line.booked' },
      ]);
    });

    test('flags a later return of what it booked, until that line is reopened', async () => {
      const { bank, id, payment, paymentIds, rule } = await started(100);
      await rule('credit', 'Acme');
      await tell(
        it.api,
        inDays(0, bank.next({ amount: -100, id }, { amount: 40, party: 'Acme', ref: 'A' })),
      );
      await tell(it.api, paymentReturn(payment, '40', 'R'));
      expect([await state(payment), await bank.available()]).toEqual([
        ['returned', 'return_mismatch'],
        980,
      ]);
      ok(await bank.act('A', 'reopen'));
      ok(await bank.act('A', 'match', { paymentIds }));
      expect([await state(payment), await bank.causes(), await bank.available()]).toEqual([
        ['returned', null],
        {},
        940,
      ]);
    });

    test('waits for a statement that adds up, and books no line that came before it was made', async () => {
      const { bank, rule } = await started(1);
      const [old, fee] = [-2, -3].map((amount) => ({ amount, text: 'Fee' }));
      await tell(it.api, statement(bank, 2, 1000, [old], { root: REPORT }));
      await rule('debit', 'Fee');
      await tell(it.api, statement(bank, 2, 1000, [old, fee], { closing: 1 }));
      expect(await bank.open()).toEqual([-3, -2]);
      await tell(it.api, statement(bank, 2, 1000, [old, fee]));
      expect(await bank.open()).toEqual([-2]);
    });
  });

  describe('reopening a line that was matched', () => {
    test('puts the payment and its plan back, with the earlier flag, and it can be matched again', async () => {
      const { bank, payment, paymentIds, say } = await started(100);
      await say('BLCK');
      await bank.book({ amount: -100, ref: 'A' });
      for (let round = 0; round < 2; round++) {
        ok(await bank.act('A', 'match', { paymentIds }));
        expect(await state(payment)).toEqual(['settled', null]);
        ok(await bank.act('A', 'reopen'));
        expect([await state(payment), (await statusOf(it.api, payment.planId)).status]).toEqual([
          ['submitted', 'blocked_by_bank'],
          'pending',
        ]);
      }
      expect([await bank.causes(), await bank.outstanding()]).toEqual([{ openLines: -100 }, []]);
      await say('RJCT', 'AC04');
      expect(await bank.available()).toBe(1000);
    });

    test.each([
      ['the bank has confirmed it', ({ say }) => say('ACSC'), 'settled'],
      ['a person has resolved it', ({ payment }) => resolve(it.api, payment, 'settled'), 'settled'],
      [
        'a person has left it unchanged',
        ({ payment }) => resolve(it.api, payment, 'unchanged'),
        'settled',
      ],
      ['the bank has rejected it', ({ say }) => say('RJCT', 'AC04'), 'rejected'],
    ])('after %s', async (_name, meanwhile, status) => {
      const run = await started(100);
      await run.bank.book({ amount: -100, ref: 'A' });
      ok(await run.bank.act('A', 'match', { paymentIds: run.paymentIds }));
      await meanwhile(run);
      ok(await run.bank.act('A', 'reopen'));
      expect([await state(run.payment), await run.bank.open()]).toEqual([[status, null], [-100]]);
    });

    test('gives the payment to its own line, which came meanwhile and seemed a second debit', async () => {
      const { bank, id, payment, paymentIds } = await started(100);
      await bank.book({ amount: -100, ref: 'A' });
      ok(await bank.act('A', 'match', { paymentIds }));
      await bank.book({ amount: -100, ref: 'B', id });
      expect(await state(payment)).toEqual(['settled', 'debited_twice']);
      ok(await bank.act('A', 'reopen'));
      expect([await state(payment), (await bank.line('B')).paymentIds]).toEqual([
        ['settled', null],
        paymentIds,
      ]);
    });

    test('takes one of two part returns back, though it has been spent, and matches it again', async () => {
      const { bank, id, payment, paymentIds } = await started(100);
      await bank.book(
        { amount: -100, id },
        { amount: 30, ref: 'A' },
        { amount: 20, ref: 'B', id, isReturn: true },
      );
      const returned = async () => (await paymentNow(it.api, payment)).returnedAmount;
      ok(await bank.act('A', 'match', { paymentIds }));
      ok(await execute(it.api, [transfer('921')], { account: bank.account }));
      for (const ref of ['A', 'B']) ok(await bank.act(ref, 'reopen'));
      expect([await returned(), await bank.open(), await bank.available()]).toEqual([
        '20.00',
        [20, 30],
        -1,
      ]);
      for (const ref of ['B', 'A']) ok(await bank.act(ref, 'match', { paymentIds }));
      expect([await returned(), await bank.open(), await bank.available()]).toEqual([
        '50.00',
        [],
        29,
      ]);
    });
  });

  test('an unmatched item that was applied to the wrong payment is taken back', async () => {
    const { bank, payment } = await started(100);
    await tell(it.api, statusReport([[{ endToEndId: 'WRONG' }, 'RJCT', 'AC04']]));
    const [item] = await listAll(it.api, '/api/bank/unmatched');
    ok(await it.api.post(`/api/bank/unmatched/${item.id}/match`, { paymentId: payment.paymentId }));
    expect(await bank.available()).toBe(1000);
    for (let again = 0; again < 2; again++)
      expect(ok(await it.api.post(`/api/bank/unmatched/${item.id}/unmatch`))).toEqual(item);
    expect([await paymentNow(it.api, payment), await bank.available()]).toMatchObject([
      { status: 'submitted', reason: null },
      900,
    ]);
    expect(await listAll(it.api, '/api/bank/unmatched')).toContainEqual(item);
  });

  test('"unchanged" clears any flag, moves no money and stops no file', async () => {
    const { bank, id, payment } = await started(100);
    const [queued] = ok(await execute(it.api, [pay('5')], { account: bank.account })).payments;
    await bank.book(
      { amount: 40, id, isReturn: true },
      { amount: 1, id },
      { amount: -5, id: queued.endToEndId },
    );
    refused(await resolve(it.api, payment, 'settled'), 409, 'payment_returned');
    for (const flagged of [payment, queued]) ok(await resolve(it.api, flagged, 'unchanged'));
    expect([await states([payment, queued]), await bank.available()]).toEqual([
      [
        ['returned', null],
        ['queued', null],
      ],
      935,
    ]);
    ok(await it.api.post(`/api/bank/files/${queued.fileId}/release`));
  });
}
