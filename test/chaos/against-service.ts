import { client } from '../support/client.ts';
import { openBankAccounts } from '../support/payouts.ts';
import { deposit, listAll, ok, pay, plan, setRates, swap, transfer } from '../support/requests.ts';
import { until } from '../support/wait.ts';
import { startFleet } from './fleet.ts';
import { randomStream } from './random.ts';
import { newTally, retryingClient } from './retrying-client.ts';
import { countPlans, storm } from './storm.ts';
import { isRejected, startUnreliableBank } from './unreliable-bank.ts';

const ACCOUNTS = Array.from({ length: 16 }, (_, index) => `account-${index}`);
const OPENING_CENTS = 10_000_000_000;
const STUCK_AFTER_MS = 30_000;

const asAmount = (cents) => `${Math.trunc(cents / 100)}.${String(cents % 100).padStart(2, '0')}`;

/** Creates and executes one plan, and says what it must have done to the balances. */
async function operate(post, name, random) {
  const from = random.below(ACCOUNTS.length);
  const [account, payee] = [
    ACCOUNTS[from],
    ACCOUNTS[(from + 1 + random.below(ACCOUNTS.length - 1)) % ACCOUNTS.length],
  ];
  const [cents, paysOut] = [1 + random.below(9999), random.oneIn(8)];
  const amount = asAmount(cents);
  const steps = [
    swap('EUR', 'USD', { amount }),
    transfer({ step: 0 }, 'USD', payee),
    ...(paysOut ? [pay(amount)] : []),
  ];
  const { planId } = await post('/api/plans', plan(steps, { creator: name, account }), {
    key: name,
  });
  const { executionId } = await post(`/api/plans/${planId}/execute`, undefined, { key: name });
  const paid = paysOut && !isRejected(amount) ? cents : 0;
  return {
    planId,
    executionId,
    paysOut,
    effects: [
      [`${account} EUR`, -cents - paid],
      [`${payee} USD`, 2 * cents],
    ],
  };
}

async function countWrongBalances(api, operations) {
  const expected = new Map(ACCOUNTS.map((name) => [`${name} EUR`, OPENING_CENTS]));
  for (const [pocket, cents] of operations.flatMap(({ effects }) => effects))
    expected.set(pocket, (expected.get(pocket) ?? 0) + cents);
  const accounts = new Map(
    (await listAll(api, '/api/accounts')).map(({ name, balances }) => [name, balances]),
  );
  return [...expected].filter(([pocket, cents]) => {
    const [name, asset] = pocket.split(' ');
    return accounts.get(name)[asset]?.available !== asAmount(cents);
  }).length;
}

async function countBreaches({ world, crashes }, api, bank, { operations, tally }) {
  const executions = new Set((await world.sql('SELECT id FROM executions')).map(({ id }) => id));
  const finalEvents = (await listAll(api, '/api/events')).filter(({ type }) =>
    ['plan.completed', 'plan.failed'].includes(type),
  );
  return {
    ...(await countPlans(world, operations)),
    'acknowledged executions lost': operations.filter(
      ({ executionId }) => !executions.has(executionId),
    ).length,
    'wrong balances': await countWrongBalances(api, operations),
    'final events missing or doubled': Math.abs(finalEvents.length - operations.length),
    'differing answers to one key': tally.differingAnswers,
    'keys stuck past 30 s': Number(Math.max(tally.longestMs, tally.longestHoldMs) > STUCK_AFTER_MS),
    'answers of 500': tally.serverErrors,
    'processes that crashed': crashes.length,
    'bank files missing or doubled': Math.abs(
      bank.files.size - operations.filter(({ paysOut }) => paysOut).length,
    ),
    'bank files with two sets of bytes': [...bank.files.values()].filter(
      ({ bodies }) => bodies.size > 1,
    ).length,
    'failed audits': (await world.cli('audit')).code,
  };
}

/** Two APIs and two workers, under every fault. Every count in `breaches` must be zero. */
export async function chaosAgainstService(options) {
  const [fleet, bank] = [
    await startFleet(),
    await startUnreliableBank(randomStream(options.seed, 'bank')),
  ];
  try {
    await fleet.world.cli('migrate');
    const env = { BANK_URL: bank.url, BANK_TENANT: 'chaos' };
    for (const role of ['api', 'api', 'worker', 'worker'])
      await fleet.add(fleet[`${role}s`], env, ['--role', role]);
    const urls = fleet.apis.map(({ server }) => server.url);
    const api = client(urls[0], await fleet.world.apiKey('chaos'));
    const bankTally = newTally();
    bank.post = retryingClient(urls, api.apiKey, randomStream(options.seed, 'uploads'), bankTally);
    await setRates(api, { USD: '2' });
    await openBankAccounts(api, 'EUR');
    for (const name of ACCOUNTS) {
      ok(await api.post('/api/accounts', { name }), 201);
      await deposit(api, name, 'EUR', asAmount(OPENING_CENTS));
    }

    const result = await storm(fleet, api.apiKey, options, operate);
    await until(
      'every payment is final',
      async () => (await fleet.world.count("plans WHERE status = 'pending'")) === 0,
      180,
    );
    const failedUpload = (await Promise.all(bank.uploads)).find(
      (outcome) => outcome instanceof Error,
    );
    if (failedUpload) throw failedUpload;
    result.tally.serverErrors += bankTally.serverErrors;
    const breaches = await countBreaches(fleet, api, bank, result);
    return { ...result, bank, breaches, crashes: fleet.crashes };
  } finally {
    await fleet.stop();
    bank.close();
  }
}
