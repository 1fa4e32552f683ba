import { expect, test } from 'vitest';
import { payTo } from '../support/bank-accounts.ts';
import { statusReport } from '../support/bank-messages.ts';
import { tell } from '../support/payouts.ts';
import { randomStream } from '../support/random.ts';
import { faults, ok, pay, setRates } from '../support/requests.ts';
import { newIban } from '../support/statements.ts';
import { banked, day, warningsOf } from './support.ts';

export function forecast(it) {
  test('the past is the latest closing less later lines, and unknown before the first statement', async () => {
    const bank = await banked(it.api);
    await bank.post(-3, [{ amount: 30 }, { amount: -10 }], 100);
    await bank.post(-1, [{ amount: -5 }]);
    expect(await bank.balances(-5, 1)).toEqual([null, null, 120, 120, 115, 115, 115]);
    const {
      days,
      bankAccounts: [own],
    } = ok(await it.api.get(`/api/cash?currency=EUR&from=${day(-4)}&to=${day(-2)}`));
    expect(days).toEqual([
      { date: day(-4), balance: null },
      { date: day(-3), balance: '120.00' },
    ]);
    expect(own).toMatchObject({
      asOf: day(-1),
      bankBalance: '115.00',
      days: [{}, { in: '30.00', out: '10.00' }],
    });
  });

  test('what is overdue counts today, but for a receipt', async () => {
    const bank = await banked(it.api, 1000);
    await bank.post(-3, [], 1000);
    await bank.send([pay('100')], { executionDate: day(2) });
    for (const [amount, offset] of [
      ['-20', -2],
      ['500', -2],
      ['7', 1],
    ])
      ok(await bank.expect(amount, offset, `R${amount}`), 201);
    expect(await bank.balances(-1, 2)).toEqual([1000, 980, 987, 887]);
    await bank.post(0, []);
    expect(await bank.balances(0, 1)).toEqual([1000, 987]);
    const { flows } = ok(await it.api.get(`/api/cash/flows?date=${day(1)}`));
    expect(flows.map(({ kind, amount }) => `${kind} ${amount}`)).toEqual([
      'expected -20.00',
      'expected 7.00',
    ]);
  });

  test('an open debit covers one submitted payment or batch of its amount', async () => {
    const bank = await banked(it.api, 1000);
    for (const amounts of [['100'], ['100'], ['30', '12']])
      await bank.send(amounts.map((amount) => pay(amount)));
    await bank.post(0, [{ amount: -100, on: -1 }, { amount: -100 }, { amount: -42 }], 1000);
    expect(await bank.balances(0, 1)).toEqual([758, 658]);
  });

  test('the total is at mid rates however old, and leaves out what it cannot know', async () => {
    const { api } = it;
    const [euros, silent] = [await banked(api), await banked(api)];
    await euros.post(-1, [], -100.01);
    const total = async (currency) => {
      const { days, unconverted } = ok(
        await api.get(`/api/cash?currency=${currency}&from=${day(0)}&to=${day(1)}`),
      );
      return [days[0].balance, unconverted];
    };
    expect(await total('EUR')).toEqual(['-100.01', [silent.bankAccountId]]);
    expect((await total('JPY'))[1]).toHaveLength(2);
    await setRates(api, { JPY: '170' }, { asOf: '2020-01-01T00:00:00Z', spreadBps: 100 });
    expect(await total('JPY')).toEqual(['-17002', [silent.bankAccountId]]);
    expect(
      faults(await api.get(`/api/cash?currency=EUR&from=${day(0)}&to=${day(401)}`)),
    ).toHaveProperty('to');
  });

  test('a plan is warned of the first day on which the bank would be short', async () => {
    const { api } = it;
    const bank = await banked(api, 1000);
    const { account, bankAccountId } = bank;
    const warned = (amount) => warningsOf(api, [pay(amount)], { account });
    expect(await warned('900')).toEqual([]);
    await bank.post(-1, [], 500);
    ok(await bank.expect('-300', 5, 'TAX'), 201);
    ok(await api.patch(bank.path, { overdraft: '100' }));
    expect(await warned('300')).toEqual([]);
    expect(await warned('300.01')).toMatchObject([
      { code: 'bank_short', bankAccountId, date: day(5) },
    ]);
    expect(await warned('601')).toMatchObject([{ date: day(0) }]);
  });

  test.each([1, 2, 3, 4, 5, 6])(
    'comes true day by day when the bank does just what was expected, seed %i',
    async (seed) => {
      const { api } = it;
      const { pick, below, chance } = randomStream(seed, 'forecast');
      const banks = [await banked(api, 10_000), await banked(api, 10_000)];
      for (const bank of banks) await bank.post(-1, [], 10_000);
      const due = [];
      for (let count = 0; count < 12; count++) {
        const [bank, other] = chance(0.5) ? banks : banks.toReversed();
        const [on, amount, kind] = [
          below(5),
          pick([50, 50, 120]),
          pick(['paid', 'confirmed', 'nameless', 'own', 'item', 'item']),
        ];
        if (kind === 'item') {
          const signed = pick([amount, -amount]);
          ok(await bank.expect(String(signed), on, `REF${count}`), 201);
          due.push({ bank, on, amount: signed, text: `REF${count}` });
          continue;
        }
        // A debit with no id is known by its amount alone.
        const own = kind === 'nameless' ? amount + count + 1 : amount;
        const { id, payment } = await bank.send(
          [payTo(String(own), { IBAN: kind === 'own' ? other.IBAN : newIban() })],
          { executionDate: day(on) },
        );
        if (kind === 'confirmed') await tell(api, statusReport([[payment, 'ACSC']]));
        due.push({ bank, on, amount: -own, id: kind === 'nameless' ? undefined : id });
        if (kind === 'own') due.push({ bank: other, on, amount, id });
      }
      const read = () => Promise.all(banks.map((bank) => bank.balances(0, 5)));
      const foreseen = await read();
      for (let on = 0; on < 5; on++) {
        for (const [index, bank] of banks.entries()) {
          const { statements } = await bank.post(
            on,
            due.filter((entry) => entry.bank === bank && entry.on === on),
          );
          expect(Number(statements[0].closing)).toBe(foreseen[index][on]);
          expect(await read()).toEqual(foreseen);
        }
      }
    },
  );
}
