import type { DataSource } from 'typeorm';
import { OperatorError } from '../platform/config/operator-error.js';
import { type Settings, readSettings } from '../platform/config/settings.js';
import {
  connect,
  maintenanceDataSource,
  requestDataSource,
} from '../platform/database/data-source.js';
import { Database } from '../platform/database/database.js';
import { LocalCluster } from '../sandbox/local-cluster.js';
import { migrateUp, requireMigrated } from './schema.js';

export interface Installation {
  settings: Settings;
  /** Set when there is no DATABASE_URL. */
  sandbox?: LocalCluster;
}

/** What to do when there is neither a DATABASE_URL nor a sandbox. An audit of a new one would pass. */
type IfNoSandbox = 'create' | 'refuse';

/** Reads the settings, and starts the sandbox's database if they name no other. */
export async function openInstallation(ifNoSandbox: IfNoSandbox): Promise<Installation> {
  const { databaseUrl, ...given } = readSettings(process.env);
  if (databaseUrl) return { settings: { ...given, databaseUrl } };
  if (process.env.NODE_ENV?.trim().toLowerCase() === 'production')
    throw new OperatorError(
      'DATABASE_URL is not set. With NODE_ENV=production there is no sandbox.',
    );
  const sandbox = new LocalCluster(given.dataDir);
  if (ifNoSandbox === 'refuse' && !sandbox.exists) {
    throw new OperatorError(
      `DATABASE_URL is not set, and there is no sandbox in ${given.dataDir}.`,
    );
  }
  console.error(`Using the sandbox in ${given.dataDir}, as DATABASE_URL is not set.`);
  return { settings: { ...given, databaseUrl: await sandbox.start() }, sandbox };
}

export async function withInstallation(
  work: (installation: Installation) => Promise<void>,
  ifNoSandbox: IfNoSandbox,
): Promise<void> {
  const installation = await openInstallation(ifNoSandbox);
  try {
    await work(installation);
  } finally {
    await installation.sandbox?.stopIfUnused();
  }
}

export async function withConnection<Result>(
  dataSource: DataSource,
  work: (dataSource: DataSource) => Promise<Result>,
): Promise<Result> {
  await connect(dataSource);
  try {
    return await work(dataSource);
  } finally {
    await dataSource.destroy();
  }
}

/** The sandbox migrates itself. Any other database is migrated only when the operator says so. */
export async function ensureSchema({ settings, sandbox }: Installation): Promise<void> {
  await withConnection(await maintenanceDataSource(settings), async (dataSource) => {
    if (sandbox) await migrateUp(dataSource, settings);
    else await requireMigrated(dataSource);
  });
}

/** For a short command that works on an up-to-date database. */
export function withDatabase(
  work: (database: Database) => Promise<void>,
  ifNoSandbox: IfNoSandbox = 'refuse',
): Promise<void> {
  return withInstallation(async (installation) => {
    await ensureSchema(installation);
    const dataSource = await requestDataSource(installation.settings);
    await withConnection(dataSource, () => work(new Database(dataSource, installation.settings)));
  }, ifNoSandbox);
}
