import { readdirSync } from 'node:fs';
import { type PoolConfig, Client, type ClientConfig } from 'pg';
import { DataSource, type DataSourceOptions } from 'typeorm';
import { OperatorError } from '../config/operator-error.js';
import type { Settings } from '../config/settings.js';
import { SnakeCaseColumns } from './columns.js';
import { CONNECT_TIMEOUT_MS, REQUEST_POOL_OPTIONS } from './pool/connection-options.js';

/**
 * An `error` that nobody hears ends the process. The pool stops listening as it hands a client out,
 * and TypeORM starts a moment later, so a session that is ended as it opens falls between the two.
 * Nothing is hidden by this listener: the client's next query fails.
 */
class PooledClient extends Client {
  constructor(config?: ClientConfig) {
    super(config);
    this.on('error', () => undefined);
  }
}

const BUILD_ROOT = new URL('../../../', import.meta.url);

type Class = new () => unknown;
type PostgresOptions = Extract<DataSourceOptions, { type: 'postgres' }>;

/** TypeORM's own globs would misread an install path that holds brackets. */
async function exportsOf(folder: string, suffix: string): Promise<Class[]> {
  const base = new URL(folder, BUILD_ROOT);
  const files = readdirSync(base, { recursive: true, encoding: 'utf8' }).sort();
  const modules = files
    .filter((file) => file.endsWith(suffix))
    .map((file) => import(new URL(file, base).href) as Promise<Record<string, unknown>>);
  const exported = (await Promise.all(modules)).flatMap((module) => Object.values(module));
  return exported.filter((value): value is Class => typeof value === 'function');
}

async function commonOptions(url: string, poolOptions: PoolConfig = {}): Promise<PostgresOptions> {
  return {
    type: 'postgres',
    url,
    applicationName: 'currencicombo',
    entities: await exportsOf('src/', '.entity.js'),
    migrations: await exportsOf('migrations/', '.js'),
    namingStrategy: new SnakeCaseColumns(),
    synchronize: false,
    installExtensions: false,
    uuidExtension: 'pgcrypto',
    extra: { Client: PooledClient, ...poolOptions },
  };
}

/** For migrations and audits, which may take long: it has no time limits once connected. */
export async function maintenanceDataSource({ databaseUrl }: Settings): Promise<DataSource> {
  const options = await commonOptions(databaseUrl);
  return new DataSource({ ...options, connectTimeoutMS: CONNECT_TIMEOUT_MS });
}

export async function requestDataSource(settings: Settings): Promise<DataSource> {
  const { databaseUrl, databasePoolerUrl, databasePoolSize: poolSize } = settings;
  const options = await commonOptions(databasePoolerUrl ?? databaseUrl, REQUEST_POOL_OPTIONS);
  return new DataSource({ ...options, poolSize });
}

export async function connect(dataSource: DataSource): Promise<DataSource> {
  try {
    return await dataSource.initialize();
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    throw new OperatorError(
      `Cannot connect to PostgreSQL (${message || code}). Check DATABASE_URL, and DATABASE_POOLER_URL if it is set.`,
    );
  }
}
