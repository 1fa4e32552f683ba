import { ENTRY, runToEnd } from '../support/processes.ts';
import { listAll, ok } from '../support/requests.ts';
import { asAmount } from './book-keeping-bank.ts';
import { closeMonths } from './closing.ts';
import { ACCOUNTS, OPENING_CENTS } from './group.ts';
import { countPlans } from './storm.ts';

const STUCK_AFTER_MS = 30_000;
// The soak's books take minutes.
const AUDIT_TIMEOUT_MS = 1_800_000;
const FINAL_EVENTS = ['plan.completed', 'plan.failed', 'plan.partially_completed'];

const count = (items, isCounted) => items.filter(isCounted).length;

async function countWrongBalances(api, operations) {
  const expected = new Map(
    ACCOUNTS.flatMap((name) => ['EUR', 'GBP'].map((asset) => [`${name} ${asset}`, OPENING_CENTS])),
  );
  for (const { effects } of operations) {
    for (const [pocket, cents] of effects)
      expected.set(pocket, (expected.get(pocket) ?? 0) + cents);
  }
  const accounts = new Map(
    (await listAll(api, '/api/accounts')).map(({ name, balances }) => [name, balances]),
  );
  return count([...expected], ([pocket, cents]) => {
    const [name, asset] = pocket.split(' ');
    return accounts.get(name)[asset]?.available !== asAmount(cents);
  });
}

/** Follows the feed as a client would, keeping only a count for each plan. */
async function countWrongEvents(api, operations) {
  const [finals, waits] = [new Map(), new Map()];
  for (let cursor = ''; cursor !== null;) {
    const page = ok(await api.get(`/api/events?limit=500&cursor=${cursor}`));
    for (const { type, data } of page.data) {
      if (type === 'plan.awaiting_approval')
        waits.set(data.planId, (waits.get(data.planId) ?? 0) + 1);
      if (FINAL_EVENTS.includes(type)) finals.set(data.planId, (finals.get(data.planId) ?? 0) + 1);
    }
    cursor = page.nextCursor;
  }
  return count(
    operations,
    ({ planId, needsApproval }) =>
      finals.get(planId) !== 1 || (waits.get(planId) ?? 0) !== Number(needsApproval),
  );
}

/** The bank's balance is the bank's own, and all that sets it apart from the ledger is in open lines. */
async function differsAsInjected(api, { bank, bankAccountId }) {
  const { json: report } = await api.get(`/api/bank-accounts/${bankAccountId}/reconciliation`);
  const [injected, balance] = [bank.injectedCents, bank.balanceCents].map(asAmount);
  const { openLines, ...otherCauses } = report.causes ?? {};
  const isRight =
    report.bankBalance === balance &&
    [report.difference, openLines].every((amount) => amount === injected) &&
    Object.values(otherCauses).every((amount) => amount === '0.00');
  if (!isRight) console.error(`The bank holds ${balance} and injected ${injected}, but:`, report);
  return isRight;
}

async function countBreachesAtBanks(world, api, companies, operations) {
  const files = new Map(companies.flatMap(({ bank }) => [...bank.files]));
  const expected = new Set(operations.flatMap(({ messageId }) => messageId ?? []));
  const doubled = new Set(companies.flatMap(({ bank }) => [...bank.debitedTwice]));
  const flagged = new Set(
    (await listAll(api, '/api/payments?needsAttention=true'))
      .filter(({ attentionReason }) => attentionReason === 'debited_twice')
      .map(({ endToEndId }) => endToEndId),
  );
  const differences = await Promise.all(companies.map((each) => differsAsInjected(api, each)));
  const unreadable = (await listAll(api, '/api/bank/connections')).flatMap((one) => one.unreadable);
  for (const { name, error } of unreadable) console.error(`${name} is unreadable: ${error}`);
  return {
    'bank files never taken': count([...expected], (id) => !files.get(id)?.timesTaken),
    'bank files taken twice': count([...files.values()], ({ timesTaken }) => timesTaken > 1),
    'bank files that no client asked for': count([...files.keys()], (id) => !expected.has(id)),
    'bank files with two sets of bytes': count(
      [...files.values()],
      ({ hashes }) => hashes.size > 1,
    ),
    'inbox files left unreadable': unreadable.length,
    'payments left open': await world.count(
      "payments WHERE status IN ('queued', 'submitted', 'accepted')",
    ),
    'double debits not flagged': count([...doubled], (id) => !flagged.has(id)),
    'single debits flagged as double': count([...flagged], (id) => !doubled.has(id)),
    'bank accounts that differ by other than was injected': count(differences, (is) => !is),
  };
}

async function countFailedAudits({ databaseUrl }) {
  const { code, stdout, stderr } = await runToEnd(
    process.execPath,
    [ENTRY, 'audit'],
    { DATABASE_URL: databaseUrl },
    { timeout: AUDIT_TIMEOUT_MS },
  );
  if (code !== 0) console.error(`The audit ended with ${code}: ${stdout}${stderr}`);
  return Number(code !== 0);
}

/** Compares the database and the banks' books with what the clients were told. */
export async function countBreaches(
  { world, crashes, loggedErrors, restores },
  api,
  companies,
  { operations, tally },
) {
  const approved = new Set(
    (await world.sql('SELECT plan_id FROM approvals WHERE is_used')).map((row) => row.plan_id),
  );
  if (tally.longestHoldMs > STUCK_AFTER_MS)
    console.error(`The longest transaction: ${tally.longestHold}`);
  const executions = new Map(
    (await world.sql('SELECT id, plan_id FROM executions')).map((row) => [row.id, row.plan_id]),
  );
  return {
    ...(await countPlans(world, operations)),
    'acknowledged executions lost': count(
      operations,
      ({ planId, executionId }) => executions.get(executionId) !== planId,
    ),
    'large plans executed with no approval': count(
      operations,
      ({ planId, needsApproval }) => needsApproval && !approved.has(planId),
    ),
    'wrong balances': await countWrongBalances(api, operations),
    "plans' events missing or doubled": await countWrongEvents(api, operations),
    'differing answers to one key': tally.differingAnswers,
    'writes that bypassed their key': tally.bypasses,
    'keys stuck past 30 s': Number(Math.max(tally.longestMs, tally.longestHoldMs) > STUCK_AFTER_MS),
    'answers of 500': tally.serverErrors,
    'kinds of internal error logged': loggedErrors.size,
    'processes that crashed': crashes.length,
    ...(await countBreachesAtBanks(world, api, companies, operations)),
    ...restores.breaches,
    ...(await closeMonths(api, companies)),
    'failed audits': await countFailedAudits(world),
  };
}
