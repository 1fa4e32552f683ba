// Pays an invoice of exactly JPY 1,500,000 from euros, spending no more than a limit.
// Usage: node examples/supplier-invoice.mjs [limit in EUR]
import { finalStatus, post } from './api.mjs';

const [maxSpend = '9000.00'] = process.argv.slice(2);

const { planId, planHash } = await post('/api/plans', {
  creator: 'payables@example.com',
  steps: [
    { type: 'swap', from: 'EUR', to: 'JPY', buyAmount: '1500000', maxSpend },
    {
      type: 'pay',
      asset: 'JPY',
      amount: { step: 0 },
      remittance: 'Invoice 2041',
      beneficiary: {
        name: 'サンプル株式会社',
        accountNumber: '0012345',
        BIC: 'SIMUJPJ0',
        address: { town: 'Tokyo', country: 'JP' },
      },
    },
  ],
});

try {
  const { steps } = await post(`/api/plans/${planId}/execute`, { planHash });
  console.log(`Bought JPY ${steps[0].output.amount} for EUR ${steps[0].input.amount}`);
  console.log(`The plan is ${(await finalStatus(planId)).status}`);
} catch (error) {
  if (error.code !== 'slippage_exceeded') throw error;
  console.log(`Nothing was booked. ${error.message}`);
}
