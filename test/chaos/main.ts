// Usage: npm run chaos [-- --seed N --plans N --faults N --pays-one-in N --soak --without GUARD]
import { parseArgs } from 'node:util';
import { printTable } from '../../bench/figures.ts';
import { chaosAgainstBaseline } from './against-baseline.ts';
import { chaosAgainstService } from './against-service.ts';
import { GUARDS } from './guards.ts';
import { chaosWithoutGuard } from './without-guard.ts';

const USUAL = { seed: 1, plans: 50_000, faults: 100, 'pays-one-in': 50 };
const SOAK = { ...USUAL, plans: 1_000_000, faults: 200 };

function readOptions() {
  const numbers = Object.keys(USUAL).map((name) => [name, { type: 'string' }]);
  const { values } = parseArgs({
    options: {
      ...Object.fromEntries(numbers),
      soak: { type: 'boolean' },
      without: { type: 'string' },
    },
  });
  const { soak, without, ...given } = values;
  if (without !== undefined && !Object.hasOwn(GUARDS, without))
    throw new Error(`--without must be ${Object.keys(GUARDS).join(' or ')}`);
  const chosen = { ...(soak ? SOAK : USUAL) };
  for (const [name, text] of Object.entries(given)) {
    if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${name} must be a whole number from 1`);
    chosen[name] = Number(text);
  }
  return { ...chosen, without, paysOneIn: chosen['pays-one-in'] };
}

const options = readOptions();
const secondsSoFar = () => Math.round(performance.now() / 1000);

const onStage = (stage) => console.error(`${secondsSoFar()} s: ${stage}`);

function onProgress(plans, faults) {
  if (faults % 10 === 0) onStage(`${plans} plans, ${faults} faults`);
}

function report(title, { operations, faults, tally, atBanks, atGuards, breaches }) {
  console.log(`\n## ${title}, seed ${options.seed}`);
  printTable(
    ['What happened', 'Count'],
    Object.entries({
      plans: operations.length,
      ...faults,
      requests: tally.attempts,
      'clients that hung up': tally.hangUps,
      'requests sent twice at once': tally.twins,
      replays: tally.replays,
      ...atBanks,
      ...atGuards,
      'longest wait for an answer, ms': Math.round(tally.longestMs),
      'longest transaction, ms': Math.round(tally.longestHoldMs),
    }),
  );
  printTable(['Must be zero', 'Count'], Object.entries(breaches));
}

async function showThatTheRunCanFail() {
  const { seed } = options;
  const baseline = await chaosAgainstBaseline({ seed, plans: 1000, faults: 5, freezesMs: [1000] });
  report('The baseline', baseline);
  const checks = { 'The baseline was caught': baseline.breaches['doubled plans'] > 0 };
  for (const [guard, { breach }] of Object.entries(GUARDS)) {
    const unguarded = await chaosWithoutGuard(guard, seed);
    report(`CurrenciCombo without ${guard}`, unguarded);
    checks[`It was caught without ${guard}`] = unguarded.breaches[breach] > 0;
  }
  return checks;
}

// The first freeze of each kind outlasts the 30 s in which a frozen process must lose its keys and files.
const service = await chaosAgainstService({
  ...options,
  freezesMs: [35_000, 1000],
  onProgress,
  onStage,
});
onStage('the books are compared');
report(options.without ? `CurrenciCombo without ${options.without}` : 'CurrenciCombo', service);

const faults = Object.values(service.faults).reduce((sum, count) => sum + count);
const checks = {
  'The run reached its size':
    service.operations.length >= options.plans && faults >= options.faults,
  'CurrenciCombo held': Object.values(service.breaches).every((count) => count === 0),
  ...(!options.without && (await showThatTheRunCanFail())),
};
console.log(`\nThe run took ${secondsSoFar()} s.\n`);
for (const [check, isTrue] of Object.entries(checks))
  console.log(`${isTrue ? 'ok    ' : 'FAILED'}  ${check}`);
process.exitCode = Object.values(checks).every(Boolean) ? 0 : 1;
