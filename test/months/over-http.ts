// The service, as a month needs it.
import assert from 'node:assert/strict';
import { paymentNow, tell } from '../support/payouts.ts';
import { deposit, listAll, ok, pay, setRates } from '../support/requests.ts';
import { act, cents, company } from '../support/statements.ts';
import { CUSHION } from './play-month.ts';
import { DOLLARS_A_EURO } from './true-books.ts';

const DAY_MS = 86_400_000;

export async function serviceOf(api) {
  const bank = await company(api, CUSHION);
  const { account, bankAccountId } = bank;
  // Payments are due today, and rules look at the days around that.
  const firstDay = Date.parse(new Date().toISOString().slice(0, 10)) - 4 * DAY_MS;
  const dateOf = (_march, day) => new Date(firstDay + day * DAY_MS).toISOString().slice(0, 10);
  const isDone = ({ status, text }) => {
    assert.ok([200, 409, 422].includes(status), text);
    return status === 200;
  };
  await setRates(api, { USD: String(DOLLARS_A_EURO) });
  return {
    bank: { ...bank, dateOf: (day) => dateOf('', day) },
    async send(amounts, isConverted) {
      const step = (amount) =>
        isConverted
          ? pay(String(amount * DOLLARS_A_EURO), 'USD', { fromAsset: 'EUR' })
          : pay(String(amount));
      const { batchId, payments } = await bank.send(amounts.map(step));
      return {
        batchId,
        payments: payments.map(({ paymentId, endToEndId }) => ({ paymentId, endToEndId })),
      };
    },
    addRule: async (direction, text) =>
      ok(await api.post('/api/bank/rules', { bankAccountId, direction, text, account }), 201),
    async receive(xml) {
      await tell(api, xml.replace(/2026-03-(\d\d)/g, dateOf));
      await bank.causes({ mayLackStatement: true });
    },
    deposit: (amount, reference) => deposit(api, account, 'EUR', String(amount), reference),
    lines: async () =>
      (await bank.lines()).map((line) => ({
        ...line,
        on: (Date.parse(line.bookedOn) - firstDay) / DAY_MS,
        amount: Number(line.amount),
        open: Number(line.open),
      })),
    namedBy: async ({ lineId }) => ok(await api.get(`/api/bank/lines/${lineId}`)).namedPaymentIds,
    isTied: async (paymentId) =>
      ['settled', 'returned'].includes((await paymentNow(api, { paymentId })).status) &&
      !(await bank.outstanding()).some(
        (item) => item.paymentId === paymentId && item.kind === 'settlement',
      ),
    outstanding: bank.outstanding,
    book: async (line) => isDone(await act(api, line, 'book', { account })),
    match: async (line, paymentIds) => isDone(await act(api, line, 'match', { paymentIds })),
    matchBooking: async (line, { bookingId }) =>
      ok(await act(api, line, 'match', { bookingIds: [bookingId] })),
    reopen: async (line) => ok(await act(api, line, 'reopen')),
    async payment(paymentId) {
      const { status, returnedAmount, attentionReason } = await paymentNow(api, { paymentId });
      return { status, returned: Number(returnedAmount), flag: attentionReason };
    },
    async journal() {
      const rows = await listAll(api, `${bank.path}/journal`, 7);
      return { rows, change: rows.reduce((sum, { amount }) => sum + cents(amount), 0) / 100 };
    },
    close: async (day) => ok(await api.post(`${bank.path}/close`, { through: dateOf('', day) })),
    async totals() {
      const { bankBalance, ledgerBalance, awaitsPages } = ok(
        await api.get(`${bank.path}/reconciliation`),
      );
      assert.deepEqual(await bank.causes(), { notOnStatement: -CUSHION });
      const outstanding = (await bank.outstanding()).map(({ amount }) => Number(amount));
      return { bank: Number(bankBalance), ledger: Number(ledgerBalance), outstanding, awaitsPages };
    },
  };
}
