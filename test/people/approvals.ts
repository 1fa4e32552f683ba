import { expect, test } from 'vitest';
import { openOffice } from '../support/office.ts';
import { expectCleanAudit } from '../support/fixture.ts';
import { deposit, listAll, ok, pay, refused, transfer } from '../support/requests.ts';
import { times } from '../support/wait.ts';

export function approvals(it) {
  const newOffice = (approvals?) => openOffice(it, approvals);

  test('a plan waits for that many other people, each of whom counts once', async () => {
    const { api, company, maker, first, second, draft, awaiting } = await newOffice();
    const [run, other] = [await draft(), await draft([transfer('1')])];
    refused(await run.approve(api), 403, 'forbidden');
    refused(await run.approve(maker), 403, 'four_eyes_required');
    refused(await run.approve(first, { planHash: '0x00' }), 422, 'plan_hash_mismatch');
    refused(await run.approve(first, { planHash: null }), 400, 'validation_failed');
    for (const answer of await times(5, () => run.approve(first)))
      expect(ok(answer).approvals).toHaveLength(1);
    expect(refused(await run.execute(), 422, 'approval_required').detail).toMatch('1 of the 2');
    expect(ok(await first.post(`${run.path}/simulate`)).bankAccounts).toMatchObject([
      { IBAN: company.IBAN },
    ]);
    expect(await awaiting()).toEqual([other.planId, run.planId]);

    expect(ok(await run.approve(second))).toMatchObject({
      required: 2,
      createdBy: { type: 'person', name: maker.email },
      approvals: [{ actor: { name: first.email } }, { actor: { name: second.email } }],
    });
    expect([await awaiting(), await awaiting(false)]).toEqual([[other.planId], [run.planId]]);
    refused(await other.execute(), 422, 'approval_required');
    const { executionId } = ok(await run.execute(second));
    expect(refused(await run.approve(first), 409, 'plan_already_executed')).toMatchObject({
      executionId,
    });
    ok(await first.post(`${other.path}/abort`));
    refused(await other.approve(first), 409, 'plan_aborted');
    expect(await awaiting()).toEqual([]);

    expect(await run.actions()).toEqual([
      'plan.created',
      'plan.approved',
      'plan.approved',
      'plan.executed',
    ]);
    const events = ok(await api.get('/api/events')).data.filter(
      ({ type }) => type === 'plan.approved',
    );
    expect(events.map(({ data }) => data.actor.name).sort()).toEqual(
      [first.email, second.email].sort(),
    );
  });

  test('with none required nothing waits, and four-eyes holds for people', async () => {
    const { staff, maker, first, draft, awaiting } = await newOffice(0);
    await staff.set({ fourEyes: true });
    const run = await draft();
    expect(await awaiting()).toEqual([]);
    refused(await run.execute(maker), 403, 'four_eyes_required');
    ok(await run.execute(first));
  });

  test('an approval counts while the same bank accounts would pay', async () => {
    const { company, first, draft, list, moveCompany, awaiting } = await newOffice(1);
    const [run, internal] = [await draft(), await draft([transfer('1')])];
    const seen = { bankAccountIds: [company.bankAccountId] };
    ok(await run.approve(first, seen));
    ok(await internal.approve(first));
    const moved = await moveCompany();
    expect([await run.approvers(), await awaiting()]).toEqual([[], [run.planId]]);
    expect(refused(await run.execute(), 422, 'approval_required').detail).toMatch(
      'other bank accounts',
    );
    refused(await run.approve(first, seen), 422, 'bank_accounts_changed');
    ok(await internal.execute());

    await list(moved.bankAccountId, []);
    expect(refused(await run.approve(first), 422, 'bank_account_missing').step).toBe(0);
    await list(company.bankAccountId, [company.account]);
    expect(ok(await run.execute()).payments[0].bankAccountId).toBe(company.bankAccountId);
  });

  test('a new default, or a new bank for the same number, needs approving again; a new name does not', async () => {
    const { api, first, draft } = await newOffice(1);
    const own = { name: 'Example Inc', accountNumber: '12345678', BIC: 'CHASUS33' };
    const setDefault = async (changes) =>
      ok(await api.put('/api/bank/accounts/USD', { ...own, ...changes }));
    await setDefault({});
    await deposit(api, 'main', 'USD', '10');
    const run = await draft([pay('1', 'USD')], 'main');
    ok(await run.approve(first));
    await setDefault({ name: 'Example Holdings Inc' });
    expect(await run.approvers()).toEqual([first.email]);
    for (const changes of [{ BIC: 'CITIUS33' }, { accountNumber: '87654321' }]) {
      await setDefault(changes);
      refused(await run.execute(), 422, 'approval_required');
      expect(ok(await run.approve(first)).approvals).toHaveLength(1);
    }
    ok(await run.execute());
  });

  test('an approval ends for good with the role, but an executed plan keeps its own', async () => {
    const { staff, maker, first, second, draft } = await newOffice();
    const [run, done] = [await draft(), await draft([pay('7')])];
    for (const each of [run, done]) for (const who of [first, second]) ok(await each.approve(who));
    await staff.add(first.email, 'approver', 'accountant');
    ok(await done.execute());

    await staff.add(first.email, 'viewer');
    expect(await run.approvers()).toEqual([second.email]);
    for (const { email } of [second, maker]) await staff.remove(email);
    for (const { email } of [first, second, maker]) await staff.add(email, 'approver');
    expect(await run.approvers()).toEqual([]);
    refused(await run.execute(), 422, 'approval_required');
    refused(await run.approve(await staff.signIn(maker.email)), 403, 'four_eyes_required');
    expect(await done.approvers()).toEqual([first.email, second.email]);
    for (const who of [first, await staff.signIn(second.email)]) ok(await run.approve(who));
    ok(await run.execute());
  });

  /** Makes the requests wait for the plan's lock in the order given, and then lets them go. */
  async function inTurn({ planId }, ...sends) {
    const release = await it.world.hold('SELECT FROM plans WHERE id = $1 FOR UPDATE', [planId]);
    const answers = [];
    for (const send of sends) {
      answers.push(send());
      await it.world.untilBlocked(answers.length);
    }
    await release();
    return (await Promise.all(answers)).map(({ status, json }) => json.error ?? status);
  }

  test('approving races executing and aborting, in either order', async () => {
    const { api, first, second, draft } = await newOffice(1);
    const [a, b, c, d] = await times(4, () => draft());
    const abort = (run) => () => api.post(`${run.path}/abort`);
    expect(await inTurn(a, () => a.approve(first), a.execute)).toEqual([200, 200]);
    expect(await a.actions()).toEqual(['plan.created', 'plan.approved', 'plan.executed']);
    expect(await inTurn(b, b.execute, () => b.approve(first))).toEqual(['approval_required', 200]);
    expect(await inTurn(b, b.execute, () => b.approve(second))).toEqual([
      200,
      'plan_already_executed',
    ]);
    expect(await inTurn(c, abort(c), () => c.approve(first))).toEqual([200, 'plan_aborted']);
    expect(await c.actions()).toEqual(['plan.created', 'plan.aborted']);
    expect(await inTurn(d, () => d.approve(first), abort(d))).toEqual([200, 200]);
    refused(await d.execute(), 409, 'plan_aborted');
  });

  test('approving and executing race a change of bank account, and only an approved one pays', async () => {
    const { api, first, draft, moveCompany } = await newOffice(1);
    const runs = await times(12, () => draft());
    const approveAndExecute = async (run) => (await run.approve(first), run.execute());
    const racing = runs.map(approveAndExecute);
    await Promise.race(racing);
    await moveCompany();
    const answers = await Promise.all(racing);
    for (const [index, { status, json }] of answers.entries()) {
      const history = await listAll(api, `/api/history?subject=${runs[index].planId}`);
      const approved = history.find(({ action }) => action === 'plan.approved')?.detail
        .bankAccountIds;
      if (status === 200) expect([json.payments[0].bankAccountId]).toEqual(approved);
      else expect(json.error).toBe('approval_required');
    }

    // The change commits while the execution waits for the funds.
    const office = await newOffice(1);
    const run = await office.draft();
    ok(await run.approve(office.first));
    const release = await it.world.hold('SELECT FROM accounts WHERE name = $1 FOR NO KEY UPDATE', [
      office.company.account,
    ]);
    const executing = run.execute();
    await it.world.untilBlocked();
    await office.moveCompany();
    await release();
    refused(await executing, 422, 'approval_required');
  });

  test('a removal either beats an approval and an execution, or waits for them', async () => {
    const { staff, company, first, second, draft } = await newOffice(1);
    const run = await draft();
    let release = await it.world.hold('SELECT FROM plans WHERE id = $1 FOR UPDATE', [run.planId]);
    const approving = run.approve(first);
    await it.world.untilBlocked();
    await staff.remove(first.email);
    await release();
    refused(await approving, 403, 'forbidden');

    ok(await run.approve(second));
    release = await it.world.hold('SELECT FROM accounts WHERE name = $1 FOR NO KEY UPDATE', [
      company.account,
    ]);
    const executing = run.execute();
    await it.world.untilBlocked();
    const removing = staff.remove(second.email);
    await it.world.untilBlocked(2);
    await release();
    ok(await executing);
    await removing;
    await expectCleanAudit(it.world);
  });
}
