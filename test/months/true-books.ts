// What really happens on a bank account in a month. Amounts are whole euros, and few, so that equal ones abound.

export const DAYS = [2, 3, 4, 5];
export const DOLLARS_A_EURO = 2;
/** Each books what it fits. The last two also fit lines that are a payment's. */
export const RULES = [
  ['debit', 'Account fee'],
  ['debit', 'Sweep'],
  ['credit', 'Customer'],
  ['debit', 'Supplier'],
  ['credit', 'Supplier'],
];

const OTHERS = [
  { amount: -3, text: 'Account fee' },
  { amount: -3, text: 'Card' },
  { amount: -100, party: 'Utility AG' },
  { amount: 40, party: 'Tenant Ltd' },
  { amount: 100, party: 'Tenant Ltd' },
  { amount: 500, party: 'Customer Ltd' },
];

/** It names no ids, as the payments have none until they are sent. */
export function inventMonth(random) {
  const { pick, chance, below } = random;
  const files = Array.from({ length: 1 + below(3) }, () => {
    const style = pick(['each', 'each', 'advised', 'batch', 'nameless']);
    const isConverted = style === 'each' && chance(0.4);
    const payments = Array.from({ length: 1 + below(3) }, () => {
      const fates = ['paid', 'paid', 'rejected', 'returned'];
      const fate = pick(style === 'each' ? [...fates, 'twice', 'reversed'] : fates);
      const amount = pick([100, 100, 120, 350]);
      // The bank's rate is not ours, on the way out and on the way back.
      if (isConverted) {
        const [fate, fee] = [pick(fates), pick([-3, 0, 4])];
        return { amount, fate, fee, returns: fate === 'returned' ? [amount + pick([-4, 2])] : [] };
      }
      const returns = fate === 'returned' ? pick([[amount], [40], [10, 25], [30, 30]]) : [];
      return { amount, fate, returns, fee: style === 'each' ? pick([0, 0, 2]) : 0 };
    });
    return { style, isConverted, day: pick(DAYS), payments };
  });
  return { files, isSwept: chance(0.4), opening: pick([0, 1000]) };
}

/**
 * The bank's books, and what it says beside its statements. `sent` has each file's ids. A line's `ids`
 * are those that a statement may give, and its `advised` those that only an advice does.
 */
export function keepBooks(month, sent, random) {
  const { pick, chance, below, shuffled } = random;
  const [lines, news, deposits] = [[], [], []];
  const book = (line) => lines[lines.push({ ...line, ref: `R${lines.length}` }) - 1];

  month.files.forEach(({ style, isConverted, day, payments }, fileIndex) => {
    const { batchId, payments: ours } = sent[fileIndex];
    const later = Math.min(day + below(2), DAYS.at(-1));
    const paid = payments.map((truth, index) => ({ ...truth, ...ours[index] }));
    const standing = paid.filter(({ fate }) => fate !== 'rejected');
    if (style === 'batch' && standing.length > 0) {
      const amount = -standing.reduce((sum, payment) => sum + payment.amount, 0);
      book({ amount, on: day, ids: { batchId }, debits: standing });
    }
    for (const payment of paid) {
      const { amount, fate, fee, returns, endToEndId: id } = payment;
      if (chance(0.5)) news.push({ status: 'ACCP', payment });
      if (fate === 'rejected') news.push({ status: 'RJCT', payment });
      if (fate === 'rejected') continue;
      if (chance(0.5)) news.push({ status: 'ACSC', payment });

      const bookOwn = (line, ids, how) => {
        const named = { each: { ids }, advised: { advised: ids }, nameless: {} }[how];
        const booked = book({ party: 'Supplier GmbH', ...line, ...named });
        if (how === 'advised' || (how === 'each' && chance(0.3)))
          news.push({ advice: { ...booked, ...ids } });
      };
      if (style !== 'batch')
        bookOwn(
          { amount: -amount - fee, on: day, debits: [payment] },
          isConverted
            ? { id, instructed: amount * DOLLARS_A_EURO, instructedIn: 'USD' }
            : { id, instructed: amount },
          style,
        );
      if (fate === 'twice' || fate === 'reversed')
        bookOwn({ amount: -amount, on: later }, { id }, 'each');
      if (fate === 'reversed') bookOwn({ amount, on: later }, { id, isReversal: true }, 'each');
      const how = pick(['each', 'advised', 'nameless']);
      const isAnnounced = how === 'nameless' || chance(0.5);
      returns.forEach((returned, part) => {
        bookOwn({ amount: returned, on: later, returns: payment }, { id, isReturn: true }, how);
        if (isAnnounced) news.push({ returned, payment, returnId: `${id}-${part}` });
      });
    }
  });

  for (const on of DAYS) {
    for (let count = below(4); count > 0; count--) book({ on, ...pick(OTHERS) });
    if (!chance(0.3)) continue;
    const reference = `${sent[0].batchId}-${on}`;
    deposits.push(
      book({ on, amount: 500, party: 'Customer Ltd', ids: { id: reference }, reference }),
    );
  }

  const opening = month.isSwept ? 0 : month.opening;
  let balance = opening;
  const days = DAYS.map((on) => {
    const day = { on, opening: balance, lines: shuffled(lines.filter((line) => line.on === on)) };
    balance += totalOf(day.lines);
    if (month.isSwept && balance !== 0) {
      day.lines.push(book({ on, amount: -balance, text: 'Sweep' }));
      balance = 0;
    }
    return day;
  });
  return { opening, closing: balance, days, lines, news, deposits };
}

export const totalOf = (lines) => lines.reduce((sum, { amount }) => sum + amount, 0);
