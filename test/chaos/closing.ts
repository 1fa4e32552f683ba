import { addDays } from '../../dist/src/platform/days.js';
import { listAll, ok } from '../support/requests.ts';
import { act, cents } from '../support/statements.ts';

const endOf = (month) =>
  new Date(Date.UTC(Number(month.slice(0, 4)), Number(month.slice(5)), 0))
    .toISOString()
    .slice(0, 10);

/** As an accountant would: books the fees and double debits, and then closes each month and takes its journal. */
export async function closeMonths(api, companies) {
  let [unclosed, differing] = [0, 0];
  for (const {
    bank,
    bankAccountId,
    accounts: [account],
  } of companies) {
    for (const line of await listAll(
      api,
      `/api/bank/lines?bankAccountId=${bankAccountId}&open=true`,
    ))
      ok(await act(api, line, 'book', { account, code: '6850' }));
    const path = `/api/bank-accounts/${bankAccountId}`;
    for (const [month, booked] of bank.centsByMonth) {
      const [through] = [endOf(month), bank.lastDate].sort();
      const { status, text } = await api.post(`${path}/close`, { through });
      if (status !== 200) console.error(`${month} did not close: ${text}`);
      unclosed += Number(status !== 200);
      const rows = await listAll(api, `${path}/journal?from=${month}-01&to=${addDays(through, 1)}`);
      differing += Number(rows.reduce((sum, { amount }) => sum + cents(amount), 0) !== booked);
    }
  }
  return {
    'months that did not close': unclosed,
    "journals that differ from the bank's books": differing,
  };
}
