import { paymentNow, tell } from '../support/payouts.ts';
import { deposit } from '../support/requests.ts';
import { act, company, statement } from '../support/statements.ts';

/** A company whose 1,000 are reconciled. `next` makes the next day's statement, and `book` posts it. */
export async function reconciledCompany(api) {
  const bank = await company(api);
  let [day, balance] = [0, 0];
  bank.next = (...entries) => {
    const xml = statement(bank, ++day, balance, entries);
    balance += entries.reduce((sum, { amount }) => sum + amount, 0);
    return xml;
  };
  bank.book = (...entries) => tell(api, bank.next(...entries));
  bank.act = async (ref, action, body?) => act(api, await bank.line(ref), action, body);
  await deposit(api, bank.account, 'EUR', '1000', bank.IBAN);
  await bank.book({ amount: 1000, text: bank.IBAN });
  return bank;
}

export async function stateOf(api, payment) {
  const { status, attentionReason } = await paymentNow(api, payment);
  return [status, attentionReason];
}
