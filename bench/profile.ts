import { readFileSync, readdirSync } from 'node:fs';
import { scratchFolder } from '../test/support/cluster.ts';
import { ENTRY } from '../test/support/processes.ts';
import { printTable } from './figures.ts';
import { creates, firstReplays, keyedCreates, keyedExecutes, openAccounts } from './workloads.ts';

const ROUNDS = 4;
const SHOWN = 9;
const WORKLOADS = {
  'Creates with no key': ({ api }) => creates(api),
  'Keyed creates': ({ api }) => keyedCreates(api),
  'First replays': ({ api }) => firstReplays(api),
  'Keyed executes, 100 accounts': (ours, drafts) => keyedExecutes(ours, drafts),
  'Keyed executes, one account': (ours, drafts) => keyedExecutes(ours, drafts.slice(0, 1)),
};

function ownerOf({ url, functionName }) {
  if (/^write(v|Buffer|Utf8String|Latin1String)$/.test(functionName)) return 'socket writes';
  if (url.includes('/dist/src/')) return 'our code';
  const library = url.match(/.*node_modules\/(@[^/]+|pg|[^/]+)/)?.[1];
  return library ?? (/^\(.*\)$/.test(functionName) ? functionName.slice(1, -1) : 'Node');
}

/** Shares of the samples from the second half of the run, when the code is warm. */
function shares({ nodes, samples }) {
  const owners = new Map(nodes.map(({ id, callFrame }) => [id, ownerOf(callFrame)]));
  const warm = samples.slice(samples.length >> 1);
  const counts = new Map();
  for (const id of warm) counts.set(owners.get(id), (counts.get(owners.get(id)) ?? 0) + 1);
  const largest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, SHOWN);
  return largest
    .map(([owner, count]) => `${owner} ${Math.round((100 * count) / warm.length)}%`)
    .join(', ');
}

/** Where the service's own time goes. */
export async function profile(rig) {
  const rows = [];
  for (const [name, run] of Object.entries(WORKLOADS)) {
    const folder = scratchFolder();
    const ours = await rig.startOurs({
      command: [process.execPath, '--cpu-prof', `--cpu-prof-dir=${folder.path}`, ENTRY],
    });
    const drafts = await openAccounts(ours.api);
    for (let round = 0; round < ROUNDS; round++) await run(ours, drafts);
    await ours.server.kill('SIGTERM');
    rows.push([
      name,
      shares(JSON.parse(readFileSync(`${folder.path}/${readdirSync(folder.path)[0]}`, 'utf8'))),
    ]);
    folder.remove();
  }
  printTable(['Workload', "The service's time"], rows);
}
