import { readFileSync } from 'node:fs';
import { median, printTable, verdict } from './figures.ts';
import { keyedCreates, keyedExecutes, openAccounts, repeatedReplays } from './workloads.ts';

const MINUTES = 5;
const LIMIT_MB = 300;

/** `VmRSS` is the resident memory now, and `VmHWM` its peak. Linux only. */
export function megabytes(server, field) {
  const status = readFileSync(`/proc/${server.child.pid}/status`, 'utf8');
  return (Number(status.match(new RegExp(`${field}:\\s+(\\d+)`))[1]) * 1024) / 1e6;
}

/** Resident memory under creates, executes and replays in turn. */
export async function memory(rig) {
  const ours = await rig.startOurs();
  const drafts = await openAccounts(ours.api);
  const samples = [];
  const sampler = setInterval(() => samples.push(megabytes(ours.server, 'VmRSS')), 1000);
  while (samples.length < 60 * MINUTES) {
    await keyedCreates(ours.api);
    await keyedExecutes(ours, drafts);
    await repeatedReplays(ours.api);
  }
  clearInterval(sampler);

  const byMinute = Array.from({ length: MINUTES }, (_, minute) =>
    median(samples.slice(60 * minute, 60 * (minute + 1))),
  );
  const peak = megabytes(ours.server, 'VmHWM');
  printTable(
    ['Resident MB, median of each minute', 'Peak', 'Target', ''],
    [
      [
        byMinute.map(Math.round).join(', '),
        Math.round(peak),
        `under ${LIMIT_MB}`,
        verdict(peak < LIMIT_MB),
      ],
    ],
  );
}
