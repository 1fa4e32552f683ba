import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ERROR_CODES } from '../dist/src/platform/errors/error-codes.js';
import { statusReport } from './support/bank-messages.ts';
import { client } from './support/client.ts';
import { cookiesOf } from './support/people.ts';
import { ROOT, runCli, runToEnd } from './support/processes.ts';
import { startReceiver } from './support/receiver.ts';
import { XML, newKey, ok, pay, plan, swap, transfer } from './support/requests.ts';
import { createSandbox } from './support/sandbox.ts';
import { march, statement } from './support/statements.ts';
import { zip } from './support/zip.ts';

const sandbox = createSandbox();
let api, document, operations;
beforeAll(async () => {
  ({ api } = await sandbox.start({ WEBHOOK_ALLOW_PRIVATE: 'true', MAIL_SIGN_IN: 'true' }));
  document = ok(await api.get('/openapi.json'));
  operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method })),
  );
});
afterAll(sandbox.remove);

/** Closes every object, so that an answer with an undocumented field fails too. */
function checker() {
  const components = structuredClone(document.components);
  for (const schema of Object.values(components.schemas))
    if (schema.properties) schema.additionalProperties = false;
  const ajv = addFormats(new Ajv({ strict: false })).addSchema({ components }, 'api');
  return (schema, value, label) => {
    const rooted = JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"api#/'));
    expect(ajv.validate(rooted, value) || ajv.errorsText(), label).toBe(true);
  };
}

