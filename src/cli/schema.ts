import { Logger, runMigrations } from 'graphile-worker';
import type { DataSource } from 'typeorm';
import { readEarlierMessages } from '../banking/inbox/earlier-messages.js';
import { OperatorError } from '../platform/config/operator-error.js';
import type { Settings } from '../platform/config/settings.js';
import { connect, requestDataSource } from '../platform/database/data-source.js';
import { Database } from '../platform/database/database.js';
import {
  type MigrationState,
  migrationStates,
  schemaFault,
  withMigrationLock,
} from '../platform/database/migrations.js';
import { gatherMissingStatistics } from '../platform/database/statistics.js';

/** Returns the names of the migrations that it applied. */
export function migrateUp(dataSource: DataSource, settings: Settings): Promise<string[]> {
  return withMigrationLock(dataSource, async () => {
    await knownStates(dataSource);
    await gatherMissingStatistics(dataSource);
    const applied = await dataSource.runMigrations();
    // A newer graphile-worker may bring changes of its own, with no migration of ours.
    await migrateJobEngine(settings.databaseUrl);
    if (await hasEarlierMessages(dataSource)) await readEarlier(settings);
    return applied.map(({ name }) => name);
  });
}

/** Returns the name of the migration that it reverted, if any was applied. */
export function migrateDown(dataSource: DataSource): Promise<string | undefined> {
  return withMigrationLock(dataSource, async () => {
    const last = (await knownStates(dataSource)).findLast(({ state }) => state === 'applied');
    if (last) await dataSource.undoLastMigration();
    return last?.name;
  });
}

export async function requireMigrated(dataSource: DataSource): Promise<void> {
  const fault = schemaFault(await migrationStates(dataSource));
  if (fault) throw new OperatorError(fault);
  if (await hasEarlierMessages(dataSource))
    throw new OperatorError(
      'Bank messages of an earlier version have yet to be read. Run: currencicombo migrate',
    );
}

/** Reverting drops what a migration holds, such as approvals, and migrating again does not bring it back. */
export async function requireNoTenant(dataSource: DataSource): Promise<void> {
  const [first] = await migrationStates(dataSource);
  if (
    first?.state !== 'applied' ||
    (await dataSource.query<unknown[]>('SELECT FROM tenants LIMIT 1')).length === 0
  )
    return;
  throw new OperatorError(
    'The database has a tenant, and reverting a migration drops data for good. To do it anyway, back up and run: currencicombo migrate down --drop-data',
  );
}

async function knownStates(dataSource: DataSource): Promise<MigrationState[]> {
  const states = await migrationStates(dataSource);
  if (states.some(({ state }) => state === 'unknown')) throw new OperatorError(schemaFault(states));
  return states;
}

async function hasEarlierMessages(dataSource: DataSource): Promise<boolean> {
  return (
    (await dataSource.query<unknown[]>('SELECT FROM bank_messages WHERE is_unread LIMIT 1'))
      .length > 0
  );
}

async function readEarlier(settings: Settings): Promise<void> {
  const dataSource = await connect(await requestDataSource(settings));
  try {
    for (const fault of await readEarlierMessages(new Database(dataSource, settings)))
      console.error(fault);
  } finally {
    await dataSource.destroy();
  }
}

/** Creates or upgrades graphile-worker's own tables. Safe to repeat, and to run at once. */
async function migrateJobEngine(connectionString: string): Promise<void> {
  await runMigrations({ connectionString, logger: new Logger(() => () => undefined) });
}
