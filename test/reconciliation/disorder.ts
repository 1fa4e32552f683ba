import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  bankStatement,
  entry,
  notification,
  paymentReturn,
  returnEntry,
  statusReport,
} from '../support/bank-messages.ts';
import { client } from '../support/client.ts';
import { openBankAccounts, payOut, tell } from '../support/payouts.ts';
import { LONG_ENOUGH, checkProperty } from './seeds.ts';

/** What really happened to a payment of 100. */
const fate = fc.oneof(
  fc.constant({ status: 'accepted' }),
  fc.constant({ status: 'rejected' }),
  fc.constant({ status: 'settled' }),
  fc.record({
    status: fc.constant('returned'),
    returns: fc.array(fc.constantFrom(10, 25, 60), { minLength: 1, maxLength: 3 }),
  }),
);

/** All that a truthful bank might say about it. Each call of a maker gives new bytes. */
function messagesAbout(payment, { status, returns = [] }) {
  const say = (code, reason?) => () => statusReport([[payment, code, reason]]);
  const makers = [say('RCVD'), say('ACCP'), say('RJCT', 'DUPL')];
  if (status === 'accepted') return makers;
  if (status === 'rejected') return [...makers, say('RJCT', 'AC04')];
  const debit = entry({ ...payment, status: 'BOOK' });
  const credits = returns.map((amount, index) => returnEntry(payment, amount, `booking-${index}`));
  return [
    ...makers,
    say('ACSC'),
    ...[debit, ...credits].map((line) => () => notification(line)),
    ...returns.map((amount, index) => () => paymentReturn(payment, amount, `return-${index}`)),
    () => bankStatement([...credits, debit]),
  ];
}

function expectedFunds(fates) {
  let [available, inFlight] = [1000, 0];
  for (const { status, returns = [] } of fates) {
    if (status === 'accepted') inFlight += 100;
    if (status !== 'rejected')
      available -=
        100 -
        Math.min(
          100,
          returns.reduce((sum, amount) => sum + amount, 0),
        );
  }
  return [`${available}.00`, `${inFlight}.00`];
}

export function disorder(it) {
  test(
    'shuffled, repeated and raced messages always end in the same balances',
    LONG_ENOUGH,
    async () => {
      await openBankAccounts(it.api, 'EUR');
      const { server } = await it.instance();
      const apis = [it.api, client(server.url, it.api.apiKey)];
      const property = fc.asyncProperty(
        fc.array(fate, { minLength: 1, maxLength: 4 }),
        fc.gen(),
        async (fates, draw) => {
          const run = await (await payOut(it.api, ...fates.map(() => '100'))).release();
          const messages = run.payments
            .flatMap((payment, index) => messagesAbout(payment, fates[index]))
            .flatMap((make) => {
              const xml = make();
              return [[xml], [xml, xml], [xml, make()]][draw(fc.nat, 2)];
            });
          const queue = draw(() => fc.shuffledSubarray(messages, { minLength: messages.length }));
          for (let next = 0; next < queue.length;) {
            const atOnce = queue.slice(next, (next += 1 + draw(fc.nat, 7)));
            await Promise.all(atOnce.map((xml, index) => tell(apis[index % 2], xml)));
          }
          expect(await run.funds()).toEqual(expectedFunds(fates));
          expect(await run.statuses()).toEqual(fates.map(({ status }) => status));
        },
      );
      await checkProperty(property, { seed: 53, runs: 12 });
    },
  );
}
