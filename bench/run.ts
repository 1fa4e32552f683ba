// Usage: npm run bench [-- NAME...]
import { aged } from './aged.ts';
import { browser } from './browser.ts';
import { cash } from './cash.ts';
import { connections } from './connections.ts';
import { controls } from './controls.ts';
import { executes } from './executes.ts';
import { formats } from './formats.ts';
import { imports } from './import.ts';
import { lostStandby } from './lost-standby.ts';
import { memory } from './memory.ts';
import { payroll } from './payroll.ts';
import { people } from './people.ts';
import { profile } from './profile.ts';
import { withRig } from './rig.ts';
import { rights } from './rights.ts';
import { sizes } from './sizes.ts';
import { advices, reconciliation, statements } from './statements.ts';
import { strain } from './strain.ts';
import { throughput } from './throughput.ts';

const BENCHMARKS = {
  throughput,
  executes,
  aged,
  sizes,
  payroll,
  controls,
  rights,
  statements,
  formats,
  advices,
  reconciliation,
  cash,
  connections,
  people,
  browser,
  memory,
  strain,
  lostStandby,
  profile,
  imports,
};
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
if (!names.every((name) => Object.hasOwn(BENCHMARKS, name))) {
  console.error(`The benchmarks are ${Object.keys(BENCHMARKS).join(', ')}.`);
  process.exit(1);
}

for (const name of names) {
  await withRig(async (rig) => {
    console.log(`\n## ${name}, on ${await rig.describeMachine()}`);
    await BENCHMARKS[name](rig);
  });
}
