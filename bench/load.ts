import { randomUUID } from 'node:crypto';
import autocannon from 'autocannon';

const CONNECTIONS = 32;
const { ROUNDS = '5', ROUND_SECONDS = '3' } = process.env;
export const ROUND_LENGTH = Number(ROUND_SECONDS);

/** Answers a second, over 32 connections. `next` gives each request's path, body and key. Any failure throws. */
export async function load(api, next, { seconds = ROUND_LENGTH, amount } = {}) {
  const common = { 'x-api-key': api.apiKey ?? 'none', 'content-type': 'application/json' };
  function setupRequest(request) {
    const { path, body, key } = next();
    return Object.assign(request, {
      path,
      body,
      headers: key ? { ...common, 'idempotency-key': key } : { ...common },
    });
  }
  const limit = amount ? { amount } : { duration: seconds };
  const run = autocannon({
    url: api.url,
    method: 'POST',
    connections: CONNECTIONS,
    sampleInt: 100,
    requests: [{ setupRequest }],
    ...limit,
  });
  let [answers, firstAt, lastAt] = [0, 0, 0];
  run.on('response', () => {
    lastAt = performance.now();
    if (answers++ === 0) firstAt = lastAt;
  });
  const { non2xx, errors, statusCodeStats } = await run;
  if (non2xx + errors > 0)
    throw new Error(`${errors} errors, and answers ${JSON.stringify(statusCodeStats)}`);
  return (1000 * (answers - 1)) / (lastAt - firstAt);
}

export const freshKey = () => randomUUID();

/** Runs every measure in turn, round after round, forwards and backwards in turn. The first round only warms up. */
export async function interleave(measures) {
  const names = Object.keys(measures);
  const results = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round <= Number(ROUNDS); round++) {
    for (const name of round % 2 ? names : names.toReversed()) {
      const value = await measures[name]();
      if (round > 0) results[name].push(value);
    }
  }
  return results;
}
