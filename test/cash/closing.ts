import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { stateOf } from '../reconciliation/reconciled-company.ts';
import { statusReport } from '../support/bank-messages.ts';
import { resolve, tell } from '../support/payouts.ts';
import { faults, listAll, ok, pay, refused } from '../support/requests.ts';
import { act } from '../support/statements.ts';
import { banked, day } from './support.ts';

export function closing(it) {
  const reopen = (bank, through) =>
    it.api.post(`${bank.path}/reopen-period`, { through, note: 'A mistake' });

  /** Closed through the day before yesterday, with a payment and a fee in it. */
  async function closed() {
    const bank = await banked(it.api, 1000);
    const sent = await bank.send([pay('100')]);
    const entries = [
      { amount: -100, id: sent.id, ref: 'PAID' },
      { amount: -3, ref: 'FEE' },
    ];
    await bank.post(-2, entries);
    await bank.book('FEE', { code: '6850' });
    expect(ok(await bank.close(-2)).closedThrough).toBe(day(-2));
    const rows = await bank.journal();
    return {
      bank,
      ...sent,
      entries,
      expectUnchanged: async () => expect(await bank.journal(`to=${day(-1)}`)).toEqual(rows),
    };
  }

  test('a refusal lists what is in the way', async () => {
    const bank = await banked(it.api);
    const obstacles = async (offset) =>
      refused(await bank.close(offset), 422, 'period_not_reconciled');
    expect(await obstacles(-3)).toMatchObject({ asOf: null, openLines: [] });
    await bank.post(-5, [{ amount: 10, ref: 'A' }]);
    await bank.post(-2, [{ amount: 1, ref: 'LATER' }], 14);
    expect(await obstacles(-3)).toMatchObject({
      asOf: day(-2),
      statementGaps: '4.00',
      openLines: [(await bank.line('A')).lineId],
    });
    await bank.book('A');
    ok(await bank.close(-5));
    await bank.post(-3, [{ amount: 4, ref: 'B' }], 10);
    await bank.book('B');
    ok(await bank.close(-3));
    expect((await obstacles(-1)).detail).toMatch(
      /no statement has a closing balance.*1 of its lines is open/,
    );
  });

  test('nobody acts on a closed line until its period is reopened', async () => {
    const { bank, payment, expectUnchanged } = await closed();
    for (const [action, body] of [
      ['reopen'],
      ['code', { code: '1' }],
      ['dismiss', { note: 'n' }],
      ['book', { account: bank.account }],
    ])
      for (const ref of ['PAID', 'FEE'])
        refused(await bank.act(ref, action, body), 409, 'period_closed');
    refused(await bank.close(-3), 409, 'period_closed');
    await tell(it.api, statusReport([[payment, 'RJCT', 'AC04']]));
    refused(await resolve(it.api, payment, 'rejected'), 409, 'period_closed');
    await expectUnchanged();

    expect(faults(await reopen(bank, day(-1)))).toHaveProperty('through');
    expect(ok(await reopen(bank, day(-3))).closedThrough).toBe(day(-3));
    ok(await bank.act('FEE', 'code', { code: '1' }));
    expect(
      (await listAll(it.api, `/api/history?subject=${bank.bankAccountId}`))
        .slice(0, 2)
        .map(({ action }) => action),
    ).toEqual(['period.reopened', 'period.closed']);
  });

  test('a late line keeps its day at the bank, and belongs to the first open day for good', async () => {
    const { bank, entries, expectUnchanged } = await closed();
    await bank.post(-2, [...entries, { amount: 8, ref: 'LATE' }], 0);
    await expectUnchanged();
    expect((await bank.line('LATE')).bookedOn).toBe(day(-2));
    await bank.book('LATE');
    expect(ok(await it.api.get(`${bank.path}/closing?through=${day(-1)}`)).uncodedCount).toBe(1);
    ok(await reopen(bank, null));
    expect((await bank.journal()).at(-1)).toMatchObject({ date: day(-1), amount: '8.00' });
  });

  test("a return in an open day, and its new code, leave the payment's closed row as it was", async () => {
    const { bank, id, expectUnchanged } = await closed();
    await bank.post(0, [{ amount: 100, id, isReturn: true, ref: 'BACK' }]);
    ok(await bank.act('BACK', 'code', { code: '1590' }));
    await expectUnchanged();
    expect(await bank.available()).toBe(997);
  });

  test("the bank's word on a closed line moves no money, and flags the payment", async () => {
    const bank = await banked(it.api, 1000);
    const { payment, id } = await bank.send([pay('100')]);
    await bank.post(-2, [{ amount: -100, ref: 'NAMELESS' }]);
    await bank.book('NAMELESS');
    ok(await bank.close(-2));
    const rows = await bank.journal();
    await bank.post(-2, [{ amount: -100, ref: 'NAMELESS', id }], 0);
    expect(await stateOf(it.api, payment)).toEqual(['submitted', 'period_closed']);
    expect([await bank.journal(), await bank.available()]).toEqual([rows, 800]);
  });

  test('a statement older than the first makes no lines while any day is closed', async () => {
    const { bank, expectUnchanged } = await closed();
    expect(await bank.post(-4, [{ amount: -20, ref: 'OLD' }], 20)).toMatchObject({ setAside: 1 });
    await expectUnchanged();
    expect(await bank.lines()).toHaveLength(2);
    ok(await reopen(bank, null));
    expect(await bank.open()).toEqual([-20, 20]);
  });

  test('a close that races a statement or a reopened line never holds an open row', async () => {
    for (let round = 0; round < 8; round++) {
      const bank = await banked(it.api);
      await bank.post(-2, [{ amount: 5, ref: 'A' }]);
      const line = await bank.book('A');
      const change =
        round % 2
          ? act(it.api, line, 'reopen')
          : bank.post(-2, [{ amount: 5, ref: 'A' }, { amount: 6 }], 0);
      const [{ status }] = await Promise.all([
        setTimeout(round * 3).then(() => bank.close(-2)),
        change,
      ]);
      expect((await bank.journal(`to=${day(-1)}`)).some(({ kind }) => kind === 'open')).toBe(
        status !== 200,
      );
    }
  });

  test('days that were closed meanwhile are not reopened unseen, and a repeat is no conflict', async () => {
    const { bank } = await closed();
    const reopenSeeing = (offset) =>
      it.api.post(`${bank.path}/reopen-period`, {
        through: day(-3),
        closedThrough: day(offset),
        note: 'n',
      });
    await bank.post(-1, []);
    ok(await bank.close(-1));
    refused(await reopenSeeing(-2), 409, 'changed_meanwhile');
    for (let again = 0; again < 2; again++)
      expect(ok(await reopenSeeing(-1)).closedThrough).toBe(day(-3));
  });
}
