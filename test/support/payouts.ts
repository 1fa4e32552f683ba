import { XML, balances, execute, ok, openAccount, pay, statusOf } from './requests.ts';

export const OWN_ACCOUNT = {
  name: 'Example Treasury BV',
  IBAN: 'NL91ABNA0417164300',
  BIC: 'ABNANL2A',
};

export async function openBankAccounts(api, ...assets) {
  for (const asset of assets) ok(await api.put(`/api/bank/accounts/${asset}`, OWN_ACCOUNT));
}

export const tell = async (api, xml) => ok(await api.post('/api/bank/messages', xml, XML));
export const paymentNow = async (api, { paymentId }) =>
  ok(await api.get(`/api/payments/${paymentId}`));
export const resolve = (api, { paymentId }, status) =>
  api.post(`/api/payments/${paymentId}/resolve`, { status, note: 'Asked the bank' });

/** Executes payments from a new account that holds EUR and USD 1000. A bare amount is in EUR. */
export async function payOut(api, ...payouts) {
  const account = await openAccount(api, { EUR: '1000', USD: '1000' });
  const steps = payouts.map((payout) => (typeof payout === 'string' ? pay(payout) : payout));
  const { planId, payments } = ok(await execute(api, steps, { account }));
  const [payment] = payments;
  const run = {
    account,
    planId,
    payments,
    payment,
    messageId: payment.fileId.replaceAll('-', '').toUpperCase(),
    /** EUR as [available, inFlight]. */
    funds: async () => Object.values((await balances(api, account)).EUR).slice(0, 2),
    status: async () => (await statusOf(api, planId)).status,
    statuses: async () => (await statusOf(api, planId)).payments.map(({ status }) => status),
    abort: () => api.post(`/api/plans/${planId}/abort`),
    async release() {
      return { ...run, xml: ok(await api.post(`/api/bank/files/${payment.fileId}/release`)).xml };
    },
  };
  return run;
}
