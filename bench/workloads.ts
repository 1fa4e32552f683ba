import { deposit, ok, plan, setRates, swap, transfer } from '../test/support/requests.ts';
import { median, timeMs } from './figures.ts';
import { ROUND_LENGTH, freshKey, load } from './load.ts';

const ACCOUNTS = 100;
const REPLAYED_KEYS = 1000;
// More drafts than a second of executing can use up.
const DRAFTS_PER_SECOND = 8000;
const LONE_EXECUTES = 300;

const planOf = (index) =>
  plan([swap('EUR', 'USD', { amount: '10.00' }), transfer('5.00', 'USD', `payee-${index}`)], {
    account: `payer-${index}`,
  });
const CREATE = { path: '/api/plans', body: JSON.stringify(planOf(0)) };

export const creates = (api) => load(api, () => CREATE);
export const keyedCreates = (api, limit?) =>
  load(api, () => ({ ...CREATE, key: freshKey() }), limit);

export const referencedCreates = (api) =>
  load(api, () => {
    const key = freshKey();
    return { ...CREATE, key, body: CREATE.body.replace('{', `{"reference":"${key}",`) };
  });

async function recordKeys(api, count) {
  const keys = Array.from({ length: count }, freshKey);
  const unsent = [...keys];
  await load(api, () => ({ ...CREATE, key: unsent.pop() ?? freshKey() }), { amount: count + 64 });
  return keys;
}

/** A retry storm: keys that have been replayed before, again and again. */
export async function repeatedReplays(api) {
  const keys = await recordKeys(api, REPLAYED_KEYS);
  let sent = 0;
  const next = () => ({ ...CREATE, key: keys[sent++ % keys.length] });
  await load(api, next, { amount: keys.length });
  return load(api, next);
}

/** Each key is replayed just once, so no cache can help. */
export async function firstReplays(api) {
  const keys = await recordKeys(api, 6 * REPLAYED_KEYS);
  return load(api, () => ({ ...CREATE, key: keys.pop() }), { amount: keys.length - 64 });
}

/** Funds 100 payers, each with a payee of its own, and returns a draft plan of each. */
export async function openAccounts(api) {
  await setRates(api, { USD: '1.1790' }, { spreadBps: 10 });
  const planIds = [];
  for (let index = 0; index < ACCOUNTS; index++) {
    for (const role of ['payer', 'payee'])
      ok(await api.post('/api/accounts', { name: `${role}-${index}` }), 201);
    await deposit(api, `payer-${index}`, 'EUR', '1000000000');
    planIds.push(ok(await api.post('/api/plans', planOf(index)), 201).planId);
  }
  return planIds;
}

/** The paths that execute copies of the given drafts, in turn. The copies are made in SQL. */
async function copyDrafts(world, draftIds, count) {
  const copies = await world.sql(
    `INSERT INTO plans
     SELECT copy.* FROM generate_series(1, $2::int) AS n
       JOIN plans ON id = ($1::uuid[])[1 + n % cardinality($1)],
       jsonb_populate_record(plans, jsonb_build_object('id', $3 || lpad(to_hex(n), 20, '0'))) AS copy
     ORDER BY n RETURNING id`,
    [draftIds, Math.ceil(count), Date.now().toString(16).padStart(12, '0')],
  );
  return copies.map(({ id }) => `/api/plans/${id}/execute`);
}

export async function keyedExecutes({ world, api }, draftIds, seconds = ROUND_LENGTH) {
  const paths = await copyDrafts(world, draftIds, DRAFTS_PER_SECOND * seconds);
  let sent = 0;
  return load(api, () => ({ path: paths[sent++], key: freshKey() }), { seconds });
}

/** The median time of keyed executes that are sent one after another. */
export async function loneExecuteMs({ world, api }, draftIds) {
  const times = [];
  for (const path of await copyDrafts(world, draftIds, LONE_EXECUTES)) {
    times.push(await timeMs(async () => ok(await api.post(path, undefined, { key: freshKey() }))));
  }
  return median(times);
}

export function ledgerExecutes(peer, payers) {
  let sent = 0;
  return load(peer, () => ({ path: `/payers/${sent++ % payers}/execute`, body: '{}' }));
}
