import { expect, test } from 'vitest';
import { releaseFileOf } from '../support/bank-accounts.ts';
import { paymentReturn } from '../support/bank-messages.ts';
import { expectCleanAudit } from '../support/fixture.ts';
import { paymentNow, tell } from '../support/payouts.ts';
import {
  balances,
  execute,
  faults,
  ok,
  pay,
  plan,
  refused,
  setRates,
  swap,
} from '../support/requests.ts';
import { company, statement } from '../support/statements.ts';
import { mt940 } from '../support/text-statements.ts';

const dollars = (amount, more = {}) => pay(amount, 'USD', { fromAsset: 'EUR', ...more });

export function conversions(it) {
  async function withRates() {
    const api = await it.tenant();
    await setRates(api, { USD: '1.25' });
    return { api, bank: await company(api, 10_000) };
  }

  test('the ledger reserves what the dollars should cost, and the file orders the dollars', async () => {
    const { api, bank } = await withRates();
    const more = { account: bank.account };
    refused(
      await execute(api, [dollars('1250', { maxSpend: '999.99' })], more),
      422,
      'slippage_exceeded',
    );
    expect(
      faults(await api.post('/api/plans', plan([dollars('1')], { batchBooking: true }))),
    ).toHaveProperty('batchBooking');
    const [kept, cancelled] = ok(
      await execute(api, [dollars('1250', { maxSpend: '1000' }), dollars('125')], more),
    ).payments;
    expect(kept).toMatchObject({
      asset: 'USD',
      amount: '1250.00',
      debit: { asset: 'EUR', amount: '1000.00' },
    });
    ok(await api.post(`/api/payments/${cancelled.paymentId}/cancel`));
    expect(await balances(api, bank.account)).toMatchObject({
      EUR: { available: '9000.00', inFlight: '1000.00' },
    });
    expect(await releaseFileOf(api, kept)).toMatch(
      /<Ccy>EUR<\/Ccy>.*<InstdAmt Ccy="USD">1250.00</s,
    );
  });

  test.each([
    [-1004, 'settled', [-4]],
    [-990, 'settled', [10]],
    [-1051, 'submitted', [-1051]],
  ])(
    'a debit of %i leaves it %s, with %j open, and no rule takes it',
    async (amount, status, open) => {
      const { api, bank } = await withRates();
      const { bankAccountId, account } = bank;
      ok(
        await api.post('/api/bank/rules', {
          bankAccountId,
          account,
          direction: 'debit',
          text: 'Abroad',
        }),
        201,
      );
      const { payment, id } = await bank.send([dollars('1250')]);
      await tell(api, statement(bank, 2, 0, [{ amount, id, ref: 'B1', text: 'Abroad' }]));
      expect([(await paymentNow(api, payment)).status, await bank.open()]).toEqual([status, open]);
      await bank.causes();
    },
  );

  test('a return credits what the bank booked, and one told in dollars waits for that', async () => {
    const { api, bank } = await withRates();
    const { payment, id } = await bank.send([dollars('1250')]);
    await tell(api, statement(bank, 2, 0, [{ amount: -1000, id, ref: 'B1' }]));
    await tell(api, paymentReturn(payment, '1250', 'R1', 'USD'));
    expect([(await paymentNow(api, payment)).attentionReason, await bank.available()]).toEqual([
      'return_mismatch',
      9000,
    ]);
    await tell(api, mt940(bank, 3, -1000, [{ amount: 1012, id, ref: 'B2', isReturn: true }]));
    expect(await paymentNow(api, payment)).toMatchObject({
      status: 'returned',
      returnedAmount: '1012.00',
      attentionReason: null,
    });
    expect([await bank.available(), await bank.open()]).toEqual([10_012, []]);
  });

  test('a deal books its own amounts, near the mid rate, and once however many plans race', async () => {
    const { api, bank } = await withRates();
    const book = (buyAmount, deal) =>
      execute(api, [swap('EUR', 'USD', { amount: '1000', buyAmount, deal })], {
        account: bank.account,
      });
    for (const far of ['1187.49', '1312.51'])
      refused(await book(far, 'FX 1'), 422, 'slippage_exceeded');
    const answers = await Promise.all(['FX 1', 'fx1', 'FX 1'].map((deal) => book('1243.10', deal)));
    expect(answers.map(({ status, json }) => json.error ?? status).sort()).toEqual([
      200,
      'duplicate_reference',
      'duplicate_reference',
    ]);
    expect(await balances(api, bank.account)).toMatchObject({
      EUR: { available: '9000.00' },
      USD: { available: '1243.10' },
    });
    await expectCleanAudit(it.world);
  });
}
