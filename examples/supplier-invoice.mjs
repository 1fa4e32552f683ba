// Pays an invoice of exactly JPY 1,500,000 from euros, spending no more than a limit.
// A second run pays nothing, because the plan's reference is taken.
// Usage: node examples/supplier-invoice.mjs [limit in EUR]
import { finalStatus, post } from './api.mjs';

const [maxSpend = '9000.00'] = process.argv.slice(2);

const plan = {
  creator: 'payables@example.com',
  reference: 'invoice-2042',
  steps: [
    { type: 'swap', from: 'EUR', to: 'JPY', buyAmount: '1500000', maxSpend },
    {
      type: 'pay',
      asset: 'JPY',
      amount: { step: 0 },
      reference: 'invoice-2042',
      remittance: 'Invoice 2042',
      beneficiary: {
        name: 'サンプル株式会社',
        accountNumber: '0012345',
        BIC: 'SIMUJPJ0',
        address: { town: 'Tokyo', country: 'JP' },
      },
    },
  ],
};

let planId, planHash;
try {
  ({ planId, planHash } = await post('/api/plans', plan));
  const { steps } = await post(`/api/plans/${planId}/execute`, { planHash });
  console.log(`Bought JPY ${steps[0].output.amount} for EUR ${steps[0].input.amount}`);
  console.log(`The plan is ${(await finalStatus(planId)).status}`);
} catch (error) {
  if (!['slippage_exceeded', 'duplicate_reference'].includes(error.code)) throw error;
  // Aborting the draft frees its reference for a try with another limit.
  if (planId) await post(`/api/plans/${planId}/abort`);
  console.log(`Nothing was booked. ${error.message}`);
}
