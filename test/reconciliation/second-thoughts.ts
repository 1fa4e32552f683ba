// Later word, from the bank or a person, changes what earlier word meant.
import { describe, expect, test } from 'vitest';
import { paymentReturn, statusReport } from '../support/bank-messages.ts';
import { paymentNow, resolve, tell } from '../support/payouts.ts';
import { listAll, ok, pay } from '../support/requests.ts';
import { REPORT, advice, company, newIban, paged, statement } from '../support/statements.ts';
import { reconciledCompany, stateOf } from './reconciled-company.ts';

const today = (xml) => xml.replace(/2026-03-\d\d/g, new Date().toISOString().slice(0, 10));

export function secondThoughts(it) {
  async function started() {
    const bank = await reconciledCompany(it.api);
    const { payment, id } = await bank.send([pay('100')]);
    const standing = async () => [
      ...(await stateOf(it.api, payment)),
      await bank.available(),
      await bank.open(),
    ];
    return { bank, payment, id, standing };
  }
  const addRule = async ({ bankAccountId, account }, direction, text) =>
    ok(await it.api.post('/api/bank/rules', { bankAccountId, account, direction, text }), 201);
  const assign = async (xml, { bankAccountId }) => {
    const [{ statementId }] = (await tell(it.api, xml)).statements;
    ok(await it.api.post(`/api/bank/statements/${statementId}/assign`, { bankAccountId }));
  };

  test.each([
    ['nothing', undefined, ['rejected', null, 1000, [-100]]],
    ['ACSC', ({ payment }) => statusReport([[payment, 'ACSC']]), ['settled', null, 900, [-100]]],
    [
      'an advice',
      ({ bank, id }) => advice(bank, 2, [{ amount: -100, id }]),
      ['settled', null, 900, [-100]],
    ],
    [
      'a return',
      ({ payment }) => paymentReturn(payment, '40', 'R'),
      ['returned', null, 940, [-100]],
    ],
  ])(
    'a refunded payment is matched, the bank adds %s, and the line is reopened',
    async (_name, wordOf, expected) => {
      const context = await started();
      const { bank, payment, standing } = context;
      await tell(it.api, statusReport([[payment, 'RJCT', 'AC04']]));
      await bank.book({ amount: -100, ref: 'D' });
      ok(await bank.act('D', 'match', { paymentIds: [payment.paymentId] }));
      if (wordOf) await tell(it.api, wordOf(context));
      ok(await bank.act('D', 'reopen'));
      expect(await standing()).toEqual(expected);
    },
  );

  test('a reversal that came while the second debit was booked cancels it once that is reopened', async () => {
    const { bank, id, standing } = await started();
    await bank.book({ amount: -100, id, ref: 'A' }, { amount: -100, id, ref: 'B' });
    ok(await bank.act('B', 'book', { account: bank.account }));
    await bank.book({ amount: 100, id, ref: 'C', isReversal: true });
    expect(await standing()).toEqual(['returned', 'debited_twice', 900, []]);
    ok(await bank.act('B', 'reopen'));
    expect(await standing()).toEqual(['settled', null, 900, [-100, 100]]);
  });

  test('a second debit is still one after the first line is reopened', async () => {
    const { bank, id, payment } = await started();
    await bank.book({ amount: -100, id, ref: 'A' }, { amount: -100, id, ref: 'B' });
    ok(await bank.act('A', 'reopen'));
    const lines = [await bank.line('A'), await bank.line('B')];
    expect(lines.map(({ secondDebitOf }) => secondDebitOf)).toEqual([[], [payment.paymentId]]);
  });

  describe('a debit to another account', () => {
    const messagesOf = ({ bank, id }, wrongIn) => {
      const debit = (kind) => ({
        amount: -100,
        id,
        ref: 'A',
        iban: kind === wrongIn ? newIban() : undefined,
      });
      return {
        advice: advice(bank, 2, [debit('advice')]),
        statement: bank.next(debit('statement')),
      };
    };

    test.each([
      ['advice', ['advice', 'statement'], 'submitted'],
      ['statement', ['statement', 'advice'], 'submitted'],
      ['advice', ['statement', 'advice'], 'settled'],
      ['statement', ['advice', 'statement'], 'settled'],
    ])('stays open though only the %s names the account: %j', async (wrongIn, order, status) => {
      const context = await started();
      const messages = messagesOf(context, wrongIn);
      const answers = [];
      for (const kind of order) answers.push(await tell(it.api, messages[kind]));
      expect(await context.standing()).toEqual([status, 'payee_mismatch', 900, [-100]]);
      expect(answers.map(({ flagged = 0 }) => flagged)).toEqual(
        order.map((kind) => Number(kind === wrongIn)),
      );
      ok(await resolve(it.api, context.payment, 'settled'));
      expect(await context.standing()).toEqual(['settled', null, 900, []]);
    });

    test('is not flagged again by a late advice, once a person has answered', async () => {
      const { bank, id, payment, standing } = await started();
      const debit = { amount: -100, id, ref: 'A', iban: newIban() };
      await bank.book(debit);
      ok(await resolve(it.api, payment, 'settled'));
      await tell(it.api, advice(bank, 2, [debit]));
      expect(await standing()).toEqual(['settled', null, 900, []]);
    });
  });

  test.each([
    ['after', ['returned', null, 950, [50]]],
    ['before', ['returned', 'return_mismatch', 1000, []]],
  ])('one credit for two returns comes %s them, and fits a rule', async (when, expected) => {
    const { bank, id, payment, standing } = await started();
    await addRule(bank, 'credit', 'Credit');
    await bank.book({ amount: -100, id });
    const credit = () => tell(it.api, today(bank.next({ amount: 50, text: 'Credit' })));
    if (when === 'before') await credit();
    for (const amount of ['30', '20']) await tell(it.api, paymentReturn(payment, amount, amount));
    if (when === 'after') await credit();
    expect(await standing()).toEqual(expected);
  });

  describe('assigning a statement', () => {
    test("counts its returns and debits together with the bank account's others", async () => {
      const { bank, id, payment, standing } = await started();
      await bank.book({ amount: -100, id }, { amount: 30, id, isReturn: true });
      const entries = [
        { amount: 20, id, isReturn: true },
        { amount: -100, id },
      ];
      await assign(statement({ accountNumber: '8800001' }, 3, 930, entries), bank);
      expect((await paymentNow(it.api, payment)).returnedAmount).toBe('50.00');
      expect(await standing()).toEqual(['returned', 'debited_twice', 950, [-100]]);
    });

    test('to another bank account takes back what its lines said of a payment', async () => {
      const [{ id, standing }, other] = [await started(), await company(it.api)];
      await assign(
        statement({ accountNumber: '8800002' }, 3, 0, [
          { amount: -100, id },
          { amount: 7, id },
        ]),
        other,
      );
      expect(await standing()).toEqual(['submitted', null, 900, []]);
    });

    test('holds for its number with leading zeros, earlier and later', async () => {
      const bank = await company(it.api);
      await tell(it.api, statement({ accountNumber: '08800003' }, 1, 0, [{ amount: 1 }]));
      await assign(statement({ accountNumber: '8800003' }, 2, 1, [{ amount: 2 }]), bank);
      await tell(it.api, statement({ accountNumber: '0008800003' }, 3, 3, [{ amount: 4 }]));
      expect(await bank.causes()).toEqual({ openLines: 7 });
    });
  });

  test('a month begins the account, though a day within it closes as the month opens', async () => {
    for (const order of [
      [0, 1],
      [1, 0],
    ]) {
      const bank = await company(it.api);
      const month = [
        { amount: 500, on: 3 },
        { amount: -500, on: 15 },
        { amount: 70, on: 20 },
      ];
      const messages = [
        statement(bank, 31, 0, month),
        statement(bank, 15, 500, [{ amount: -500 }]),
      ];
      for (const index of order) await tell(it.api, messages[index]);
      expect([await bank.open(), await bank.causes()]).toEqual([
        [-500, 70, 500],
        { openLines: 70 },
      ]);
    }
  });

  test('so it does if that is an intraday report of a part of a day', async () => {
    const bank = await company(it.api);
    await tell(it.api, statement(bank, 3, -100, [{ amount: 100 }], { root: REPORT }));
    await tell(
      it.api,
      statement(bank, 4, 0, [
        { amount: -100, on: 2 },
        { amount: 100, on: 3 },
        { amount: 7, on: 3 },
      ]),
    );
    expect([await bank.open(), await bank.causes()]).toEqual([[-100, 7, 100], { openLines: 7 }]);
  });

  test.each([
    ['Customer B', [-500, 500, 500]],
    ['Customer A GmbH', [-500, 500]],
  ])(
    "after a sweep, a third statement of the day has Customer A's amount from %s",
    async (party, lines) => {
      const bank = await company(it.api);
      const entries = [
        [0, { amount: 500, party: 'Customer A' }],
        [500, { amount: -500, text: 'Sweep' }],
        [0, { amount: 500, party }],
      ];
      for (const [index, [opening, entry]] of entries.entries())
        await tell(
          it.api,
          statement(bank, 2, opening, [entry]).replace(
            '<Acct>',
            `<Id>S${index}</Id><ElctrncSeqNb>${index}</ElctrncSeqNb>$&`,
          ),
        );
      expect(await bank.open()).toEqual(lines);
    },
  );

  test('rules run for both statements that one page completes', async () => {
    const bank = await company(it.api, 1000);
    await addRule(bank, 'debit', 'Fee');
    const first = (day) => paged(statement(bank, day, 0, [{ amount: 3 }]), 'S', 1, false);
    const last = (day) =>
      paged(statement(bank, day, 3, [{ amount: -3, text: 'Fee' }]), 'S', 2, true);
    for (const page of [last(2), first(3), last(3), first(2)]) await tell(it.api, page);
    expect(
      await listAll(it.api, `/api/bank/statements?bankAccountId=${bank.bankAccountId}`),
    ).toHaveLength(2);
    expect(await bank.open()).toEqual([3, 3]);
  });
}
