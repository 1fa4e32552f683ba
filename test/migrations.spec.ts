import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { migrateDown } from '../dist/src/cli/schema.js';
import { maintenanceDataSource } from '../dist/src/platform/database/data-source.js';
import { newWorld } from './support/fixture.ts';
import { ROOT, runToEnd } from './support/processes.ts';
import { times } from './support/wait.ts';

const NAMES = readdirSync(`${ROOT}migrations`)
  .map((file) => file.replace('.ts', ''))
  .sort();
const COUNT = NAMES.length;
let world;
beforeAll(async () => (world = await newWorld('template0')));
afterAll(() => world.close());

const npmRun = (...args) =>
  runToEnd('npm', ['run', '--silent', ...args], { DATABASE_URL: world.databaseUrl }, { cwd: ROOT });
const objects = () =>
  world.sql(`
    SELECT name FROM (
      SELECT relname, relnamespace FROM pg_class UNION SELECT proname, pronamespace FROM pg_proc
    ) AS objects (name, schema)
    WHERE schema::regnamespace::text IN ('public', 'graphile_worker') AND name !~ '^(migrations|PK_)' ORDER BY 1`);

test('serve refuses a database with pending migrations, and names the command', async () => {
  const { code, stderr } = await world.cli('serve');
  expect([code, stderr]).toEqual([
    1,
    `error: The database has ${COUNT} pending migration(s). Run: currencicombo migrate`,
  ]);
});

test('several machines may migrate at once', async () => {
  const runs = await times(3, () => world.cli('migrate'));
  expect(runs.map(({ code, stderr }) => [code, stderr])).toEqual(Array(3).fill([0, '']));
  expect(await world.count('migrations')).toBe(COUNT);
  expect(await world.count('tenants')).toBe(0);
  expect((await world.cli('migrate', 'status')).stdout).toMatch(/^applied\t004_idempotency_keys/m);
});

test('entities and migrations agree', async () => {
  const { code, stdout } = await npmRun('migration:generate', '--', '--check', 'migrations/drift');
  expect([code, stdout]).toEqual([0, expect.stringContaining('No changes in database schema')]);
});

test('every migration goes down, leaving nothing, and up again', async () => {
  const before = await objects();
  expect((await npmRun('migration:revert')).code).toBe(0);
  expect((await npmRun('migration:show')).stdout.match(/\[ ]/g)).toHaveLength(1);
  expect((await world.cli('migrate', 'down')).stdout).toMatch(`Reverted ${NAMES.at(-2)}`);
  const source = await (await maintenanceDataSource(world)).initialize();
  for (const name of NAMES.slice(0, -2).reverse()) expect(await migrateDown(source)).toMatch(name);
  await source.destroy();
  expect(await objects()).toEqual([]);
  expect((await npmRun('migration:run')).code).toBe(0);
  expect(await objects()).toEqual(before);
});
