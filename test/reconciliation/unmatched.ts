import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { statusReport } from '../support/bank-messages.ts';
import { tell } from '../support/payouts.ts';
import { faults, listAll, ok, pay, refused } from '../support/requests.ts';
import { act, advice, company, newIban, statement } from '../support/statements.ts';
import { times } from '../support/wait.ts';
import { stateOf } from './reconciled-company.ts';

export function unmatched(it) {
  /** A tenant of its own, so that its lists hold nothing else. */
  async function started() {
    const api = await it.tenant();
    const list = (query = '') => listAll(api, `/api/bank/unmatched${query}`);
    return {
      api,
      bank: await company(api, 1000),
      list,
      lists: () => Promise.all([list(), list('?dismissed=true')]),
      post: ({ id }, action, body?) => api.post(`/api/bank/unmatched/${id}/${action}`, body),
      history: async ({ id }) => (await listAll(api, `/api/history?subject=${id}`)).reverse(),
      async stray() {
        await tell(api, statusReport([[{ endToEndId: 'LOST' }, 'ACSC']]));
        return (await list())[0];
      },
    };
  }

  test.each([
    ['camt.053', ['BkToCstmrStmt', 'Stmt']],
    ['camt.052', ['BkToCstmrAcctRpt', 'Rpt']],
  ])("a %s statement's entry is a line only, and is matched as one", async (_type, root) => {
    const { api, bank, lists, post } = await started();
    const { payment } = await bank.send([pay('100')]);
    const { paymentId } = payment;
    await tell(api, statement(bank, 2, 0, [{ amount: -100, id: 'LOST', ref: 'A' }], { root }));
    const line = await bank.line('A');
    expect([await lists(), line.open]).toEqual([[[], []], '-100.00']);
    refused(await post({ id: line.lineId }, 'match', { paymentId }), 404, 'not_found');
    refused(await post({ id: line.lineId }, 'dismiss', { note: 'n' }), 404, 'not_found');
    ok(await act(api, line, 'match', { paymentIds: [paymentId] }));
    expect(await stateOf(api, payment)).toEqual(['settled', null]);
  });

  test("an entry that each of a day's advices repeats is listed once", async () => {
    const { api, bank, list } = await started();
    const entries = [
      { amount: 1, ref: 'A' },
      { amount: 2, ref: 'B' },
      { amount: 2, ref: 'B' },
      { amount: 3 },
    ];
    for (const count of [1, 4, 4]) await tell(api, advice(bank, 2, entries.slice(0, count)));
    expect((await list()).map(({ amount }) => Number(amount)).sort()).toEqual([1, 2, 2, 3, 3]);
  });

  test('an entry of no known bank account is an open line', async () => {
    const { api, list } = await started();
    await tell(api, statement({ IBAN: newIban() }, 2, 0, [{ amount: 7, id: 'LOST' }]));
    expect([await list(), await listAll(api, '/api/bank/lines?open=true')]).toMatchObject([
      [],
      [{ bankAccountId: null, endToEndId: 'LOST', open: '7.00' }],
    ]);
  });

  test('an item is put aside and brought back, and the history tells each once', async () => {
    const { api, list, lists, post, history, stray } = await started();
    const item = await stray();
    expect(item).toMatchObject({ dismissedAt: null, note: null });
    expect(Object.keys(faults(await post(item, 'dismiss', { note: ' ' })))).toEqual(['note']);

    const note = 'Paid in the portal';
    const aside = ok(await post(item, 'dismiss', { note }));
    expect(aside).toEqual({ ...item, note, dismissedAt: expect.stringMatching(/^\d{4}-.*Z$/) });
    expect(ok(await post(item, 'dismiss', { note }))).toEqual(aside);
    refused(await post(item, 'dismiss', { note: 'Another' }), 409, 'item_dismissed');
    expect([await lists(), await list('?dismissed=false')]).toEqual([[[], [aside]], []]);

    for (let again = 0; again < 2; again++) expect(ok(await post(item, 'reopen'))).toEqual(item);
    expect(await lists()).toEqual([[item], []]);
    const { actor } = ok(await api.get('/api/me'));
    expect(await history(item)).toMatchObject([
      { action: 'unmatched_item.dismissed', actor, detail: { note } },
      { action: 'unmatched_item.reopened', actor, detail: { note } },
    ]);
  });

  test('what is put aside is not matched, and what is matched is not put aside', async () => {
    const { api, bank, post, stray } = await started();
    const [{ payment }, item] = [await bank.send([pay('100')]), await stray()];
    const body = { paymentId: payment.paymentId };
    ok(await post(item, 'dismiss', { note: 'n' }));
    refused(await post(item, 'match', body), 409, 'item_dismissed');
    expect(await stateOf(api, payment)).toEqual(['submitted', null]);
    ok(await post(item, 'reopen'));
    expect(ok(await post(item, 'match', body)).payment.status).toBe('settled');
    refused(await post(item, 'dismiss', { note: 'n' }), 409, 'already_matched');
    refused(await post(item, 'reopen'), 409, 'already_matched');
    for (const id of [randomUUID(), 'nonsense'])
      refused(await post({ id }, 'reopen'), 404, 'not_found');
  });

  test('of people who race to match an item or put it aside, one succeeds', async () => {
    const { api, bank, list, post, stray } = await started();
    for (let round = 0; round < 4; round++) {
      const [{ payment }, item] = [await bank.send([pay('1')]), await stray()];
      const [matched, ...others] = await times(6, (index) =>
        index === 0
          ? post(item, 'match', { paymentId: payment.paymentId })
          : post(item, 'dismiss', { note: `Note ${index}` }),
      );
      const statuses = [matched, ...others].map(({ status }) => status);
      expect(statuses.sort()).toEqual([200, 409, 409, 409, 409, 409]);
      const isAside = (await list('?dismissed=true')).some(({ id }) => id === item.id);
      expect([isAside, (await stateOf(api, payment))[0]]).toEqual(
        matched.status === 200 ? [false, 'settled'] : [true, 'submitted'],
      );
    }
  });

  test("a batch's debit that was put aside still counts once it fits", async () => {
    const { api, bank, list, lists, post } = await started();
    const { payments, batchId } = await bank.send([pay('61'), pay('62')]);
    await tell(api, advice(bank, 2, [{ amount: -61, batchId, ref: 'A' }]));
    ok(await post((await list())[0], 'dismiss', { note: 'n' }));
    await tell(api, statusReport([[payments[1], 'RJCT', 'AC04']]));
    expect([await lists(), await stateOf(api, payments[0])]).toEqual([
      [[], []],
      ['settled', null],
    ]);
  });

  test.each([
    ['another', () => newIban(), ['submitted', 'payee_mismatch']],
    ["the payee's", ({ payment }) => payment.beneficiary.IBAN, ['settled', null]],
    ["the payer's own", ({ bank }) => bank.IBAN, ['settled', null]],
  ])('a debit to %s account is checked when it is matched by hand', async (_name, iban, state) => {
    const { api, bank, list, post } = await started();
    const { payment } = await bank.send([pay('100')]);
    await tell(api, advice(bank, 2, [{ amount: -100, id: 'LOST', iban: iban({ bank, payment }) }]));
    const [item] = await list();
    ok(await post(item, 'match', { paymentId: payment.paymentId }));
    expect(await stateOf(api, payment)).toEqual(state);
    ok(await post(item, 'unmatch'));
    expect(await stateOf(api, payment)).toEqual(['submitted', null]);
  });
}
