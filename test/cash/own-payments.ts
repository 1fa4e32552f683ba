import { expect, test } from 'vitest';
import { stateOf } from '../reconciliation/reconciled-company.ts';
import { payTo } from '../support/bank-accounts.ts';
import { statusReport } from '../support/bank-messages.ts';
import { tell } from '../support/payouts.ts';
import { createPlan, deposit, ok, openAccount, refused, transfer } from '../support/requests.ts';
import { banked, warningsOf } from './support.ts';

export function ownPayments(it) {
  async function funding() {
    const [payer, payee] = [await banked(it.api, 1000), await banked(it.api)];
    return { payer, payee, ...(await payer.send([payTo('300', { IBAN: payee.IBAN })])) };
  }

  test.each([
    ['credit', true],
    ['debit', false],
  ])(
    'both sides book themselves, the %s first, and only the debit settles',
    async (_side, isCreditFirst) => {
      const { payer, payee, payment, id } = await funding();
      const credit = () => payee.post(0, [{ amount: 300, id }]);
      if (isCreditFirst) {
        await credit();
        expect(await stateOf(it.api, payment)).toEqual(['submitted', null]);
      }
      await payer.post(0, [{ amount: -300, id }]);
      if (!isCreditFirst) await credit();
      expect(await stateOf(it.api, payment)).toEqual(['settled', null]);
      expect([await payer.available(), await payee.available(), await payee.open()]).toEqual([
        700,
        300,
        [],
      ]);
      expect(await payee.journal()).toMatchObject([
        { kind: 'deposit', paymentId: payment.paymentId },
      ]);
    },
  );

  test('a second credit, and one of another amount, stay open, whatever a rule says', async () => {
    const { payee, id } = await funding();
    const { bankAccountId, account } = payee;
    ok(
      await it.api.post('/api/bank/rules', {
        bankAccountId,
        account,
        direction: 'credit',
        text: 'Group',
      }),
      201,
    );
    await payee.post(0, [
      { amount: 299, id },
      { amount: 300, id, text: 'Group', ref: 'A' },
      { amount: 300, id, text: 'Group', ref: 'B' },
    ]);
    expect([await payee.available(), await payee.open()]).toEqual([300, [299, 300]]);
  });

  test.each([
    [
      'the payment was rejected',
      ({ payment }) => tell(it.api, statusReport([[payment, 'RJCT', 'AC04']])),
    ],
    [
      'a booking of that amount is outstanding',
      ({ payee }) => deposit(it.api, payee.account, 'EUR', '300'),
    ],
    [
      'two accounts are kept there',
      async ({ payee }) =>
        ok(
          await it.api.patch(payee.path, { accounts: [payee.account, await openAccount(it.api)] }),
        ),
    ],
  ])('the credit stays open if %s', async (_case, prepare) => {
    const made = await funding();
    await prepare(made);
    await made.payee.post(0, [{ amount: 300, id: made.id }]);
    expect(await made.payee.open()).toEqual([300]);
  });

  test('a credit that is short of a fee is no longer waited for, and the whole one may still follow', async () => {
    const { payee, id } = await funding();
    await payee.post(0, [{ amount: 285, id }]);
    expect([await payee.balances(0, 1), await payee.open()]).toEqual([[285, 285], [285]]);
    await payee.post(1, [{ amount: 300, id }]);
    expect(await payee.available()).toBe(300);
  });

  test('nobody pays the bank account that pays, and a transfer between banks says that it moves nothing', async () => {
    const { api } = it;
    const [one, other] = [await banked(api, 100), await banked(api)];
    const planId = await createPlan(api, [payTo('1', { IBAN: one.IBAN })], {
      account: one.account,
    });
    for (const action of ['simulate', 'execute'])
      refused(await api.post(`/api/plans/${planId}/${action}`), 422, 'same_account');

    const moved = [transfer('1', 'EUR', other.account)];
    expect(await warningsOf(api, moved, { account: one.account })).toMatchObject([
      { code: 'book_only', step: 0 },
    ]);
    ok(await api.patch(other.path, { accounts: [] }));
    ok(await api.patch(one.path, { accounts: [one.account, other.account] }));
    expect(await warningsOf(api, moved, { account: one.account })).toEqual([]);
  });
}
