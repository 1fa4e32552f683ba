import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';

export const newKey = () => `k-${randomUUID()}`;
export const XML = { headers: { 'content-type': 'application/xml' } };
export const IBAN = 'DE89370400440532013000';

/** Asserts the status, and returns the body. */
export function ok(answer, status = 200) {
  assert.equal(
    answer.status,
    status,
    `wanted ${status}, got ${answer.status} ${answer.text.slice(0, 500)}`,
  );
  return answer.json;
}

export function refused(answer, status, error) {
  assert.equal(ok(answer, status).error, error, answer.text);
  assert.equal(answer.headers['content-type'], 'application/problem+json');
  return answer.json;
}

/** The faults of a 400, as an object from path to message. */
export function faults(answer) {
  const { errors } = refused(answer, 400, 'validation_failed');
  return Object.fromEntries(errors.map(({ path, message }) => [path, message]));
}

export const plan = (steps, more = {}) => ({ creator: 'ops@example.com', steps, ...more });
/** A plan that can be told from every other by its creator. */
export const uniquePlan = (more = {}) => plan([transfer('1')], { creator: newKey(), ...more });
export const transfer = (amount, asset = 'EUR', to = 'treasury') => ({
  type: 'transfer',
  asset,
  amount,
  to,
});
export const swap = (from, to, terms) => ({ type: 'swap', from, to, ...terms });
export const pay = (amount, asset = 'EUR', more = {}) => ({
  type: 'pay',
  asset,
  amount,
  beneficiary: { name: 'Example GmbH', IBAN },
  ...more,
});

export const createPlan = async (api, steps, more?) =>
  ok(await api.post('/api/plans', plan(steps, more)), 201).planId;
export const execute = async (api, steps, more?) =>
  api.post(`/api/plans/${await createPlan(api, steps, more)}/execute`);
export const statusOf = async (api, planId) => ok(await api.get(`/api/plans/${planId}/status`));
export const setRates = async (api, rates, more = {}) =>
  ok(await api.put('/api/rates', { base: 'EUR', rates, ...more }));
export const balances = async (api, account) =>
  ok(await api.get(`/api/accounts/${account}`)).balances;
export const availableIn = async (api, account, asset = 'EUR') =>
  (await balances(api, account))[asset]?.available;

export async function deposit(api, account, asset, amount, reference = newKey()) {
  return ok(await api.post(`/api/accounts/${account}/deposits`, { asset, amount, reference }), 201);
}

/** A new account with these holdings. */
export async function openAccount(api, holdings = {}) {
  const name = `a-${randomUUID().slice(0, 13)}`;
  ok(await api.post('/api/accounts', { name }), 201);
  for (const [asset, amount] of Object.entries(holdings)) await deposit(api, name, asset, amount);
  return name;
}

export async function listAll(api, path, limit = 500) {
  const items = [];
  let cursor = '';
  do {
    const page = ok(
      await api.get(`${path}${path.includes('?') ? '&' : '?'}limit=${limit}&cursor=${cursor}`),
    );
    items.push(...page.data);
    cursor = page.nextCursor;
  } while (cursor);
  return items;
}

export const copiesOf = async (api, { creator }) =>
  (await listAll(api, `/api/plans?creator=${creator}`)).length;

/** The value of one series in /metrics. */
export async function metric(api, series) {
  const line = (await api.get('/metrics')).text
    .split('\n')
    .find((text) => text.startsWith(`currencicombo_${series} `));
  return Number(line?.split(' ').at(-1));
}
