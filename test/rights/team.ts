import { expect, test } from 'vitest';
import { randomIban } from '../support/bank-accounts.ts';
import { openOffice } from '../support/office.ts';
import { newAddress } from '../support/people.ts';
import { faults, listAll, newKey, ok, refused } from '../support/requests.ts';
import { times } from '../support/wait.ts';

const pathOf = ({ id, personId = id }) => `/api/people/${personId}`;

export function team(it) {
  async function withAdmin(approvals = 0) {
    const office = await openOffice(it, approvals);
    return { ...office, admin: await office.staff.hire('admin') };
  }

  test('an admin adds, changes, limits and removes a person, who is the same one if added again', async () => {
    const { api, staff, company, admin } = await withAdmin();
    const email = newAddress();
    const added = ok(
      await admin.post('/api/people', {
        email: ` ${email.toUpperCase()} `,
        roles: ['Payroll', 'preparer'],
        groups: ['CFO'],
      }),
      201,
    );
    expect(added).toMatchObject({
      email,
      roles: ['preparer', 'payroll'],
      groups: ['cfo'],
      accounts: null,
      lastSignedInAt: null,
    });
    refused(await admin.post('/api/people', { email, roles: ['viewer'] }), 409, 'person_exists');
    const person = await staff.signIn(email);
    const change = (body) => admin.patch(pathOf(added), body);

    expect(ok(await change({ accounts: [company.account] }))).toMatchObject({
      roles: added.roles,
      lastSignedInAt: expect.any(String),
    });
    expect(ok(await person.get('/api/me')).accounts).toEqual([company.account]);
    refused(await change({ roles: ['admin'], version: added.version }), 409, 'changed_meanwhile');
    refused(await change({ accounts: ['nobody'] }), 422, 'unknown_account');
    for (const body of [
      { accounts: [] },
      { roles: [] },
      { roles: ['boss'] },
      { email: newAddress() },
      { accounts: ['main'], clear: ['accounts'] },
    ])
      expect(Object.keys(faults(await change(body))), JSON.stringify(body)).toHaveLength(1);
    expect(ok(await change({ clear: ['accounts'], groups: [] }))).toMatchObject({
      accounts: null,
      groups: [],
    });

    const key = newKey();
    for (const replayed of [false, true])
      expect(await admin.delete(pathOf(added), undefined, { key })).toMatchObject({
        status: 204,
        text: '',
        replayed,
      });
    refused(await person.get('/api/me'), 401, 'unauthorized');
    expect(ok(await admin.post('/api/people', { email, roles: ['viewer'] }), 201).personId).toBe(
      added.personId,
    );
    const history = await listAll(
      api,
      `/api/history?actor=${admin.email.toUpperCase()}&action=person`,
    );
    expect(
      history
        .filter(({ subjectName }) => subjectName === email)
        .map(({ action }) => action.slice(7)),
    ).toEqual(['added', 'removed', 'changed', 'changed', 'added']);
  });

  test('the last admin and approver with all accounts stay, whoever races', async () => {
    const { staff, company, admin, maker, first, second } = await withAdmin();
    await staff.limit(maker, company.account);
    const answers = await Promise.all([first, second].map((who) => admin.delete(pathOf(who))));
    expect(answers.map(({ status }) => status).sort()).toEqual([204, 409]);
    for (const answer of [
      await admin.delete(pathOf(admin)),
      await admin.patch(pathOf(admin), { roles: ['viewer'] }),
      await admin.patch(pathOf(admin), { accounts: ['main'] }),
    ])
      refused(answer, 409, 'last_of_role');

    const rival = await staff.hire('admin');
    const removals = await Promise.all([admin.delete(pathOf(rival)), rival.delete(pathOf(admin))]);
    expect(removals.filter(({ status }) => status === 204)).toHaveLength(1);
  });

  test('while approvals are required, one admin cannot make a second approver, but shuts a leaver out at once', async () => {
    const { api, admin, first, second, maker } = await withAdmin(2);
    const email = newAddress();
    const proposals = (
      await times(2, () => admin.post('/api/people', { email, roles: ['approver'] }))
    ).map((answer) => `/api/proposals/${ok(answer, 202).proposalId}`);
    expect(ok(await first.post(`${proposals[0]}/approve`)).status).toBe('pending');
    expect(await listAll(api, '/api/people')).toHaveLength(4);
    const { subject, result } = ok(await second.post(`${proposals[0]}/approve`));
    expect(result).toMatchObject({ personId: subject, email });
    refused(await first.post(`${proposals[1]}/approve`), 409, 'changed_meanwhile');

    ok(await admin.patch(pathOf(admin), { roles: ['admin', 'approver'] }), 202);
    expect(ok(await admin.get('/api/me')).roles).toEqual(['admin']);
    ok(await admin.delete(pathOf(maker)), 204);
  });

  test('a company is added by its real name, with its ledger account and bank account, or not at all', async () => {
    const { api } = await withAdmin();
    const fields = { name: 'Müller Holding G.m.b.H. & Co', asset: 'EUR', IBAN: randomIban() };
    expect(ok(await api.post('/api/companies', fields), 201)).toMatchObject({
      ...fields,
      accounts: ['mueller-holding-gmbh-co'],
    });
    refused(
      await api.post('/api/companies', { ...fields, IBAN: randomIban() }),
      409,
      'account_exists',
    );
    refused(
      await api.post('/api/companies', { ...fields, account: 'second' }),
      409,
      'bank_account_exists',
    );
    refused(await api.get('/api/accounts/second'), 404, 'not_found');
  });

  test('the commands refuse a team of one and a tenant that exists, and limit a person', async () => {
    const { tenant, api, company } = await withAdmin();
    const [email, other] = [newAddress(), newAddress()];
    const create = (name, approver) =>
      it.world.cli('tenants', 'create', name, '--admin', email, '--approver', approver);
    expect(await create('solo', email.toUpperCase())).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('two people'),
    });
    expect(await create(tenant, other)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('exists already'),
    });
    const add = (accounts) =>
      it.world.cli(
        'people',
        'add',
        '--tenant',
        tenant,
        '--email',
        email,
        '--roles',
        'viewer',
        '--accounts',
        accounts,
      );
    const accountsNow = async () =>
      (await listAll(api, '/api/people')).find((person) => person.email === email).accounts;
    await add(` ${company.account}, MAIN`);
    expect(await accountsNow()).toEqual([company.account, 'main']);
    await add('');
    expect(await accountsNow()).toBeNull();
  });
}
