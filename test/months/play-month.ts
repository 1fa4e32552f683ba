import assert from 'node:assert/strict';
import { paymentReturn, statusReport } from '../support/bank-messages.ts';
import { randomStream } from '../support/random.ts';
import { statement } from '../support/statements.ts';
import { err, finish } from './accountant.ts';
import { messagesOf } from './tellings.ts';
import { RULES, inventMonth, keepBooks } from './true-books.ts';

/** In the ledger, and at no bank, so that the payments can be made. */
export const CUSHION = 100_000;

const STATUS = {
  paid: 'settled',
  twice: 'settled',
  reversed: 'settled',
  rejected: 'rejected',
  returned: 'returned',
};

/** Tells the product a month in a random order, with an accountant at work, and asserts that it ends exact. */
export async function playMonth(seed, product) {
  const random = randomStream(seed, 'month');
  const { chance, shuffled } = random;
  const month = inventMonth(random);
  const sent = [];
  for (const file of month.files)
    sent.push(
      await product.send(
        file.payments.map(({ amount }) => amount),
        file.isConverted,
      ),
    );
  const payments = month.files.flatMap((file, at) =>
    file.payments.map((truth, index) => ({ ...truth, ...sent[at].payments[index] })),
  );
  for (const [direction, text] of RULES) await product.addRule(direction, text);

  const books = keepBooks(month, sent, random);
  const messages = messagesOf(books, product.bank, random).flatMap((make) =>
    chance(0.15) ? [make, make] : [make],
  );
  const steps = shuffled([
    ...messages.map((make) => () => product.receive(make())),
    ...books.deposits.map(
      ({ amount, reference }) =>
        () =>
          product.deposit(amount, reference),
    ),
  ]);
  const [errs, mistakes, reopened] = [chance(0.6), [], new Set()];
  const undo = async (line) => {
    await product.reopen(line);
    reopened.add(line.lineId);
  };
  for (const step of steps) {
    await step();
    if (errs && chance(0.2))
      mistakes.push(...[(await err(product, payments, random)) ?? []].flat());
    if (mistakes.length > 0 && chance(0.2)) await undo(mistakes.shift());
  }
  for (const line of mistakes) await undo(line);

  const lines = (await product.lines()).filter(({ kind }) => kind === 'entry');
  const named = (some) => some.map(({ on, amount }) => `${on} ${amount}`).sort();
  assert.deepEqual(named(lines), named(books.lines), 'each line is there once');
  if (reopened.size === 0) assertOnlyTheUnknownIsOpen(lines, books);

  await finish(product, books);
  for (const { paymentId, fate, amount, returns } of payments) {
    const found = await product.payment(paymentId);
    // A reversal that comes before its second debit is known is a return, and that debit is booked by hand.
    const isTakenAsReturn = fate === 'reversed' && found.status === 'returned';
    assert.deepEqual(
      found,
      {
        status: isTakenAsReturn ? 'returned' : STATUS[fate],
        returned: isTakenAsReturn ? amount : returns.reduce((sum, part) => sum + part, 0),
        flag: fate === 'twice' || isTakenAsReturn ? 'debited_twice' : null,
      },
      `the ${fate} payment of ${amount}`,
    );
  }
  assert.deepEqual(await product.totals(), {
    bank: books.closing,
    ledger: books.closing + CUSHION,
    outstanding: [CUSHION],
    awaitsPages: false,
  });
  if (product.close) await closeMonth(product, books, payments, random);
}

/** The bank then tells it all again in other ways, contradicts itself and finds a late line, and the accountant errs again. */
async function closeMonth(product, books, payments, random) {
  const { rows, change } = await product.journal();
  assert.equal(change, books.closing - books.opening, "the journal adds up to the bank's change");
  const last = books.days.at(-1);
  await product.close(last.on);

  const late = {
    on: last.on,
    amount: -100,
    party: 'Supplier GmbH',
    id: random.pick(payments).endToEndId,
  };
  const messages = [
    ...messagesOf(books, product.bank, random),
    ...payments.map(
      (payment) => () =>
        random.chance(0.5)
          ? statusReport([[payment, random.pick(['RJCT', 'ACSC']), 'AC04']])
          : paymentReturn(payment, 10, `${payment.endToEndId}-L`),
    ),
    () => statement(product.bank, last.on, books.closing, [late]),
    () => statement(product.bank, 1, books.opening - 9, [{ amount: 9 }]),
  ];
  for (const make of random.shuffled(messages)) {
    await product.receive(make());
    if (random.chance(0.2)) await err(product, payments, random);
  }
  const closed = (await product.journal()).rows.filter(
    ({ date }) => date <= product.bank.dateOf(last.on),
  );
  assert.deepEqual(closed, rows, 'a closed journal never changes');
}

/** What the bank has named, a deposit has, or a rule fits and no payment could be, needs no person. */
function assertOnlyTheUnknownIsOpen(lines, books) {
  const needsNobody = ({ ids, advised, debits, returns, reference, text, party, amount }) =>
    debits || returns
      ? (ids ?? advised) && !debits?.[0].fee
      : reference || text === 'Account fee' || (party === 'Customer Ltd' && amount === 500);
  for (const { on, amount } of books.lines) {
    const isLike = (line) => line.on === on && line.amount === amount;
    const [open, unknown] = [
      lines.filter((line) => isLike(line) && line.open !== 0),
      books.lines.filter((line) => isLike(line) && !needsNobody(line)),
    ];
    assert.ok(
      open.length <= unknown.length,
      `a line of ${amount} on day ${on} should have explained itself`,
    );
  }
}
