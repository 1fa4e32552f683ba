import fc from 'fast-check';
import { expect, test } from 'vitest';
import { paymentNow, resolve, tell } from '../support/payouts.ts';
import { deposit, execute, ok, pay, transfer } from '../support/requests.ts';
import { act, cents, company, statement } from '../support/statements.ts';
import { LONG_ENOUGH, checkProperty } from './seeds.ts';
import { FUNDS, inventMonth, playMonth } from './true-bank.ts';

function forEachSeed(seed, play) {
  const property = fc.asyncProperty(fc.gen(), (draw) => {
    const below = (count) => draw(() => fc.noBias(fc.nat(count - 1)));
    const shuffled = (items) =>
      items
        .map((item) => [below(1e6), item])
        .sort((a, b) => a[0] - b[0])
        .map(([, item]) => item);
    return play({
      below,
      shuffled,
      pick: (items) => items[below(items.length)],
      chance: (odds) => below(1000) < odds * 1000,
    });
  });
  return checkProperty(property, { seed, runs: 5 });
}

/** A new company that has sent the month's files, and its bank's messages, shuffled and some repeated. */
async function begin(api, month, { shuffled, chance }) {
  const bank = await company(api, FUNDS);
  const sent = [];
  for (const { payments } of month.files)
    sent.push(await bank.send(payments.map(({ amount }) => pay(String(amount)))));
  const { messages, ...truth } = playMonth(month, bank, sent);
  const queue = shuffled(messages.flatMap((make) => (chance(0.2) ? [make(), make()] : [make()])));
  return { bank, queue, truth, payments: sent.flatMap(({ payments }) => payments) };
}

/** `causes` checks the sum. What is outstanding must make up the middle two. */
async function expectItAddsUp(bank) {
  const causes = await bank.causes({ mayLackStatement: true });
  if (!causes) return;
  const { notOnStatement = 0, bookOnly = 0, openLines = 0 } = causes;
  const sum = (amounts) => amounts.reduce((total, amount) => total + cents(amount), 0);
  expect(
    sum([notOnStatement, bookOnly, ...(await bank.outstanding()).map(({ amount }) => amount)]),
  ).toBe(0);
  expect(sum(await bank.open())).toBe(cents(openLines));
}

async function endOf(api, { bank, payments }) {
  const now = await Promise.all(payments.map((payment) => paymentNow(api, payment)));
  return {
    payments: now.map(({ status, attentionReason, returnedAmount }) => ({
      status,
      attentionReason,
      returnedAmount,
    })),
    // An opening line of zero is there only if a later statement came first.
    lines: (await bank.lines())
      .filter(({ amount }) => amount !== '0.00')
      .map(({ bookedOn, amount, open }) => [bookedOn, amount, open].join())
      .sort(),
    causes: await bank.causes(),
  };
}

export function histories(it) {
  test(
    "with no operator, every order ends the same, and at the bank's true balance",
    LONG_ENOUGH,
    () =>
      forEachSeed(10, async (random) => {
        const month = inventMonth(random);
        const [inTurn, atOnce] = [
          await begin(it.api, month, random),
          await begin(it.api, month, random),
        ];
        for (const xml of inTurn.queue) {
          await tell(it.api, xml);
          await expectItAddsUp(inTurn.bank);
        }
        await Promise.all(atOnce.queue.map((xml) => tell(it.api, xml)));
        const end = await endOf(it.api, inTurn);
        expect(await endOf(it.api, atOnce)).toEqual(end);
        if (!month.isWhole) return;

        const fates = month.files.flatMap(({ payments }) => payments.map(({ fate }) => fate));
        const statusOf = {
          paid: 'settled',
          twice: 'settled',
          rejected: 'rejected',
          returned: 'returned',
        };
        expect(end.payments).toMatchObject(
          fates.map((fate) => ({
            status: statusOf[fate],
            attentionReason: fate === 'twice' ? 'debited_twice' : null,
          })),
        );
        const { bank, truth } = inTurn;
        expect(end.lines).toHaveLength(truth.lineCount);
        const [{ bookingId }, ...others] = await bank.outstanding();
        expect(others).toEqual([]);
        ok(await act(it.api, await bank.line('FUNDS'), 'match', { bookingIds: [bookingId] }));
        for (const line of await bank.lines('&open=true'))
          ok(await act(it.api, line, 'book', { account: bank.account }));
        expect([await bank.causes(), await bank.available()]).toEqual([{}, truth.balance]);
      }),
  );

  test(
    'whatever an operator does in between, the causes add up and double debits are flagged',
    LONG_ENOUGH,
    () =>
      forEachSeed(20, async (random) => {
        const { pick, below } = random;
        const month = inventMonth(random);
        const { bank, queue, payments } = await begin(it.api, month, random);
        const other = await company(it.api, 500);
        await tell(it.api, statement(other, 2, 500, [{ amount: 25, ref: 'IN' }]));
        const resolved = new Set();
        let isMoved = false;

        const onLine = (action, bodyOf) => async () => {
          const at = pick([bank, bank, other]);
          const line = pick([
            undefined,
            ...(await at.lines(action === 'reopen' ? '' : '&open=true')),
          ]);
          if (line) await act(it.api, line, action, await bodyOf(at));
        };
        const someOutstanding = async (at) =>
          (await at.outstanding()).flatMap(({ bookingId }) =>
            bookingId && below(2) ? bookingId : [],
          );
        const actions = [
          onLine('book', () => ({ account: pick([bank, other]).account })),
          onLine('match', () => ({ paymentIds: [pick(payments).paymentId] })),
          onLine('match', async (at) => ({ bookingIds: await someOutstanding(at) })),
          onLine('reopen', () => undefined),
          onLine('reopen', () => undefined),
          async () => {
            const payment = pick(payments);
            resolved.add(payment);
            await resolve(it.api, payment, pick(['settled', 'rejected']));
          },
          () => execute(it.api, [transfer('25', 'EUR', other.account)], { account: bank.account }),
          () => deposit(it.api, bank.account, 'EUR', '60'),
          async () => {
            const lists = isMoved
              ? [
                  [other, [other.account]],
                  [bank, [bank.account]],
                ]
              : [
                  [bank, []],
                  [other, [other.account, bank.account]],
                ];
            for (const [{ path }, accounts] of lists) ok(await it.api.patch(path, { accounts }));
            isMoved = !isMoved;
          },
        ];
        for (const xml of queue) {
          await tell(it.api, xml);
          for (let count = below(3); count > 0; count--) await pick(actions)();
          await Promise.all([bank, other].map(expectItAddsUp));
        }
        const fates = month.files.flatMap((file) => file.payments.map(({ fate }) => fate));
        for (const [index, payment] of payments.entries()) {
          if (!month.isWhole || fates[index] !== 'twice' || resolved.has(payment)) continue;
          expect((await paymentNow(it.api, payment)).attentionReason).toBe('debited_twice');
        }
      }),
  );
}