test('every route gives answers that fit the document', async () => {
  const [check, uncalled, receiver] = [checker(), new Set(operations), await startReceiver()];
  onTestFinished(receiver.close);
  const portal = client(
    api.url,
    (await runCli({ DATA_DIR: sandbox.DATA_DIR }, 'keys', 'create', '--tenant', 'portal')).stdout,
  );
  let cookie;
  async function call(method, path, body?, options = { key: newKey() }) {
    const operation = operations.find(
      (each) =>
        each.method === method &&
        new RegExp(`^${each.path.replace(/{\w+}/g, '[^/]+')}$`).test(path.split('?')[0]),
    );
    const answer = await portal[method](path, body, options);
    cookie ||= cookiesOf(answer);
    const label = `${method} ${path} ${answer.status}`;
    if (answer.status === 204 && operation.responses[204]) return uncalled.delete(operation);
    const content =
      operation.responses[answer.status]?.content[answer.headers['content-type'].split(';')[0]];
    expect(content, label).toBeDefined();
    check(content.schema, answer.json ?? answer.text, label);
    if (answer.status >= 400)
      expect(operation['x-error-codes'], label).toContain(answer.json.error);
    else uncalled.delete(operation);
    return answer.json;
  }
  const exampleOf = (name) =>
    Object.fromEntries(
      Object.entries(document.components.schemas[name].properties).map(([field, { example }]) => [
        field,
        example,
      ]),
    );

  const { webhookId } = await call('post', '/api/webhooks', { url: receiver.url });
  await call('put', '/api/rates', exampleOf('SetRatesDto'));
  await call(
    'put',
    '/api/bank/accounts/EUR',
    document.paths['/api/bank/accounts/{asset}'].put.requestBody.content['application/json']
      .examples.IBAN.value,
  );
  await call('post', '/api/accounts', exampleOf('CreateAccountDto'), { key: 'account-key' });
  await call('post', '/api/accounts/main/deposits', exampleOf('FundingDto'));
  for (const amount of ['1000', '1', '1'])
    await call('post', '/api/accounts/main/withdrawals', {
      asset: 'EUR',
      amount,
      reference: 'out',
    });
  await call('post', '/api/plans', plan([transfer('x')]));
  for (const file of [readFileSync(`${ROOT}examples/payments.csv`), 'name,amount'])
    await call('post', '/api/plans/import', file, { headers: { 'content-type': 'text/csv' } });

  const steps = [
    swap('EUR', 'USD', { amount: '1' }),
    transfer({ step: 0 }, 'USD'),
    pay('1'),
    pay('2'),
    pay('3'),
  ];
  const { planId } = await call(
    'post',
    '/api/plans',
    plan(steps, { metadata: { a: 'b' }, maxLTV: 0.5, executionDate: '2027-01-04' }),
  );
  await call('get', `/api/plans/${planId}/status`);
  await call('post', `/api/plans/${planId}/simulate`);
  const { payments } = await call('post', `/api/plans/${planId}/execute`);
  await call('post', `/api/plans/${planId}/execute`);
  await call(
    'post',
    `/api/plans/${(await call('post', '/api/plans', plan([transfer('1')]))).planId}/abort`,
  );
  await call('post', `/api/payments/${payments[2].paymentId}/cancel`);
  await call('post', `/api/bank/files/${payments[0].fileId}/release`);
  const example = document.paths['/api/bank-accounts'].post.requestBody.content['application/json'];
  const added = await call('post', '/api/bank-accounts', Object.values(example.examples)[0].value);
  await call('patch', `/api/bank-accounts/${added.bankAccountId}`, { label: 'Payroll' });
  await call('post', '/api/bank/messages', statusReport([[{ endToEndId: 'LOST' }, 'ACSC']]), XML);
  const mistaken = await call('post', '/api/plans', plan([transfer('1')]));
  await call('post', `/api/plans/${mistaken.planId}/replace`, plan([transfer('2')]));
  await call('get', '/api/waiting');
  await call('get', '/api/rates/quote?from=EUR&to=USD&amount=100');
  const [{ id }] = (await call('get', '/api/bank/unmatched')).data;
  await call('post', `/api/bank/unmatched/${id}/dismiss`, exampleOf('DismissItemDto'));
  await call('post', `/api/bank/unmatched/${id}/reopen`);
  await call('post', `/api/bank/unmatched/${id}/match`, { paymentId: payments[0].paymentId });
  await call('post', `/api/bank/unmatched/${id}/unmatch`);
  await call('post', `/api/bank/unmatched/${id}/match`, { paymentId: payments[0].paymentId });
  await call('post', `/api/payments/${payments[1].paymentId}/resolve`, {
    status: 'rejected',
    note: 'n',
  });

  const own = {
    ...payments[0],
    ...(await call('get', `/api/bank-accounts/${payments[0].bankAccountId}`)),
  };
  const archive = await zip({
    'a.xml': statement(own, 2, 5, [{ amount: -1, text: 'Fee' }]),
    'b.txt': 'no message',
  });
  await call('post', '/api/bank/archives', archive, {
    headers: { 'content-type': 'application/zip' },
  });
  const [{ statementId }] = (await call('get', '/api/bank/statements')).data;
  await call('post', `/api/bank/statements/${statementId}/assign`, {
    bankAccountId: own.bankAccountId,
  });
  const [{ lineId }] = (await call('get', '/api/bank/lines')).data;
  const [{ bookingId }] = (await call('get', `/api/bank-accounts/${own.bankAccountId}/outstanding`))
    .data;
  const actions = {
    dismiss: { note: 'n' },
    book: { account: 'main' },
    match: { bookingIds: [bookingId] },
  };
  for (const [action, body] of Object.entries(actions)) {
    await call('post', `/api/bank/lines/${lineId}/${action}`, body);
    await call('post', `/api/bank/lines/${lineId}/reopen`);
  }
  const due = { ...exampleOf('CreateExpectedDto'), bankAccountId: own.bankAccountId };
  await call('delete', `/api/expected/${(await call('post', '/api/expected', due)).expectedId}`);
  const [{ expectedId }] = (await call('post', '/api/expected/batch', { items: [due] })).items;
  const period = `/api/bank-accounts/${own.bankAccountId}`;
  await call('post', `${period}/close`, { through: march(2) });
  for (const line of (await call('get', '/api/bank/lines?open=true')).data)
    await call('post', `/api/bank/lines/${line.lineId}/book`, { account: 'main' });
  await call('post', `/api/bank/lines/${lineId}/code`, { code: '4400' });
  await call('get', `${period}/closing?through=${march(2)}`);
  await call('post', `${period}/close`, { through: march(2) });
  await call('post', `${period}/reopen-period`, { through: null, note: 'n' });
  await call('get', '/api/cash?currency=EUR');
  await call('get', `/api/cash/flows?date=${march(2)}`);
  const rule = { ...exampleOf('CreateRuleDto'), bankAccountId: own.bankAccountId };
  await call('delete', `/api/bank/rules/${(await call('post', '/api/bank/rules', rule)).ruleId}`);
  const { ruleId } = await call('post', '/api/bank/rules', rule);

  const who = ['--tenant', 'portal', '--email', 'portal-approver@example.com'];
  await runCli(
    { DATA_DIR: sandbox.DATA_DIR },
    'people',
    'add',
    ...who,
    '--roles',
    'approver,admin',
  );
  const link = await runCli({ DATA_DIR: sandbox.DATA_DIR }, 'people', 'link', ...who);
  await call('post', '/auth/link', { token: link.stdout.split('#')[1] });
  const draft = await call('post', '/api/plans', plan([pay('1')]));
  const asPerson = { headers: { 'x-api-key': '', cookie, origin: api.url } };
  await call('post', `/api/plans/${draft.planId}/approve`, { planHash: draft.planHash }, asPerson);
  await call('post', `/api/plans/${draft.planId}/payees`);
  const [{ beneficiaryId: unwanted }] = (await call('get', '/api/beneficiaries')).data;
  await call('delete', `/api/beneficiaries/${unwanted}`);
  const { beneficiaryId } = await call('post', '/api/beneficiaries', pay('1').beneficiary);
  const note = exampleOf('BeneficiaryNoteDto');
  await call('post', `/api/beneficiaries/${beneficiaryId}/verify`, note, asPerson);
  await call('post', `/api/beneficiaries/${beneficiaryId}/block`, note);
  await call('delete', `/api/beneficiaries/${beneficiaryId}`);
  await call('post', '/auth/email', exampleOf('AskForLinkDto'));
  await call('post', '/api/companies', {
    asset: 'GBP',
    name: 'Example Ltd',
    IBAN: 'GB29NWBK60161331926819',
  });
  const { personId } = await call(
    'post',
    '/api/people',
    { email: 'joiner@example.com', roles: ['viewer'] },
    asPerson,
  );
  await call('patch', `/api/people/${personId}`, { accounts: ['main'] }, asPerson);
  await call('get', `/api/people/${personId}`);
  await call('delete', `/api/people/${personId}`, undefined, asPerson);
  const rules = [{ approvals: 1, over: { EUR: '5' }, accounts: ['main'] }];
  await call('post', '/api/policy/simulate', { rules, account: 'main', asset: 'EUR', amount: '6' });
  await call('put', '/api/policy', { rules }, asPerson);
  const debits = { ...rule, direction: 'debit' };
  const { proposalId } = await call('post', '/api/bank/rules', debits);
  await call('post', `/api/proposals/${proposalId}/approve`, undefined, asPerson);
  const unwise = await call('put', '/api/policy', { rules: [] }, asPerson);
  await call(
    'post',
    `/api/proposals/${unwise.proposalId}/reject`,
    exampleOf('RejectProposalDto'),
    asPerson,
  );
  await call('post', `/api/webhooks/${webhookId}/rotate`);
  const { data: events } = await call('get', '/api/events?limit=500');
  await call('post', `/api/webhooks/${webhookId}/deliveries/${events[0].eventId}/resend`);
  await call('post', '/auth/sign-out', undefined, asPerson);

  const values = {
    beneficiaryId,
    proposalId,
    lineId,
    ruleId,
    expectedId,
    planId,
    webhookId,
    name: 'main',
    key: 'account-key',
    ...payments[0],
  };
  for (const { method, path } of [...uncalled].filter((each) => each.method === 'get')) {
    await call(
      method,
      path.replace(/{(\w+)}/g, (_match, name) => values[name]),
    );
  }
  for (let again = 0; again < 2; again++) await call('delete', `/api/webhooks/${webhookId}`);
  // These two only redirect, and have tests of their own with a provider.
  expect([...uncalled].map(({ path }) => path)).toEqual(['/auth/oidc', '/auth/oidc/callback']);
});

