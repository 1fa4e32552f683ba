import { openCompany, postBankAccount } from './bank-accounts.ts';
import { staffOf } from './people.ts';
import { listAll, newKey, ok, pay, plan } from './requests.ts';
import { times } from './wait.ts';

/** A tenant that requires approvals, with a company, a preparer who is an approver too, and two more approvers. */
export async function openOffice(it, approvals = 2) {
  const tenant = newKey();
  const [api, staff] = [await it.tenant(tenant), staffOf(it.world, it.server.url, tenant)];
  await staff.set({ approvals });
  const company = await openCompany(api);
  const maker = await staff.hire('preparer', 'approver');
  const [first, second] = await times(2, () => staff.hire('approver'));

  async function draft(
    steps = [pay('100')],
    account = company.account,
    { by = maker, ...more } = {},
  ) {
    const { planId, planHash } = ok(
      await by.post('/api/plans', plan(steps, { account, ...more })),
      201,
    );
    const path = `/api/plans/${planId}`;
    const standing = async () => ok(await api.get(`${path}/approvals`));
    return {
      planId,
      path,
      standing,
      approve: (who, more = {}) => who.post(`${path}/approve`, { planHash, ...more }),
      simulate: (who = api) => who.post(`${path}/simulate`),
      execute: (who = api, body?) => who.post(`${path}/execute`, body),
      approvers: async () => (await standing()).approvals.map(({ actor }) => actor.name),
      lapses: async () => (await standing()).lapsed.map(({ why }) => why),
      actions: async () =>
        (await listAll(api, `/api/history?subject=${planId}`))
          .map(({ action }) => action)
          .reverse(),
    };
  }
  /** Approved by both, and executed. */
  async function paid(steps?, account?, more?) {
    const run = await draft(steps, account, more);
    for (const who of [first, second]) ok(await run.approve(who));
    return ok(await run.execute());
  }
  /** Sees the request through, if it has become a proposal. */
  async function seconded(answer) {
    if (answer.status !== 202) return answer.json;
    return ok(await first.post(`/api/proposals/${answer.json.proposalId}/approve`)).result;
  }
  async function list(bankAccountId, accounts) {
    const changed = await seconded(
      await api.patch(`/api/bank-accounts/${bankAccountId}`, { accounts }),
    );
    if (changed.error) throw new Error(changed.detail);
  }
  async function moveCompany() {
    await list(company.bankAccountId, []);
    return ok(await postBankAccount(api, [company.account]), 201);
  }
  const idsIn = async (who, query) =>
    (await listAll(who, `/api/plans?${query}`, 1)).map(({ planId }) => planId);
  const awaiting = (value = true) => idsIn(api, `awaitingApproval=${value}`);
  const queueOf = (who) => idsIn(who, 'awaiting=me');
  return {
    tenant,
    api,
    staff,
    company,
    maker,
    first,
    second,
    draft,
    paid,
    seconded,
    list,
    moveCompany,
    awaiting,
    queueOf,
  };
}
