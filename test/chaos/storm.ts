import { sleep, times } from '../support/wait.ts';
import { BACKUP_PROGRAMS } from './backup.ts';
import { checkingClient } from './checking-client.ts';
import { injectFaults } from './faults.ts';
import { randomStream } from '../support/random.ts';
import { newTally, retryingClient } from './retrying-client.ts';

const CLIENTS = 64;
// A run that is this much slower than usual is given up, and reported as too small.
const maxDurationMs = ({ plans, faults }) => 300_000 + 10 * plans + 10_000 * faults;
// No key or account can be held for longer than the transaction that holds it. One that only reads, such as `audit`, holds none.
const OLDEST_TRANSACTION = `
  SELECT 1000 * extract(epoch FROM clock_timestamp() - xact_start)::float8 AS ms,
    concat_ws(', ', application_name, state, wait_event, left(query, 300)) AS what
  FROM pg_stat_activity WHERE backend_type = 'client backend' AND application_name <> ALL ($1)
    AND (backend_xid IS NOT NULL OR pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND granted))
  ORDER BY xact_start LIMIT 1`;
const OWN_SESSIONS = ['test', ...BACKUP_PROGRAMS];

/** Runs the clients and the faults together, until there have been enough plans and enough faults. */
export async function storm(fleet, apiKey, options, operate) {
  const urls = fleet.apis.map(({ server }) => server.url);
  const [tally, operations, deadline] = [
    newTally(),
    [],
    performance.now() + maxDurationMs(options),
  ];
  let isOver = false;

  /** Spreads the faults over the plans, so that the last ones meet a full database. */
  async function nextIsDue(injected) {
    const isOn = () => !isOver && performance.now() < deadline;
    const plansDue = (options.plans * injected) / (options.faults || 1);
    while (isOn() && operations.length < (injected < options.faults ? plansDue : options.plans))
      await sleep(50);
    options.onProgress?.(operations.length, injected);
    return isOn() && injected < options.faults;
  }

  const clients = times(options.clients ?? CLIENTS, async (index) => {
    const random = randomStream(options.seed, `client ${index}`);
    const send = retryingClient(urls, apiKey, random, tally, fleet.spells);
    const checking = checkingClient(send, fleet, tally);
    for (let count = 0; !isOver; count++) {
      const name = `chaos-${index}-${count}-${options.seed}`;
      operations.push({
        name,
        ...(await operate(checking, name, randomStream(options.seed, name))),
      });
    }
    await checking.repeatIfAsked();
  });
  const injecting = injectFaults(fleet, randomStream(options.seed, 'faults'), options, nextIsDue);
  const watching = (async () => {
    while (!isOver) {
      const [oldest] = await fleet.world.sql(OLDEST_TRANSACTION, [OWN_SESSIONS]).catch(() => []);
      if (oldest?.ms > tally.longestHoldMs)
        [tally.longestHoldMs, tally.longestHold] = [oldest.ms, oldest.what];
      await sleep(250);
    }
  })();
  // A fault that is under way may yet start processes, so it must end before the fleet is stopped.
  const [faults] = await Promise.all(
    [injecting, clients, watching].map((work) => work.finally(() => (isOver = true))),
  ).finally(() => injecting.catch(() => {}));
  return { tally, operations, faults };
}

/** Each operation's plan carries its name as the creator, and has no reference that would hide a copy. */
export async function countPlans(world, operations) {
  const rows = await world.sql(
    'SELECT creator, array_agg(id::text) AS ids FROM plans GROUP BY creator',
  );
  const stored = new Map(rows.map(({ creator, ids }) => [creator, ids]));
  return {
    'doubled plans': rows.filter(({ ids }) => ids.length > 1).length,
    'acknowledged plans lost': operations.filter(
      ({ name, planId }) => !stored.get(name)?.includes(planId),
    ).length,
  };
}
