// Compiled by the OpenAPI test, beside the types that it generates.
import createClient from 'openapi-fetch';
import type { components, paths } from './api.mjs';

const api = createClient<paths>({
  baseUrl: process.env.API,
  headers: { 'X-API-Key': process.env.KEY },
});

const created = await api.POST('/api/plans', {
  body: {
    creator: 'ops@example.com',
    steps: [
      { type: 'swap', from: 'EUR', to: 'USD', amount: '100' },
      { type: 'transfer', asset: 'USD', amount: { step: 0 }, to: 'treasury' },
    ],
  },
});
if (created.error) throw new Error(created.error.detail);

const params = {
  path: { planId: created.data.planId },
  header: { 'Idempotency-Key': 'typed-client' },
};
await api.POST('/api/plans/{planId}/execute', { params });
const { data, response } = await api.POST('/api/plans/{planId}/execute', { params });
const how = response.headers.has('Idempotent-Replayed') ? 'replayed' : 'run again';
console.log(data?.status, data?.steps[1].output.asset, data?.steps[1].output.amount, how);

type Step = paths['/api/plans']['post']['requestBody']['content']['application/json']['steps'][0];
// @ts-expect-error A transfer needs `to`.
export const incomplete: Step = { type: 'transfer', asset: 'EUR', amount: '1' };

// @ts-expect-error A swap needs an amount.
export const noAmount: Step = { type: 'swap', from: 'EUR', to: 'USD' };
const paying = { type: 'pay', asset: 'GBP', amount: '1' } as const;
// @ts-expect-error A beneficiary needs an account.
export const noAccount: Step = { ...paying, beneficiary: { name: 'A' } };
// @ts-expect-error An account's number needs its bank.
export const noBank: Step = { ...paying, beneficiary: { name: 'A', accountNumber: '1' } };
export const whole: Step = {
  ...paying,
  beneficiary: { name: 'A', accountNumber: '1', sortCode: '2' },
};

type Event =
  paths['/api/events']['get']['responses'][200]['content']['application/json']['data'][0];
export const amountOf = (event: Event): string | undefined =>
  event.type === 'payment.needs_attention' ? event.data.amount : undefined;
export const asAnyEvent = (event: Event): components['schemas']['EventView'] => event;
