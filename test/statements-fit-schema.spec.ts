import { expect, onTestFinished, test } from 'vitest';
import { newWorld } from './support/fixture.ts';
import { ROOT, runToEnd } from './support/processes.ts';

const LIST_STATEMENTS = `
  for (const entry of ['cli/program', 'sandbox/start-sandbox']) await import('./dist/src/' + entry + '.js');
  console.log(JSON.stringify(statements));`;

// So a statement on a path that no other test takes cannot name a column that is gone.
test('PostgreSQL can prepare every statement against the schema', async () => {
  const world = await newWorld();
  onTestFinished(() => world.close());
  const recorder = './test/support/statement-recorder.mjs';
  const args = [
    '--import',
    'reflect-metadata',
    '--import',
    recorder,
    '--input-type=module',
    '-e',
    LIST_STATEMENTS,
  ];
  const { stdout, stderr } = await runToEnd(process.execPath, args, {}, { cwd: ROOT });
  expect(stderr).toBe('');
  const statements = JSON.parse(stdout);
  expect(statements.length).toBeGreaterThan(150);

  const faults = [];
  for (const [index, text] of statements.entries())
    await world
      .sql(`PREPARE s${index} AS ${text}`)
      .catch(({ message }) => faults.push([message, text]));
  expect(faults).toEqual([]);
});
