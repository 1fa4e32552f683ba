import { expect, test } from 'vitest';
import { deposit, faults, listAll, ok, pay, refused } from '../support/requests.ts';
import { banked, day } from './support.ts';

export function expected(it) {
  const statusOfItem = async ({ expectedId }) =>
    ok(await it.api.get(`/api/expected/${expectedId}`)).status;
  const rule = ({ bankAccountId, account }, text) =>
    it.api.post('/api/bank/rules', {
      bankAccountId,
      account,
      direction: 'credit',
      text,
      code: 'RULE',
    });

  test.each([
    ['item', true],
    ['line', false],
  ])(
    'a line books itself by its item and before a rule, the %s first',
    async (_first, isItemFirst) => {
      const bank = await banked(it.api);
      ok(await rule(bank, 'paid'), 201);
      const post = () => bank.post(-1, [{ amount: 119, text: 'Paid: inv-7, thanks', ref: 'A' }]);
      if (!isItemFirst) await post();
      const item = ok(await bank.expect('119', 9, 'INV-7', { code: '1200' }), 201);
      if (isItemFirst) await post();
      expect([await statusOfItem(item), await bank.available()]).toEqual(['received', 119]);
      expect(await bank.journal()).toMatchObject([{ code: '1200', reference: 'INV-7' }]);

      refused(await it.api.delete(`/api/expected/${item.expectedId}`), 409, 'expected_received');
      ok(await bank.act('A', 'reopen'));
      expect([await statusOfItem(item), await bank.available(), await bank.open()]).toEqual([
        'open',
        0,
        [119],
      ]);
      ok(await it.api.delete(`/api/expected/${item.expectedId}`));
    },
  );

  test('another amount, a longer word and an eleventh day do not fit, and are booked by hand', async () => {
    const bank = await banked(it.api);
    const item = ok(await bank.expect('100', -1, 'INV-7', { code: '1200' }), 201);
    await bank.post(-1, [
      { amount: 100, text: 'INV-7', on: -12 },
      { amount: 98, text: 'INV-7', ref: 'A' },
      { amount: -100, text: 'INV-7' },
      ...['INV-71', 'XINV-7', 'INV-7-B'].map((text) => ({ amount: 100, text, ref: text })),
    ]);
    expect(await bank.open()).toHaveLength(6);
    ok(await bank.act('A', 'book', { expectedId: item.expectedId }));
    expect([await statusOfItem(item), await bank.available()]).toEqual(['received', 98]);
    refused(
      await bank.act('INV-71', 'book', { expectedId: item.expectedId }),
      409,
      'expected_received',
    );
  });

  test('if several fit, none does, and no rule, until one is left', async () => {
    const bank = await banked(it.api);
    ok(await rule(bank, 'INV'), 201);
    const { expectedId } = ok(await bank.expect('50', 0, 'INV-1'), 201);
    ok(await bank.expect('50', 0, 'INV-2'), 201);
    await bank.post(0, [{ amount: 50, text: 'INV-1 INV-2' }]);
    expect(await bank.open()).toEqual([50]);
    ok(await it.api.delete(`/api/expected/${expectedId}`));
    expect(await bank.journal()).toMatchObject([{ kind: 'deposit', reference: 'INV-2' }]);
  });

  test("a line that is a payment's or a deposit's is no item's", async () => {
    const bank = await banked(it.api, 100);
    const { id } = await bank.send([pay('40')]);
    await deposit(it.api, bank.account, 'EUR', '70', 'CAPITAL');
    const items = [
      ok(await bank.expect('-40', 0, 'RENT'), 201),
      ok(await bank.expect('70', 0, 'CAPITAL'), 201),
    ];
    await bank.post(0, [
      { amount: -40, id, text: 'RENT' },
      { amount: 70, text: 'CAPITAL' },
    ]);
    expect(await Promise.all(items.map(statusOfItem))).toEqual(['open', 'open']);
    expect([await bank.available(), await bank.open()]).toEqual([130, []]);
  });

  test('a statement that races its item books once', async () => {
    for (let round = 0; round < 5; round++) {
      const bank = await banked(it.api);
      await Promise.all([bank.expect('5', 0, 'R1'), bank.post(0, [{ amount: 5, text: 'R1' }])]);
      expect([await bank.available(), await bank.open()]).toEqual([5, []]);
    }
  });

  test('many are added together or not at all, and a fault names its field', async () => {
    const { api } = it;
    const { bankAccountId, account } = await banked(api);
    const item = { bankAccountId, account, amount: '1', date: day(1), reference: 'A' };
    const add = (...changes) =>
      api.post('/api/expected/batch', { items: changes.map((change) => ({ ...item, ...change })) });
    for (const [field, value] of [
      ['amount', '0'],
      ['amount', '1.001'],
      ['date', '2027-02-30'],
      ['code', 'x'.repeat(36)],
    ])
      expect(Object.keys(faults(await add({}, { [field]: value })))).toEqual([`items[1].${field}`]);
    refused(await add({}, { account: 'treasury' }), 422, 'item_mismatch');
    expect(await listAll(api, '/api/expected')).toEqual([]);
    expect(ok(await add({}, { amount: '-2.5' }), 201).items.map(({ amount }) => amount)).toEqual([
      '1.00',
      '-2.50',
    ]);
    expect(
      ok(await add({ amount: '1.00', reference: 'a' }, { amount: '3' }, { amount: '3' }), 201),
    ).toMatchObject({ items: [{ amount: '3.00' }], repeats: 2 });
  });
}
