import { randomUUID } from 'node:crypto';
import { beforeAll, expect, test } from 'vitest';
import { KEY_SCOPES } from '../../dist/src/platform/http/access.js';
import { openCompany } from '../support/bank-accounts.ts';
import { statusReport } from '../support/bank-messages.ts';
import { client } from '../support/client.ts';
import { tell } from '../support/payouts.ts';
import { staffOf } from '../support/people.ts';
import { newKey, ok, pay, plan, setRates, transfer } from '../support/requests.ts';
import { statement } from '../support/statements.ts';
import { PUBLIC, ROUTES } from './route-table.ts';

const ROLES = ['viewer', 'preparer', 'approver', 'accountant', 'admin'];
const GUARDED = Object.entries(ROUTES).filter(([, row]) => row !== PUBLIC);

/** A path parameter with no value gets an id that names nothing. */
function call(who, route, { body }, values = {}) {
  const [method, template] = route.split(' ');
  const path = template.replace(/{(\w+)}/g, (_match, name) => values[name] ?? randomUUID());
  return who[method.toLowerCase()](path, typeof body === 'function' ? body(values) : body);
}

/** The routes that let the caller past the guard. */
async function openTo(who, refusal) {
  const answers = await Promise.all(GUARDED.map(([route, row]) => call(who, route, row)));
  return GUARDED.filter((_row, index) => answers[index].json?.error !== refusal).map(
    ([route]) => route,
  );
}
const routesWhere = (isListed) =>
  GUARDED.filter(([, row]) => isListed(row)).map(([route]) => route);

/** One of each kind of object, by the name of its path parameter. */
async function makeObjects(api, staff) {
  const { account, bankAccountId, IBAN, run } = await openCompany(api);
  const [key, { planId, payments }] = [newKey(), await run([pay('1')])];
  const [{ paymentId, fileId }] = payments;
  ok(await api.post('/api/plans', plan([transfer('1')]), { key }), 201);
  await setRates(api, { USD: '1.1' });
  await tell(api, statusReport([[{ endToEndId: 'LOST' }, 'ACSC']]));
  const [{ id }] = ok(await api.get('/api/bank/unmatched')).data;
  const [{ statementId }] = (await tell(api, statement({ IBAN, asset: 'EUR' }, 2, 5, [])))
    .statements;
  const [{ lineId }] = ok(await api.get('/api/bank/lines')).data;
  const rule = { bankAccountId, direction: 'debit', text: 'Fee', account };
  const { ruleId } = ok(await api.post('/api/bank/rules', rule), 201);
  const { webhookId } = ok(await api.post('/api/webhooks', { url: api.url }), 201);
  const { beneficiaryId } = ok(
    await api.post('/api/beneficiaries', { name: 'Other GmbH', IBAN }),
    201,
  );
  await staff.set({ approvals: 1 });
  const { proposalId } = ok(await api.post('/api/bank/rules', rule), 202);
  await staff.set({ approvals: 0 });
  return {
    beneficiaryId,
    proposalId,
    name: account,
    bankAccountId,
    planId,
    paymentId,
    fileId,
    id,
    statementId,
    lineId,
    ruleId,
    webhookId,
    key,
  };
}

export function routes(it) {
  let staff;
  beforeAll(() => (staff = staffOf(it.world, it.server.url, 'acme')));

  test('the table has a row for every route, and no other', async () => {
    const { paths } = ok(await it.api.get('/openapi.json'));
    const routes = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
    );
    expect(Object.keys(ROUTES).sort()).toEqual(routes.sort());
  });

  test('with no key or session, only the public routes answer', async () => {
    const nobody = client(it.server.url);
    expect(await openTo(nobody, 'unauthorized')).toEqual([]);
    for (const [route, row] of Object.entries(ROUTES)) {
      if (row === PUBLIC) expect((await call(nobody, route, row)).status, route).not.toBe(401);
    }
  });

  test.each(ROLES)('the role %s opens its routes and no others', async (role) => {
    const open = await openTo(await staff.hire(role), 'forbidden');
    expect(open).toEqual(routesWhere(({ roles }) => roles.includes(role)));
  });

  test.each(KEY_SCOPES)('the scope %s opens its routes and no others', async (scope) => {
    const open = await openTo(await it.tenant('acme', [scope]), 'forbidden');
    expect(open).toEqual(routesWhere(({ scopes }) => scopes.includes(scope)));
  });

  test("another tenant's person, with every role, finds and changes nothing", async () => {
    const objects = await makeObjects(it.api, staff);
    await it.tenant('globex');
    const stranger = await staffOf(it.world, it.server.url, 'globex').hire(...ROLES);
    const owner = await staff.hire(...ROLES);
    const before = ok(await it.api.get('/api/history'));
    const aboutAnObject = GUARDED.filter(
      ([route, row]) => route.includes('{') && !row.namesNoObject,
    );
    for (const [route, row] of GUARDED) {
      const { status, text } = await call(stranger, route, row, objects);
      if (aboutAnObject.some(([each]) => each === route)) expect(status, route).toBe(404);
      for (const value of Object.values(objects)) expect(text, route).not.toContain(value);
    }
    expect(ok(await stranger.get(`/api/idempotency-keys/${objects.key}`)).data).toEqual([]);
    expect(ok(await it.api.get('/api/history'))).toEqual(before);

    // So each 404 above was for the tenant's sake, and for no other.
    for (const [route, row] of aboutAnObject) {
      expect((await call(owner, route, row, objects)).status, route).not.toBe(404);
    }
  });
}
