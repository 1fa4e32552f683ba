// Usage: npm run chaos [-- --seed N --plans N --faults N]
import { parseArgs } from 'node:util';
import { printTable } from '../../bench/figures.ts';
import { chaosAgainstBaseline } from './against-baseline.ts';
import { chaosAgainstService } from './against-service.ts';

const number = (fallback) => ({ type: 'string', default: String(fallback) });
const { values } = parseArgs({
  options: { seed: number(1), plans: number(10_000), faults: number(54) },
});
const options = Object.fromEntries(
  Object.entries(values).map(([name, text]) => [name, Number(text)]),
);

function report(title, { operations, faults, tally, bank, breaches, crashes = [] }) {
  console.log(`\n## ${title}, seed ${options.seed}`, ...crashes);
  printTable(
    ['What happened', 'Count'],
    Object.entries({
      plans: operations.length,
      ...faults,
      requests: tally.attempts,
      'clients that hung up': tally.hangUps,
      'requests sent twice at once': tally.twins,
      ...(bank && {
        'bank files': bank.files.size,
        'faults of the bank': bank.faults,
        replays: tally.replays,
      }),
      'longest wait for an answer, ms': Math.round(tally.longestMs),
      'longest transaction, ms': Math.round(tally.longestHoldMs),
    }),
  );
  printTable(['Must be zero', 'Count'], Object.entries(breaches));
}

// The first two freezes outlast the 30 s in which a frozen instance must lose its keys.
const service = await chaosAgainstService({ ...options, freezesMs: [35_000, 35_000, 2000] });
report('CurrenciCombo', service);
const baseline = await chaosAgainstBaseline({
  seed: options.seed,
  plans: 2000,
  faults: 10,
  freezesMs: [2000],
});
report('The baseline', baseline);

const faults = Object.values(service.faults).reduce((sum, count) => sum + count);
const checks = {
  'The run reached its size':
    service.operations.length >= options.plans && faults >= options.faults,
  'CurrenciCombo held': Object.values(service.breaches).every((count) => count === 0),
  'The baseline was caught': baseline.breaches['doubled plans'] > 0,
};
console.log();
for (const [check, isTrue] of Object.entries(checks))
  console.log(`${isTrue ? 'ok    ' : 'FAILED'}  ${check}`);
process.exitCode = Object.values(checks).every(Boolean) ? 0 : 1;
