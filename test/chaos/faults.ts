import { client } from '../support/client.ts';
import { sleep, until } from '../support/wait.ts';

async function restart(member) {
  await member.server.kill('SIGKILL');
  await member.start();
}

const FAULTS = {
  'kill -9 of an API': ({ apis }, random) => restart(random.pick(apis)),
  'kill -9 of a worker': ({ workers }, random) => restart(random.pick(workers)),
  async 'PostgreSQL crash'({ cluster }, random) {
    cluster.crash();
    await sleep(random.below(500));
    await cluster.restart();
  },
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
  async 'frozen API'({ apis }, random, freezeMs) {
    const { child } = random.pick(apis).server;
    child.kill('SIGSTOP');
    await sleep(freezeMs);
    child.kill('SIGCONT');
  },
};

/**
 * Injects faults one after another, each kind in turn in a shuffled order, until `isEnough`.
 * `freezesMs` gives the length of each freeze; the last one is repeated.
 */
export async function injectFaults(fleet, random, { freezesMs, without = [] }, isEnough) {
  const kinds = Object.keys(FAULTS).filter((kind) => !without.includes(kind));
  const counts = Object.fromEntries(kinds.map((kind) => [kind, 0]));
  const bag = [];
  for (let injected = 0; !isEnough(injected); injected++) {
    await sleep(300 + random.below(700));
    if (bag.length === 0) bag.push(...kinds);
    const [kind] = bag.splice(random.below(bag.length), 1);
    await FAULTS[kind](fleet, random, freezesMs[counts[kind]++] ?? freezesMs.at(-1));
    for (const api of fleet.apis) {
      if (api.server.child.exitCode !== null) await api.start();
      await until(
        'an API is ready',
        async () => (await client(api.server.url).get('/ready')).status === 200,
      );
    }
  }
  return counts;
}
