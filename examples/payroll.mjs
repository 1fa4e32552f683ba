// Pays salaries in euros and pounds from one plan. The simulated bank rejects one of them.
// Usage: node examples/payroll.mjs [month]. Each month is paid once, because its reference is then taken.
import { finalStatus, post } from './api.mjs';

const [month = '2027-01'] = process.argv.slice(2);

const salaries = [
  { name: 'Employee 1', IBAN: 'DE89370400440532013000', asset: 'EUR', amount: '3200.00' },
  { name: 'Employee 2', IBAN: 'DE79000000000000000002', asset: 'EUR', amount: '2950.50' },
  { name: 'Employee 3', IBAN: 'GB29NWBK60161331926819', asset: 'GBP', amount: '2800.00' },
];

const { planId } = await post('/api/plans', {
  creator: 'payroll@example.com',
  reference: `payroll-${month}`,
  steps: salaries.map(({ name, IBAN, asset, amount }) => ({
    type: 'pay',
    asset,
    amount,
    beneficiary: { name, IBAN },
    purpose: 'SALA',
  })),
}).catch((error) => {
  if (error.code !== 'duplicate_reference') throw error;
  console.log(`The payroll of ${month} has a plan already, so nothing was booked.`);
  process.exit();
});
await post(`/api/plans/${planId}/execute`);

const { status, payments } = await finalStatus(planId);
for (const { step, asset, amount, status, reason } of payments) {
  console.log(`${salaries[step].name}: ${asset} ${amount} ${status} ${reason ?? ''}`.trim());
}
console.log(`The plan is ${status}`);
