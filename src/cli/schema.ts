import { Logger, runMigrations } from 'graphile-worker';
import type { DataSource } from 'typeorm';
import { OperatorError } from '../platform/config/operator-error.js';
import { migrationStates, withMigrationLock } from '../platform/database/migrations.js';

/** Returns the names of the migrations that it applied. */
export function migrateUp(dataSource: DataSource, databaseUrl: string): Promise<string[]> {
  return withMigrationLock(dataSource, async () => {
    const applied = await dataSource.runMigrations();
    // A newer graphile-worker may bring changes of its own, with no migration of ours.
    await migrateJobEngine(databaseUrl);
    return applied.map(({ name }) => name);
  });
}

/** Returns the name of the migration that it reverted, if any was applied. */
export function migrateDown(dataSource: DataSource): Promise<string | undefined> {
  return withMigrationLock(dataSource, async () => {
    const last = (await migrationStates(dataSource)).findLast(({ applied }) => applied);
    if (last) await dataSource.undoLastMigration();
    return last?.name;
  });
}

export async function requireMigrated(dataSource: DataSource): Promise<void> {
  const pending = (await migrationStates(dataSource)).filter(({ applied }) => !applied);
  if (pending.length === 0) return;
  throw new OperatorError(
    `The database has ${pending.length} pending migration(s). Run: currencicombo migrate`,
  );
}

/** Creates or upgrades graphile-worker's own tables. Safe to repeat, and to run at once. */
async function migrateJobEngine(connectionString: string): Promise<void> {
  await runMigrations({ connectionString, logger: new Logger(() => () => undefined) });
}
