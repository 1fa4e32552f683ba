import { randomUUID } from 'node:crypto';
import { beforeAll, expect, test } from 'vitest';
import { KEY_SCOPES } from '../../dist/src/platform/http/access.js';
import { payTo } from '../support/bank-accounts.ts';
import { statusReport } from '../support/bank-messages.ts';
import { client } from '../support/client.ts';
import { resolve, tell } from '../support/payouts.ts';
import { newAddress, staffOf } from '../support/people.ts';
import { createPlan, listAll, newKey, ok, plan, setRates, transfer } from '../support/requests.ts';
import { company, newIban, statement } from '../support/statements.ts';
import { PUBLIC, ROUTES } from './route-table.ts';

const ROLES = ['viewer', 'preparer', 'approver', 'accountant', 'admin', 'payroll'];
const GUARDED = Object.entries(ROUTES).filter(([, row]) => row !== PUBLIC);

/** A path parameter with no value gets an id that names nothing. */
function call(who, route, { body, query }, values = {}, options?) {
  const [method, template] = route.split(' ');
  const path = template.replace(/{(\w+)}/g, (_match, name) => values[name] ?? randomUUID());
  return who[method.toLowerCase()](
    query ? `${path}?${query}` : path,
    typeof body === 'function' ? body(values) : body,
    options,
  );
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

/** One of each kind of object, by the name of its path parameter. `secrets` say who is paid, in a payroll that the bank has booked. */
async function makeObjects(api, staff) {
  const bank = await company(api, 9000);
  const { account, bankAccountId, IBAN } = bank;
  const [name, remittance, reference, planReference, note] = Array.from(
    { length: 5 },
    () => `Secret ${newKey().slice(-12)}`,
  );
  const [key, payee] = [newKey(), { name, IBAN: newIban() }];
  const salary = payTo('1', payee, { remittance, reference });
  const { payment } = await bank.send([salary], {
    categoryPurpose: 'SALA',
    reference: planReference,
    metadata: { note },
  });
  const { planId, paymentId, fileId, endToEndId } = payment;
  await createPlan(api, [{ ...salary, purpose: 'SALA' }], { account });
  ok(await api.post('/api/plans', plan([transfer('1')]), { key }), 201);
  await setRates(api, { USD: '1.1' });
  await tell(api, statusReport([[{ endToEndId: 'LOST' }, 'ACSC']]));
  const [{ id }] = ok(await api.get('/api/bank/unmatched')).data;
  const debit = { amount: -1, id: endToEndId, party: name, iban: payee.IBAN, text: remittance };
  const [{ statementId }] = (await tell(api, statement(bank, 2, 9000, [debit, debit]))).statements;
  const [{ lineId }] = await bank.lines();
  const rule = { bankAccountId, direction: 'debit', text: 'Fee', account };
  const { ruleId } = ok(await api.post('/api/bank/rules', rule), 201);
  const due = { bankAccountId, account, amount: '7', date: '2026-03-04', reference: 'INV-1' };
  const { expectedId } = ok(await api.post('/api/expected', due), 201);
  const { webhookId } = ok(await api.post('/api/webhooks', { url: api.url }), 201);
  const { beneficiaryId } = ok(
    await api.post('/api/beneficiaries', { name: 'Other GmbH', IBAN: newIban() }),
    201,
  );
  await staff.set({ approvals: 1 });
  const { proposalId } = ok(await resolve(api, payment, 'settled'), 202);
  await staff.set({ approvals: 0 });
  const [{ eventId }] = await listAll(api, `/api/webhooks/${webhookId}/deliveries`);
  const { id: personId } = await staff.add(newAddress(), 'viewer');
  const objects = {
    beneficiaryId,
    proposalId,
    personId,
    name: account,
    bankAccountId,
    planId,
    paymentId,
    fileId,
    id,
    statementId,
    lineId,
    ruleId,
    expectedId,
    webhookId,
    eventId,
    key,
  };
  return { objects, IBAN, secrets: [name, payee.IBAN, remittance, reference, planReference, note] };
}

const AS_CSV = { headers: { accept: 'text/csv' } };

/** The answer of each route, and of each read as CSV too. Reads come first, while every object is as it was made. */
async function* everyAnswer(who, objects) {
  for (const [route, row] of GUARDED.toSorted(
    ([a], [b]) => Number(b.startsWith('GET')) - Number(a.startsWith('GET')),
  )) {
    const { status, text } = await call(who, route, row, objects);
    const csv = route.startsWith('GET') ? (await call(who, route, row, objects, AS_CSV)).text : '';
    yield { route, row, status, text: text + csv };
  }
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
    const { objects } = await makeObjects(it.api, staff);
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

  /** A tenant of its own, with a stranger to the company whose objects they are. */
  async function withObjects(...roles) {
    const tenant = newKey();
    const [api, own] = [await it.tenant(tenant), staffOf(it.world, it.server.url, tenant)];
    return { api, own, person: await own.hire(...roles), ...(await makeObjects(api, own)) };
  }

  test("a person with every role for one company finds and changes nothing of another's", async () => {
    const { api, own, person, objects, IBAN, secrets } = await withObjects(...ROLES);
    await own.limit(person, (await company(api, 1)).account);
    const { name, beneficiaryId, ...theirs } = objects;
    delete theirs.key;
    const before = await listAll(api, '/api/history');
    for await (const { route, row, status, text } of everyAnswer(person, {
      ...objects,
      beneficiaryId: undefined,
    })) {
      const namesTheirs =
        route.includes('{') && !row.namesNoObject && route !== 'GET /api/accounts/{name}';
      if (row.isOfAll || namesTheirs) expect(status, route).toBe(row.isOfAll ? 403 : 404);
      else expect(status, route).not.toBe(403);
      for (const value of [...Object.values(theirs), IBAN, ...secrets, '9000', '8999'])
        expect(text, route).not.toMatch(new RegExp(`(?<![\\w-])${value}(?![\\w-])`));
    }
    expect(await listAll(api, '/api/history')).toEqual(before);
    expect(ok(await person.get(`/api/accounts/${name}`)).balances).toBeNull();
    ok(await person.get(`/api/beneficiaries/${beneficiaryId}`));

    // So each 404 above was for the company's sake, and for no other.
    await own.limit(person, name);
    for await (const { route, row, status } of everyAnswer(person, objects))
      if (!row.isOfAll && !route.includes('replace') && !route.includes('/book'))
        expect([403, 404], route).not.toContain(status);
  });

  test('a person who may not see a payroll finds its payee in no answer, and cannot stop or take it', async () => {
    const { own, person, objects, secrets } = await withObjects('preparer', 'accountant', 'admin');
    const seer = await own.hire('payroll');
    let seen = '';
    for await (const { text } of everyAnswer(seer, objects)) seen += text;
    for (const secret of secrets) expect(seen).toContain(secret);

    for await (const { route, row, status, text } of everyAnswer(person, objects)) {
      if (row.needsPayees)
        expect([status, text], route).toEqual([403, expect.stringContaining('payroll')]);
      for (const secret of secrets) expect(text, route).not.toContain(secret);
    }
  });
}
