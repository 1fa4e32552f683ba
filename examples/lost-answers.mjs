// Loses the first two answers to every request, retries, and shows that the money moved once.
import { get, post } from './api.mjs';

let sent = 0;
async function unreliableFetch(url, request) {
  const response = await fetch(url, request);
  const isLost = ++sent % 3 !== 0;
  const how = response.headers.get('Idempotent-Replayed') ? 'replayed' : 'done';
  console.log(`${response.status} ${how}, answer ${isLost ? 'lost' : 'received'}`);
  if (!isLost) return response;
  await response.body.cancel();
  throw new Error('The connection dropped');
}

const steps = [{ type: 'transfer', asset: 'EUR', amount: '25.00', to: 'treasury' }];
const plan = { creator: 'ops@example.com', reference: `sweep-${new Date().toISOString()}`, steps };
const { planId } = await post('/api/plans', plan, unreliableFetch);
await post(`/api/plans/${planId}/execute`, {}, unreliableFetch);

const { data } = await get('/api/accounts/main/entries');
const booked = data
  .filter((entry) => entry.planId === planId)
  .map(({ asset, amount }) => `${asset} ${amount}`);
console.log(`${sent} requests booked: ${booked.join(', ')}`);
