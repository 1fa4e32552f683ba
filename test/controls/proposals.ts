import { expect, test } from 'vitest';
import { releaseFileOf } from '../support/bank-accounts.ts';
import { statusReport } from '../support/bank-messages.ts';
import { openOffice } from '../support/office.ts';
import { paymentNow, resolve, tell } from '../support/payouts.ts';
import {
  availableIn,
  listAll,
  newKey,
  ok,
  openAccount,
  pay,
  refused,
} from '../support/requests.ts';
import { times } from '../support/wait.ts';

function proposed(answer) {
  const { proposalId, status } = ok(answer, 202);
  expect(status).toBe('pending');
  const path = `/api/proposals/${proposalId}`;
  return {
    proposalId,
    read: async (who) => ok(await who.get(path)),
    approve: (who) => who.post(`${path}/approve`),
    reject: (who) => who.post(`${path}/reject`, { reason: 'Not so' }),
  };
}

const INVOICE = [pay('100', 'EUR', { remittance: 'RE-1001' })];

export function proposals(it) {
  async function withPayment(approvals = 1) {
    const office = await openOffice(it, approvals);
    const [payment] = (await office.paid(INVOICE)).payments;
    await releaseFileOf(office.api, payment);
    const funds = () => availableIn(office.api, office.company.account);
    return {
      ...office,
      payment,
      funds,
      accountant: await office.staff.hire('accountant', 'approver'),
    };
  }
  const debitRule = ({ bankAccountId, account }, more?) => ({
    bankAccountId,
    account,
    direction: 'debit',
    text: 'Fee',
    ...more,
  });

  test('resolving waits for somebody else, is done once, and the next payment of the invoice is warned of', async () => {
    const { api, first, second, accountant, payment, funds, draft } = await withPayment(2);
    const proposal = proposed(await resolve(accountant, payment, 'rejected'));
    expect(await proposal.read(api)).toMatchObject({
      action: 'payment.resolve',
      subject: payment.paymentId,
      proposedBy: { name: accountant.email },
      approvals: [],
      required: 1,
      detail: { status: 'rejected', amount: '100.00' },
    });
    refused(await proposal.approve(accountant), 403, 'four_eyes_required');
    refused(await proposal.approve(api), 403, 'forbidden');
    expect([await funds(), (await paymentNow(api, payment)).status]).toEqual([
      '99900.00',
      'submitted',
    ]);
    expect(await listAll(api, `/api/history?subject=${payment.paymentId}`)).toEqual([]);

    const answers = await times(4, (n) => proposal.approve(n % 2 ? first : second));
    expect(answers.map(({ json }) => json.error ?? json.result.status).sort()).toEqual([
      ...Array(3).fill('proposal_decided'),
      'rejected',
    ]);
    expect(await funds()).toBe('100000.00');
    expect(await listAll(api, `/api/history?subject=${payment.paymentId}`)).toMatchObject([
      {
        action: 'payment.resolved',
        actor: { name: accountant.email },
        detail: { proposalId: proposal.proposalId },
      },
    ]);
    expect(ok(await (await draft(INVOICE)).simulate()).warnings).toContainEqual(
      expect.objectContaining({
        code: 'refunded_before',
        refundedBy: expect.objectContaining({ name: accountant.email }),
      }),
    );
  });

  test('a request that would be refused is refused at once, and leaves nothing', async () => {
    const { api, company, paid } = await openOffice(it, 1);
    const [payment] = (await paid()).payments;
    const before = ok(await api.get('/api/history'));
    refused(await resolve(api, payment, 'settled'), 409, 'payment_not_submitted');
    refused(
      await api.post('/api/bank/rules', debitRule(company, { account: 'nobody' })),
      422,
      'item_mismatch',
    );
    refused(
      await api.patch(`/api/bank-accounts/${company.bankAccountId}`, {
        accounts: [],
        version: 'old',
      }),
      409,
      'changed_meanwhile',
    );
    expect([ok(await api.get('/api/history')), await listAll(api, '/api/proposals')]).toEqual([
      before,
      [],
    ]);
  });

  test('it is not carried out once its subject has changed, and stays pending', async () => {
    const { api, first, accountant, payment, funds } = await withPayment();
    const proposal = proposed(await resolve(accountant, payment, 'rejected'));
    await tell(api, statusReport([[payment, 'ACSC']]));
    refused(await proposal.approve(first), 409, 'changed_meanwhile');
    expect([await proposal.read(api), await funds()]).toMatchObject([
      { status: 'pending', approvals: [] },
      '99900.00',
    ]);
  });

  test('an approver or the proposer rejects it, and so does removing the proposer', async () => {
    const { api, staff, company, first } = await openOffice(it, 1);
    const [proposer, colleague] = await times(2, () => staff.hire('accountant'));
    const key = await staff.keyOf(proposer);
    const [a, b, c, d] = await Promise.all(
      [proposer, proposer, proposer, key].map(async (who) =>
        proposed(await who.post('/api/bank/rules', debitRule(company))),
      ),
    );
    for (const who of [colleague, api]) refused(await a.reject(who), 403, 'forbidden');
    expect(ok(await a.reject(proposer))).toMatchObject({ status: 'rejected', reason: 'Not so' });
    ok(await b.reject(first));
    await staff.remove(proposer.email);
    for (const proposal of [a, b, c, d])
      refused(await proposal.approve(first), 409, 'proposal_decided');
    expect(await listAll(api, '/api/proposals?status=rejected', 3)).toHaveLength(4);
    expect(await listAll(api, '/api/bank/rules')).toEqual([]);
  });

  test("a key's owner cannot approve what it proposed, and a retry makes one proposal", async () => {
    const { api, staff, company, first, second } = await openOffice(it, 1);
    const [owned, key] = [await staff.keyOf(first), newKey()];
    const send = () => owned.post('/api/bank/rules', debitRule(company), { key });
    const proposal = proposed(await send());
    expect(await send()).toMatchObject({ status: 202, replayed: true });
    refused(await proposal.approve(first), 403, 'four_eyes_required');
    const { result } = ok(await proposal.approve(second));
    expect([
      await listAll(api, '/api/bank/rules'),
      (await listAll(api, '/api/proposals')).length,
    ]).toEqual([[result], 1]);
  });

  test('a keyed proposal does not fail open', async () => {
    const { api, payment } = await withPayment();
    const release = await it.world.hold('LOCK idempotency_keys');
    const answer = await api.post(
      `/api/payments/${payment.paymentId}/resolve`,
      { status: 'rejected', note: 'n' },
      { key: newKey() },
    );
    await release();
    refused(answer, 503, 'idempotency_store_unavailable');
    expect(await listAll(api, '/api/proposals')).toEqual([]);
  });

  test('only a rule for debits, and taking an account off a bank account, need one', async () => {
    const { api, company, first } = await openOffice(it, 1);
    const [path, other] = [`/api/bank-accounts/${company.bankAccountId}`, await openAccount(api)];
    ok(await api.post('/api/bank/rules', debitRule(company, { direction: 'credit' })), 201);
    ok(await api.patch(path, { label: 'Main', accounts: [company.account, other] }));
    const proposal = proposed(await api.patch(path, { label: 'Other', accounts: [other] }));
    expect(ok(await api.get(path)).label).toBe('Main');
    expect(ok(await proposal.approve(first)).result).toMatchObject({
      label: 'Other',
      accounts: [other],
    });
  });

  test('a change of policy needs all that the policy can ask, and its proposer is never enough', async () => {
    const { api, staff, first, second } = await openOffice(it, 0);
    const admin = await staff.hire('admin', 'approver');
    const put = (...rules) => admin.put('/api/policy', { rules });
    ok(await put({ approvals: 1 }));
    await staff.appoint(second.email, 'cfo');
    refused(await put({ approvals: 9 }), 422, 'policy_unsatisfiable');
    const tiers = [{ over: { EUR: '5' }, approvals: 2, group: 'cfo' }];
    const [tighter, rival] = [proposed(await put(...tiers)), proposed(await put())];
    refused(await tighter.approve(admin), 403, 'four_eyes_required');
    expect(ok(await tighter.approve(first))).toMatchObject({
      status: 'approved',
      result: { rules: tiers },
    });
    refused(await rival.approve(second), 409, 'changed_meanwhile');

    const looser = proposed(await put());
    expect(ok(await looser.approve(first))).toMatchObject({
      status: 'pending',
      missing: 1,
      missingGroups: ['cfo'],
    });
    expect(ok(await api.get('/api/policy')).rules).toEqual(tiers);
    expect(
      ok(await second.get('/api/waiting')).proposals.first.map(({ proposalId }) => proposalId),
    ).toContain(looser.proposalId);
    ok(await looser.approve(second));
    expect(ok(await api.get('/api/me')).controls.secondPerson).toBe(false);
  });

  test('the approval of somebody who has been removed does not count towards it', async () => {
    const { staff, maker, first, second } = await openOffice(it, 2);
    const proposal = proposed(
      await (await staff.hire('admin')).put('/api/policy', { rules: [{ approvals: 1 }] }),
    );
    for (let again = 0; again < 2; again++)
      expect(ok(await proposal.approve(first)).status).toBe('pending');
    await staff.remove(first.email);
    expect(ok(await proposal.approve(second))).toMatchObject({
      status: 'pending',
      approvals: [{ actor: { name: second.email } }],
    });
    expect(ok(await proposal.approve(maker)).status).toBe('approved');
  });

  test('rival proposals that are approved at once leave one of them done', async () => {
    const { api, first, second, accountant, payment, funds } = await withPayment();
    const rivals = [
      proposed(await resolve(accountant, payment, 'rejected')),
      proposed(await resolve(accountant, payment, 'settled')),
    ];
    const answers = await Promise.all([rivals[0].approve(first), rivals[1].approve(second)]);
    expect(answers.map(({ json }) => json.error ?? json.status).sort()).toEqual([
      'approved',
      'changed_meanwhile',
    ]);
    expect(await funds()).toBe(
      (await paymentNow(api, payment)).status === 'settled' ? '99900.00' : '100000.00',
    );
  });
}
