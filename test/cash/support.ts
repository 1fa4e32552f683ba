import { tell } from '../support/payouts.ts';
import { createPlan, listAll, ok } from '../support/requests.ts';
import { act, company, statement } from '../support/statements.ts';

/** Days are counted from today, in UTC. */
export const day = (offset) =>
  new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);

// `statement` writes days of March, of which this one stands for today.
const MIDDLE = 50;

/** A company whose statements are of days around today. `post` gives a day's entries, each of which may have its own day as `on`. */
export async function banked(api, funds?) {
  const bank = await company(api, funds);
  const { account, bankAccountId, path } = bank;
  let balance = 0;
  return Object.assign(bank, {
    async post(offset, entries, opening = balance) {
      const dated = entries.map((entry) => ({ ...entry, on: MIDDLE + (entry.on ?? offset) }));
      const xml = statement(bank, MIDDLE + offset, opening, dated);
      balance = entries.reduce((sum, { amount }) => sum + amount, opening);
      return tell(
        api,
        xml.replace(/2026-03-(\d\d)/g, (_all, on) => day(on - MIDDLE)),
      );
    },
    act: async (ref, action, body?) => act(api, await bank.line(ref), action, body),
    book: async (ref, more = {}) => ok(await bank.act(ref, 'book', { account, ...more })),
    expect: (amount, offset, reference, more = {}) =>
      api.post('/api/expected', {
        bankAccountId,
        account,
        amount,
        date: day(offset),
        reference,
        ...more,
      }),
    journal: (query = '', limit?) => listAll(api, `${path}/journal?${query}`, limit),
    close: (offset) => api.post(`${path}/close`, { through: day(offset) }),
    /** The balances of the days from the first up to the last. */
    async balances(first, last) {
      const { bankAccounts } = ok(
        await api.get(`/api/cash?currency=EUR&from=${day(first)}&to=${day(last + 1)}`),
      );
      return bankAccounts
        .find((one) => one.bankAccountId === bankAccountId)
        .days.map(({ balance }) => balance && Number(balance));
    },
  });
}

export const warningsOf = async (api, steps, more) =>
  ok(await api.post(`/api/plans/${await createPlan(api, steps, more)}/simulate`)).warnings.filter(
    ({ code }) => ['bank_short', 'book_only'].includes(code),
  );
