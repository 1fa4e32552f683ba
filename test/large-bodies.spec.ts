import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { BodyBudget } from '../dist/src/platform/http/body/body-budget.js';
import { useService } from './support/fixture.ts';
import { XML, faults, ok, plan, transfer } from './support/requests.ts';
import { times } from './support/wait.ts';

const it = useService({}, ['--role', 'api']);
const MIB = 1024 * 1024;

/** Sends the headers alone. With no length, the body is chunked. */
function startUpload(apiKey, length?, path = '/api/plans') {
  const headers = {
    'content-type': 'application/json',
    ...(apiKey && { 'x-api-key': apiKey }),
    ...(length && { 'content-length': length }),
  };
  const request = http.request(it.server.url + path, { method: 'POST', headers });
  request.on('error', () => {}).flushHeaders();
  onTestFinished(() => request.destroy());
  const answer = once(request, 'response').then(
    ([response]) => json(response),
    () => undefined,
  );
  return { request, answer };
}

const planOf = (bytes) => JSON.stringify(plan([transfer('1')])).padEnd(bytes);

test('a request is refused for its key, scope, route or size before any of its body comes', async () => {
  const { apiKey: reader } = await it.tenant('acme', ['read']);
  const uploads = [
    startUpload(undefined, 100),
    startUpload('unknown', 20 * MIB),
    startUpload(reader, MIB),
    startUpload(undefined, MIB, '/api/nowhere'),
    startUpload(it.api.apiKey, 2 * MIB + 1),
  ];
  const problems = await Promise.all(uploads.map(({ answer }) => answer));
  expect(problems.map(({ status }) => status)).toEqual([401, 401, 403, 404, 413]);
  expect(problems[0].type).toBe('urn:currencicombo:problem:unauthorized');
});

test.each([
  [100, 'draft'],
  [64 * 1024 + 1, 'draft'],
  [2 * MIB, 'draft'],
  [2 * MIB + 1, 413],
  [30 * MIB, 413],
])('a chunked body of %i bytes gives %s', async (bytes, status) => {
  const { request, answer } = startUpload(it.api.apiKey);
  request.end(planOf(bytes));
  expect((await answer).status).toBe(status);
});

test("a tenant's large bodies wait for each other, and hold up no small one and no other tenant", async () => {
  const [api, other] = [await it.tenant(), await it.tenant()];
  const stalled = [1, 2].map(() => startUpload(api.apiKey, 2 * MIB).request);
  for (const request of stalled) request.write(' '.repeat(MIB));
  await times(3, async () => ok(await api.post('/api/plans', planOf(2000)), 201));
  ok(await other.post('/api/plans', planOf(2 * MIB)), 201);

  const third = api.post('/api/plans', planOf(MIB));
  ok(await other.post('/api/plans', planOf(2 * MIB)), 201);
  expect(await Promise.race([third, other.get('/ready').then(() => 'waiting')])).toBe('waiting');
  stalled[0].destroy();
  ok(await third, 201);

  // The room comes back after a refusal too.
  const answers = await times(6, (i) =>
    api.post('/api/plans', i % 2 ? planOf(2 * MIB) : '['.repeat(2 * MIB)),
  );
  expect(answers.map(({ status }) => status)).toEqual([400, 201, 400, 201, 400, 201]);
});

test('all tenants together have 120 MiB in hand', async () => {
  const budget = new BodyBudget();
  const granted = [];
  for (const tenant of 'aaabbccd') {
    void budget.reserve(tenant, 20 * MIB).then((release) => granted.push({ tenant, release }));
  }
  const tenants = async () => (await Promise.resolve(granted)).map(({ tenant }) => tenant).join('');
  expect(await tenants()).toBe('aabbcc');
  granted[2].release();
  expect(await tenants()).toBe('aabbccd');
  granted[0].release();
  expect(await tenants()).toBe('aabbccda');
});

test('a million accents, or 50,000 rates, are refused as a whole', async () => {
  const creator = `a${'\u0301\u0323'.repeat(500_000)}`;
  expect(faults(await it.api.post('/api/plans', plan([transfer('1')], { creator })))).toEqual({
    creator: 'must be at most 255 characters',
  });
  const rates = Object.fromEntries(Array.from({ length: 50_000 }, (_, i) => [`A${i}`, 1]));
  expect(faults(await it.api.put('/api/rates', { base: 'EUR', rates }))).toEqual({
    rates: expect.stringContaining('1000 at most'),
  });
});

test('a body of too many values is refused under its field, and commas in text do not count', async () => {
  const tooMany = 'is too long; a body may hold 60000 values at most';
  const steps = Array(20_000).fill(transfer('1'));
  expect(faults(await it.api.post('/api/plans', plan(steps)))).toEqual({ steps: tooMany });
  const members = Object.fromEntries(Array.from({ length: 100_000 }, (_, i) => [`a${i}`, 1]));
  expect(faults(await it.api.post('/api/plans', members))).toEqual({ '': tooMany });

  const text = '\\",[{,,,,'.repeat(200);
  const metadata = Object.fromEntries(Array.from({ length: 50 }, (_, i) => [`${i}\\`, text]));
  const made = ok(await it.api.post('/api/plans', plan([transfer('1')], { metadata })), 201);
  expect(made.metadata).toEqual(metadata);
});

test("the ECB's file of every day gives its newest rates, and a fault in so large a file is named", async () => {
  const day = (time, rate) => `<Cube time="${time}"><Cube currency="USD" rate="${rate}"/></Cube>`;
  const file = `<Envelope><Cube>${day('2024-01-03', '1.09')}${day('2024-01-02', '2').repeat(5000)}</Cube></Envelope>`;
  expect(ok(await it.api.put('/api/rates', file, XML)).rates).toEqual({ USD: '1.09' });
  expect(faults(await it.api.put('/api/rates', file.slice(0, -1), XML))['']).toMatch(
    'not well-formed',
  );
});
