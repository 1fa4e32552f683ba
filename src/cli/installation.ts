import type { DataSource } from 'typeorm';
import { type Settings, readSettings } from '../config/settings.js';
import { connect, maintenanceDataSource, requestDataSource } from '../database/data-source.js';
import { Database } from '../database/database.js';
import { migrateUp, requireMigrated } from '../operations/schema.js';
import { LocalCluster } from '../sandbox/local-cluster.js';

export interface Installation {
  settings: Settings;
  /** Set when there is no DATABASE_URL. */
  sandbox?: LocalCluster;
}

/** Reads the settings, and starts the sandbox's database if they name no other. */
export async function openInstallation(): Promise<Installation> {
  const { databaseUrl, ...given } = readSettings(process.env);
  if (databaseUrl) return { settings: { ...given, databaseUrl } };
  const sandbox = new LocalCluster(given.dataDir);
  return { settings: { ...given, databaseUrl: await sandbox.start() }, sandbox };
}

export async function withInstallation(
  work: (installation: Installation) => Promise<void>,
): Promise<void> {
  const installation = await openInstallation();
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
    if (sandbox) await migrateUp(dataSource, settings.databaseUrl);
    else await requireMigrated(dataSource);
  });
}

/** For a short command that works on an up-to-date database. */
export function withDatabase(work: (database: Database) => Promise<void>): Promise<void> {
  return withInstallation(async (installation) => {
    await ensureSchema(installation);
    const dataSource = await requestDataSource(installation.settings);
    await withConnection(dataSource, () => work(new Database(dataSource, installation.settings)));
  });
}
