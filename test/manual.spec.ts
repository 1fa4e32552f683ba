import { readFileSync, readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ENTRY, ROOT, runToEnd } from './support/processes.ts';
import { balances } from './support/requests.ts';
import { createSandbox } from './support/sandbox.ts';

const sandbox = createSandbox();
let api, server;
beforeAll(async () => ({ api, server } = await sandbox.start()));
afterAll(sandbox.remove);

/** Runs a page's shell blocks that call the API, as one script, changing only the port and the program's path. */
async function runRequestsIn(page) {
  const blocks = [...readFileSync(ROOT + page, 'utf8').matchAll(/```sh\n(.*?)```/gs)].map(
    (match) => match[1],
  );
  const script = blocks
    .filter((block) => block.includes('$API'))
    .join('\n')
    .replaceAll('http://127.0.0.1:8080', api.url)
    .replaceAll('npx currencicombo', `"${process.execPath}" "${ENTRY}" 2>&1`);
  const { code, stdout, stderr } = await runToEnd(
    'sh',
    ['-ec', script],
    {},
    { cwd: dirname(sandbox.DATA_DIR) },
  );
  expect([code, stderr]).toEqual([0, '']);
  return stdout;
}

async function runExample(name, ...args) {
  const env = { API: api.url, DATA_DIR: sandbox.DATA_DIR };
  const { code, stdout, stderr } = await runToEnd(
    process.execPath,
    [`${ROOT}examples/${name}.mjs`, ...args],
    env,
  );
  expect([code, stderr]).toEqual([0, '']);
  return stdout.split('\n');
}

test("the README's requests swap, pay, complete and replay, also after a restart", async () => {
  const output = await runRequestsIn('README.md');
  expect(output).toMatch(
    /"status":"pending".*data: .*"status":"completed".*"USD":{"available":"99425.00".*idempotent-replayed: true/s,
  );
  await server.kill('SIGTERM');
  ({ api, server } = await sandbox.start());
  expect((await runRequestsIn('README.md')).match(/idempotent-replayed: true/g)).toHaveLength(2);
  expect(await balances(api, 'main')).toMatchObject({
    USD: { available: '99425.00' },
    EUR: { available: '100000.00', inFlight: '0.00' },
  });
});

test('the payroll in the payments page has one rejection and one late return', async () => {
  const output = await runRequestsIn('docs/payments.md');
  expect(output).toMatch(
    /"status":"partially_completed".*"status":"returned","reason":"AC04".*"returnedAmount":"2700.00"/s,
  );
  expect(output).toContain('"EUR":{"available":"97000.00","inFlight":"0.00"');
});

test("the connections page pays through the sandbox's SFTP server", async () => {
  expect(await runRequestsIn('docs/connections.md')).toMatch(
    /house works.*"status":"completed".*"name":"house".*"lastError":null/s,
  );
  expect(readdirSync(`${sandbox.DATA_DIR}/sftp/files/inbox`)).toEqual([
    expect.stringMatching(/-status.xml$/),
  ]);
});

test('example: a supplier invoice is paid within its spending limit, and only once', async () => {
  expect(await runExample('supplier-invoice', '8823.52')).toEqual([
    expect.stringMatching(/^Nothing was booked.*maxSpend is 8823.52/),
  ]);
  expect(await runExample('supplier-invoice')).toEqual([
    'Bought JPY 1500000 for EUR 8823.53',
    'The plan is completed',
  ]);
  expect(await runExample('supplier-invoice')).toEqual([
    'Nothing was booked. Another plan already has this reference.',
  ]);
});

test('example: a payroll in two currencies', async () => {
  expect(await runExample('payroll')).toEqual([
    'Employee 1: EUR 3200.00 settled',
    'Employee 2: EUR 2950.50 rejected AC04',
    'Employee 3: GBP 2800.00 settled',
    'The plan is partially_completed',
  ]);
  expect(await runExample('payroll')).toEqual([expect.stringMatching(/nothing was booked/)]);
});

test('example: lost answers have one effect', async () => {
  const lines = await runExample('lost-answers');
  expect(lines.filter((line) => line.includes('replayed'))).toHaveLength(4);
  expect(lines.at(-1)).toBe('6 requests booked: EUR -25.00');
});
