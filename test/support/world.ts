import pg from 'pg';
import { createApiKey } from '../../dist/src/identity/api-keys.js';
import { KEY_SCOPES } from '../../dist/src/platform/http/access.js';
import { readSettings } from '../../dist/src/platform/config/settings.js';
import { requestDataSource } from '../../dist/src/platform/database/data-source.js';
import { Database } from '../../dist/src/platform/database/database.js';
import { provisionTenant } from '../../dist/src/ledger/accounts/provision-tenant.js';
import { client } from './client.ts';
import { reservePort } from './ports.ts';
import { ENTRY, launch, runCli } from './processes.ts';
import { until } from './wait.ts';

/** Starts the built service as an operator would, and waits until it is ready. */
export async function serve(
  env,
  args = [],
  { command = [process.execPath, ENTRY], ...options } = {},
) {
  const PORT = env.PORT ?? (await reservePort());
  const [program, ...leading] = command;
  const server = launch(program, [...leading, 'serve', ...args], { ...env, PORT }, options);
  const url = `http://127.0.0.1:${PORT}`;
  const isReady = args.includes('worker')
    ? () => server.stdout.includes('Started')
    : async () => (await client(url).get('/ready')).status === 200;
  await until('the service is ready', async () => server.child.exitCode !== null || isReady(), 80);
  if (server.child.exitCode !== null)
    throw new Error(`The service stopped: ${server.stderr}${server.stdout}`);
  return Object.assign(server, { url, port: PORT });
}

/** One database, and all that a test starts on it. */
export class World {
  cleanups = [];
  tenants = 0;

  constructor(public databaseUrl) {
    this.pool = new pg.Pool({ connectionString: databaseUrl, max: 8, application_name: 'test' });
    this.pool.on('error', () => {}).on('connect', (session) => session.on('error', () => {}));
    this.onClose(() => this.pool.end());
  }

  onClose(cleanup) {
    this.cleanups.unshift(cleanup);
  }

  async close() {
    for (const cleanup of this.cleanups.splice(0)) await cleanup();
  }

  async sql(text, values?) {
    return (await this.pool.query(text, values)).rows;
  }

  async count(from, values?) {
    return (await this.sql(`SELECT count(*)::int FROM ${from}`, values))[0].count;
  }

  /** Runs the SQL in a transaction that stays open, holding its locks, until the result is called. */
  async hold(text, values?) {
    const session = await this.pool.connect();
    await session.query('BEGIN');
    await session.query(text, values);
    let released;
    const release = () => (released ??= session.query('ROLLBACK').finally(() => session.release()));
    this.onClose(release);
    return release;
  }

  untilBlocked(sessions = 1) {
    const blocked =
      "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    return until('a request waits for a lock', async () => (await this.count(blocked)) >= sessions);
  }

  get settings() {
    return readSettings({ DATABASE_URL: this.databaseUrl });
  }

  cli(...args) {
    return runCli({ DATABASE_URL: this.databaseUrl }, ...args);
  }

  async serve(env = {}, args = [], options = {}) {
    const server = await serve({ DATABASE_URL: this.databaseUrl, ...env }, args, options);
    this.onClose(() => server.kill());
    return server;
  }

  /** What `keys create` does, without the cost of a process. */
  async apiKey(tenant = `tenant-${++this.tenants}`, scopes = KEY_SCOPES) {
    this.database ??= this.openDatabase();
    return (await this.database).transaction(async (tx) =>
      createApiKey(tx, await provisionTenant(tx, tenant), scopes),
    );
  }

  async openDatabase() {
    const { settings } = this;
    const source = await requestDataSource(settings);
    this.onClose(() => source.destroy());
    return new Database(await source.initialize(), settings);
  }
}
