// A small client, shared by the examples. It talks to the sandbox unless told otherwise.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const { API = 'http://127.0.0.1:8080', DATA_DIR = '.data' } = process.env;
const KEY = process.env.KEY ?? readFileSync(`${DATA_DIR}/api-key`, 'utf8').trim();
const MAX_ATTEMPTS = 8;

/** Retries until it knows the outcome. The key is made once, so a retry can never act twice. */
export async function post(path, body = {}, send = fetch) {
  const headers = {
    'X-API-Key': KEY,
    'Content-Type': 'application/json',
    'Idempotency-Key': randomUUID(),
  };
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt += 1) {
    let response, answer;
    try {
      const signal = AbortSignal.timeout(15_000);
      response = await send(API + path, {
        method: 'POST',
        headers,
        body: JSON.stringify(body),
        signal,
      });
      answer = await response.json();
    } catch {
      // No answer, or a proxy's: the request may or may not have landed.
      await sleep(50 * 2 ** attempt);
      continue;
    }
    if (response.ok) return answer;
    if (response.headers.get('X-Should-Retry') !== 'true') throw refusal(answer);
    await sleep(1000 * Number(response.headers.get('Retry-After')));
  }
  throw new Error(`No outcome yet. Ask ${API}/api/idempotency-keys/${headers['Idempotency-Key']}`);
}

export async function get(path) {
  const response = await fetch(API + path, { headers: { 'X-API-Key': KEY } });
  if (!response.ok) throw refusal(await response.json());
  return response.json();
}

/** The status stream ends when the plan's status is final. */
export async function finalStatus(planId) {
  const path = `/api/plans/${planId}/status`;
  const signal = AbortSignal.timeout(60_000);
  await (await fetch(`${API}${path}/stream`, { headers: { 'X-API-Key': KEY }, signal })).text();
  return get(path);
}

function refusal({ error, detail }) {
  return Object.assign(new Error(detail), { code: error });
}