test('every write documents the idempotency headers, and every path its parameters', () => {
  for (const { method, path, parameters, responses } of operations) {
    const named = (place) => parameters.filter((each) => each.in === place).map(({ name }) => name);
    const isKeyed = method !== 'get' && !/^\/auth\/|(simulate|import)$/.test(path);
    expect(named('header'), path).toEqual(isKeyed ? ['Idempotency-Key'] : []);
    expect(
      'Idempotent-Replayed' in
        (responses[200] ?? responses[201] ?? responses[202] ?? responses[204] ?? responses[302])
          .headers,
      path,
    ).toBe(isKeyed);
    expect(named('path'), path).toEqual([...path.matchAll(/{(\w+)}/g)].map((match) => match[1]));
  }
});

test('the example plans fit the schema, cover each step type, and run in the sandbox', async () => {
  const { schema, examples } =
    document.paths['/api/plans'].post.requestBody.content['application/json'];
  const [check, types] = [checker(), new Set()];
  for (const { value } of Object.values(examples)) {
    check(schema, value);
    const { planId } = ok(await api.post('/api/plans', value), 201);
    for (const { type } of ok(await api.post(`/api/plans/${planId}/execute`)).steps)
      types.add(type);
  }
  expect([...types].sort()).toEqual(['borrow', 'pay', 'repay', 'swap', 'transfer']);
});

test('a client typed by openapi-typescript compiles and runs the main job', async () => {
  mkdirSync(`${ROOT}node_modules/.cache`, { recursive: true });
  const cwd = mkdtempSync(`${ROOT}node_modules/.cache/typed-client-`);
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(`${cwd}/openapi.json`, JSON.stringify(document));
  writeFileSync(`${cwd}/client.mts`, readFileSync(`${ROOT}test/support/typed-client.mts`));
  const run = (program, ...args) =>
    runToEnd(program, args, { API: api.url, KEY: api.apiKey }, { cwd });
  const tools = `${ROOT}node_modules/.bin`;
  expect((await run(`${tools}/openapi-typescript`, 'openapi.json', '-o', 'api.d.mts')).code).toBe(
    0,
  );
  const flags = [
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    '--target',
    'es2023',
    '--types',
    'node',
  ];
  expect(await run(`${tools}/tsc`, ...flags, 'client.mts')).toMatchObject({ code: 0, stdout: '' });
  expect((await run(process.execPath, 'client.mjs')).stdout).toBe('completed USD 115.00 replayed');
});

test('the manual explains every error code and every setting', () => {
  const read = (path) => readFileSync(ROOT + path, 'utf8');
  for (const [code, { status }] of Object.entries(ERROR_CODES)) {
    expect(read('docs/errors.md')).toMatch(new RegExp(`\\| ${status} +\\| \`${code}\``));
  }
  for (const [, name] of read('src/platform/config/settings.ts').matchAll(/env\.\w+\('(\w+)'/g)) {
    expect(read('docs/configuration.md')).toContain(`\`${name}\``);
  }
});
