import { client } from '../support/client.ts';
import { setClockBack } from '../support/clock.ts';
import { SENDING_STEPS } from '../support/sftp-bank.ts';
import { sleep, until } from '../support/wait.ts';
import { fillDisks } from './full-disk.ts';
import { breakKeyTable } from './key-table.ts';
import { restoreFromDump } from './restore.ts';

async function restart(member) {
  await member.server.kill('SIGKILL');
  await member.start();
}

async function freeze({ server: { child } }, freezeMs) {
  child.kill('SIGSTOP');
  await sleep(freezeMs);
  child.kill('SIGCONT');
}

const FAULTS = {
  'kill -9 of an API': ({ apis }, random) => restart(random.pick(apis)),
  'kill -9 of a worker': ({ workers }, random) => restart(random.pick(workers)),
  async 'PostgreSQL crash'({ database }, random) {
    database.crash();
    await sleep(random.below(500));
    await database.restart();
  },
  failover: (fleet, random) => fleet.failOver(() => sleep(500 + random.below(1000))),
  'full disk': (fleet, random) => fillDisks(fleet, 300 + random.below(700)),
  'killed connections': ({ world }) =>
    until('connections are killed', () =>
      world.sql(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE backend_type = 'client backend' AND application_name <> 'test'",
      ),
    ),
  async 'lost commit acknowledgement'({ proxy }) {
    proxy.loseCommitAfter = 'chaos-';
    await until('a commit is lost', () => proxy.loseCommitAfter === undefined);
  },
  async 'cut SFTP connection'({ servers }, random) {
    const step = random.pick(SENDING_STEPS);
    let isCut = false;
    for (const server of servers) server.at(step, server.cut).then(() => (isCut = true));
    await until(`a connection is cut ${step}`, () => isCut, 60);
  },
  'frozen API': ({ apis }, random, freezeMs) => freeze(random.pick(apis), freezeMs),
  'frozen worker': ({ workers }, random, freezeMs) => freeze(random.pick(workers), freezeMs),
  // The tables that hold leases, schedules and the books' time. Moving the rest would only rewrite history.
  'clock set back': ({ world }) =>
    until('the clock is set back', () =>
      setClockBack(
        world,
        '10 minutes',
        ['public', 'graphile_worker'],
        'jobs$|^(bank_connections|bank_files|balances)$',
      ).then(() => true),
    ),
  'broken key table': breakKeyTable,
  'restore from a dump': restoreFromDump,
};

export const FAULT_KINDS = Object.keys(FAULTS);

// Each of these copies the whole database.
const MOST_IN_A_RUN = { failover: 4, 'restore from a dump': 3 };

/**
 * Injects faults one after another, each kind in turn in a shuffled order. `nextIsDue` waits for
 * the next one's time, and is false when there have been enough. `freezesMs` gives the length of
 * each freeze of a kind; the last one is repeated.
 */
export async function injectFaults(fleet, random, { freezesMs, kinds = FAULT_KINDS }, nextIsDue) {
  const counts = Object.fromEntries(kinds.map((kind) => [kind, 0]));
  const bag = [];
  for (let injected = 0; await nextIsDue(injected); injected++) {
    await sleep(200 + random.below(400));
    if (bag.length === 0) {
      bag.push(...kinds.filter((kind) => counts[kind] < (MOST_IN_A_RUN[kind] ?? Infinity)));
    }
    const [kind] = bag.splice(random.below(bag.length), 1);
    await FAULTS[kind](fleet, random, freezesMs[counts[kind]++] ?? freezesMs.at(-1));
    for (const api of fleet.apis) {
      if (api.server.child.exitCode !== null) await api.start();
      await until(
        `an API is ready after fault ${injected + 1}, ${kind}`,
        async () => (await client(api.server.url).get('/ready')).status === 200,
      );
    }
  }
  return counts;
}
