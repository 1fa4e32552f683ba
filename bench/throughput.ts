import { printTable, ratioRow, spread } from './figures.ts';
import { interleave } from './load.ts';
import {
  creates,
  firstReplays,
  keyedCreates,
  referencedCreates,
  repeatedReplays,
} from './workloads.ts';

/** Ours beside the peer, the baseline and the floor. */
export async function throughput(rig) {
  const ours = await rig.startOurs();
  const peer = await rig.startPeer('peer', { REDIS_URL: await rig.startRedis() });
  const [baseline, floor] = [await rig.startPeer('baseline'), await rig.startPeer('floor')];

  const rates = await interleave({
    'Keyed creates, baseline': () => keyedCreates(baseline),
    'Keyed creates, peer': () => keyedCreates(peer),
    'Keyed creates': () => keyedCreates(ours.api),
    'Creates with no key': () => creates(ours.api),
    'Keyed creates with a reference': () => referencedCreates(ours.api),
    'Repeated replays': () => repeatedReplays(ours.api),
    'Repeated replays, peer': () => repeatedReplays(peer),
    'First replays': () => firstReplays(ours.api),
    'First replays, peer': () => firstReplays(peer),
    'Creates with no key, floor': () => creates(floor),
  });

  printTable(
    ['Requests a second', 'Median (range)'],
    Object.entries(rates).map(([name, values]) => [name, spread(values)]),
  );
  const against = (top, bottom, target?) =>
    ratioRow(`${top} / ${bottom}`, rates[top], rates[bottom], target);
  printTable(
    ['Ratio', 'Median (range)', 'Target', ''],
    [
      against('Keyed creates', 'Keyed creates, peer', 1.5),
      against('Keyed creates', 'Keyed creates, baseline', 2.5),
      against('Keyed creates', 'Creates with no key', 0.75),
      against('Repeated replays', 'Repeated replays, peer', 1),
      against('First replays', 'First replays, peer', 0.9),
      against('Keyed creates', 'Creates with no key, floor'),
    ],
  );
}
