import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { postBankAccount } from '../support/bank-accounts.ts';
import { scratchFolder } from '../support/cluster.ts';
import { client } from '../support/client.ts';
import { openOffice } from '../support/office.ts';
import {
  deposit,
  faults,
  listAll,
  ok,
  openAccount,
  pay,
  refused,
  setRates,
  swap,
  transfer,
} from '../support/requests.ts';
import { times } from '../support/wait.ts';

const TIERS = [{ approvals: 1 }, { over: { EUR: '50000' }, approvals: 2, group: 'cfo' }];
const namesOf = (actors) => actors.map(({ name }) => name).sort();

export function policy(it) {
  async function withTiers() {
    const office = await openOffice(it, 0);
    const cfo = await office.staff.hire('approver');
    await office.staff.appoint(cfo.email, 'cfo');
    await office.staff.policy(...TIERS);
    return { ...office, cfo };
  }

  test('a large plan needs the group, whose place is kept for it', async () => {
    const { first, second, cfo, draft, queueOf } = await withTiers();
    const [small, large] = [await draft([pay('50000')]), await draft([pay('50000.01')])];
    expect(await small.standing()).toMatchObject({ required: 1, missingGroups: [] });
    expect(await large.standing()).toMatchObject({
      required: 2,
      missingGroups: ['cfo'],
      satisfiable: true,
    });
    expect(await queueOf(second)).toEqual([small.planId, large.planId]);
    expect(namesOf(ok(await large.approve(first)).awaiting)).toEqual([cfo.email]);
    expect([await queueOf(second), await queueOf(cfo)]).toEqual([
      [small.planId],
      [small.planId, large.planId],
    ]);
    ok(await large.approve(second));
    expect(refused(await large.execute(), 422, 'approval_required').detail).toMatch('"cfo"');
    ok(await large.approve(cfo));
    ok(await large.execute());
  });

  test('somebody who leaves the group no longer meets it, even as the execution waits for them', async () => {
    const { staff, first, cfo, draft } = await withTiers();
    const run = await draft([pay('60000')]);
    for (const who of [first, cfo]) ok(await run.approve(who));
    const release = await it.world.hold('SELECT FROM plans WHERE id = $1 FOR UPDATE', [run.planId]);
    const executing = run.execute();
    await it.world.untilBlocked();
    await staff.appoint(cfo.email);
    await release();
    refused(await executing, 422, 'approval_required');
    expect(await run.standing()).toMatchObject({ missingGroups: ['cfo'], satisfiable: false });
  });

  test('a policy that commits while the execution waits for its plan applies to it', async () => {
    const { staff, first, draft } = await withTiers();
    const run = await draft();
    ok(await run.approve(first));
    const release = await it.world.hold('SELECT FROM plans WHERE id = $1 FOR UPDATE', [run.planId]);
    const executing = run.execute();
    await it.world.untilBlocked();
    await staff.policy({ approvals: 2 });
    await release();
    refused(await executing, 422, 'approval_required');
  });

  test('a rate cannot bring a plan under a limit, and a swap counts by what it sells', async () => {
    const { api, draft } = await withTiers();
    await setRates(api, { USD: '1000000' });
    const [selling, buying] = [
      await draft([swap('EUR', 'USD', { amount: '50001' })]),
      await draft([swap('EUR', 'USD', { buyAmount: '60000' })]),
    ];
    const required = () =>
      Promise.all([selling, buying].map(async (run) => (await run.standing()).required));
    expect(await required()).toEqual([2, 1]);
    await setRates(api, { USD: '1' });
    expect(await required()).toEqual([2, 2]);
  });

  test('a rule on an account fits its plans, loans from it, and payments from its bank account', async () => {
    const { api, staff, company, draft, list } = await openOffice(it, 0);
    const [sharer, outsider] = await times(2, () => openAccount(api, { EUR: '10' }));
    await list(company.bankAccountId, [company.account, sharer]);
    await staff.policy({ accounts: [company.account], approvals: 2 });
    const cases = [
      [[transfer('1')], company.account, 2],
      [[{ type: 'borrow', asset: 'EUR', amount: '1', from: company.account }], outsider, 2],
      [[pay('1')], sharer, 2],
      [[transfer('1')], sharer, 0],
      [[transfer('1', 'EUR', company.account)], outsider, 0],
    ];
    for (const [steps, account, required] of cases)
      expect((await (await draft(steps, account)).standing()).required, JSON.stringify(steps)).toBe(
        required,
      );
  });

  test('a rule on an account covers its bank account when that is added again, in another currency or spelling', async () => {
    const { api, staff, company, draft } = await openOffice(it, 0);
    await staff.policy({ accounts: [company.account], approvals: 2 });
    const domestic = { accountNumber: company.IBAN.slice(12), BIC: 'COBADEFF' };
    for (const [asset, number, required] of [
      ['USD', { IBAN: company.IBAN }, 2],
      ['EUR', domestic, 2],
      ['EUR', {}, 0],
    ]) {
      const account = await openAccount(api);
      ok(await postBankAccount(api, [account], { asset, ...number }), 201);
      expect(
        (await (await draft([pay('1', asset)], account)).standing()).required,
        JSON.stringify(number),
      ).toBe(required);
    }
  });

  test('the queue has urgent drafts first, and then the earliest, and never your own', async () => {
    const { api, company, maker, first, draft, queueOf } = await openOffice(it, 1);
    const dated = (executionDate, more?) =>
      draft([pay('1', 'EUR', more)], company.account, { executionDate });
    const [late, today, urgent, soon] = [
      await dated('2099-06-01'),
      await dated(),
      await dated('2099-07-01', { priority: 'urgent' }),
      await dated('2099-01-05'),
    ];
    expect(await queueOf(first)).toEqual([urgent, today, soon, late].map(({ planId }) => planId));
    expect([await queueOf(maker), await queueOf(api)]).toEqual([[], []]);
    // A page goes on behind its cursor, though that draft has been approved meanwhile.
    const { nextCursor } = ok(await first.get('/api/plans?awaiting=me&limit=2'));
    ok(await today.approve(first));
    expect(
      ok(await first.get(`/api/plans?awaiting=me&cursor=${nextCursor}`)).data.map(
        ({ planId }) => planId,
      ),
    ).toEqual([soon.planId, late.planId]);
  });

  test('a policy that cannot be met, or be read, is refused with its cause', async () => {
    const { api, staff } = await openOffice(it, 0);
    const admin = await staff.hire('admin');
    const put = (...rules) => admin.put('/api/policy', { rules });
    for (const [rule, cause] of [
      [{ approvals: 4 }, 'only 3 of the people'],
      [{ approvals: 1, group: 'cfo' }, 'group "cfo"'],
      [{ approvals: 1, accounts: ['nobody'] }, 'named "nobody"'],
    ])
      expect(refused(await put(rule), 422, 'policy_unsatisfiable').detail).toMatch(cause);
    const unreadable = [
      { approvals: 1, over: { EUR: '50.000', XXY: '1' } },
      { group: 'cfo' },
      { approvals: 1, over: {} },
      { approvals: 1, accounts: [] },
      { approvals: 1, limit: 5 },
    ];
    expect(Object.keys(faults(await put(...unreadable))).sort()).toEqual([
      'rules[0].over.EUR',
      'rules[0].over.XXY',
      'rules[1].approvals',
      'rules[2].over',
      'rules[3].accounts',
      'rules[4].limit',
    ]);
    refused(await api.put('/api/policy', { rules: [] }), 403, 'forbidden');
    const before = ok(await api.get('/api/policy'));
    expect(before.rules).toEqual([]);

    ok(await put({ verifiedOnly: true }));
    refused(
      await admin.put('/api/policy', { rules: [], version: before.version }),
      409,
      'changed_meanwhile',
    );
    expect(await listAll(api, '/api/history?subject=policy')).toMatchObject([
      {
        action: 'policy.changed',
        detail: { old: { rules: [] }, new: { rules: [{ verifiedOnly: true }] } },
      },
    ]);
  });

  test('a trial says who would approve a payment under rules that are not in force', async () => {
    const { api, company, cfo } = await withTiers();
    const trial = {
      rules: [{ approvals: 1, group: 'CFO', verifiedOnly: true }],
      account: company.account,
      asset: 'EUR',
      amount: '1',
    };
    expect(ok(await api.post('/api/policy/simulate', trial))).toMatchObject({
      required: 1,
      verifiedOnly: true,
      awaiting: [{ name: cfo.email }],
    });
    expect(ok(await api.get('/api/policy')).rules).toEqual(TIERS);
  });

  test("the commands set groups, the policy and a key's owner, who is a maker of its plans", async () => {
    const { tenant, api, staff, first, second, draft } = await openOffice(it, 0);
    const folder = scratchFolder();
    onTestFinished(folder.remove);
    const setTo = (text) => (
      writeFileSync(`${folder.path}/policy.json`, text),
      it.world.cli('tenants', 'set', tenant, '--policy', `${folder.path}/policy.json`)
    );
    expect(await setTo('{"rules": [{"approvals": -1}]}')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('rules[0].approvals'),
    });
    expect(await setTo(JSON.stringify({ rules: TIERS }))).toMatchObject({
      code: 1,
      stderr: 'error: No approver is in the group "cfo".',
    });
    await it.world.cli(
      'people',
      'add',
      '--tenant',
      tenant,
      '--email',
      second.email,
      '--roles',
      'approver',
      '--groups',
      'CFO, board',
    );
    expect((await setTo(`\uFEFF${JSON.stringify({ rules: TIERS })}`)).stdout).toMatch(
      'policy rules 2',
    );
    expect(ok(await api.get('/api/me')).controls).toMatchObject({
      approvals: 0,
      secondPerson: true,
    });

    const key = client(
      api.url,
      (
        await it.world.cli('keys', 'create', '--tenant', tenant, '--owner', first.email)
      ).stdout.trim(),
    );
    await deposit(api, 'main', 'EUR', '1');
    const run = await draft([transfer('1')], 'main', { by: key });
    refused(await run.approve(first), 403, 'four_eyes_required');
    expect(ok(await run.approve(second)).ownedBy.name).toBe(first.email);
    await staff.set({ fourEyes: true });
    for (const who of [first, await staff.keyOf(first)])
      refused(await run.execute(who), 403, 'four_eyes_required');
    ok(await run.execute());
  });
}
