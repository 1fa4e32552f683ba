import { printTable, ratioRow, spread } from './figures.ts';
import { interleave } from './load.ts';
import {
  keyedCreates,
  keyedExecutes,
  ledgerExecutes,
  loneExecuteMs,
  openAccounts,
} from './workloads.ts';

/** Executing beside a bare SQL ledger, with the database on this machine and a millisecond away. */
export async function executes(rig) {
  const distance = await rig.startDistance();
  const [near, far] = [await rig.startOurs(), await rig.startOurs({ distance })];
  const [nearPeer, farPeer] = [
    await rig.startPeer('ledger'),
    await rig.startPeer('ledger', {}, distance),
  ];
  const [drafts, farDrafts] = [await openAccounts(near.api), await openAccounts(far.api)];

  const rates = await interleave({
    '100 accounts, peer': () => ledgerExecutes(nearPeer, drafts.length),
    '100 accounts': () => keyedExecutes(near, drafts),
    'Keyed creates': () => keyedCreates(near.api),
    'One account, peer': () => ledgerExecutes(nearPeer, 1),
    'One account': () => keyedExecutes(near, drafts.slice(0, 1)),
    'One distant account, peer': () => ledgerExecutes(farPeer, 1),
    'One distant account': () => keyedExecutes(far, farDrafts.slice(0, 1)),
  });

  const loneMs = await loneExecuteMs(near, drafts);
  console.log(`\nAn execute that arrives alone takes ${loneMs.toFixed(2)} ms.`);
  console.log(
    `\nA round trip to the distant database takes ${distance.roundTripMs.toFixed(2)} ms.`,
  );
  printTable(
    ['Executes a second', 'Median (range)'],
    Object.entries(rates).map(([name, values]) => [name, spread(values)]),
  );
  const against = (top, bottom, target) =>
    ratioRow(`${top} / ${bottom}`, rates[top], rates[bottom], target);
  printTable(
    ['Ratio', 'Median (range)', 'Target', ''],
    [
      against('100 accounts', '100 accounts, peer', 1.4),
      against('One account', 'One account, peer', 2),
      against('One distant account', 'One distant account, peer', 2),
      against('One distant account', '100 accounts', 0.6),
      against('100 accounts', 'Keyed creates', 0.5),
    ],
  );
}
