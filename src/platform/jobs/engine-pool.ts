import { type ClientBase, Pool, type PoolClient } from 'pg';
import { CONNECT_TIMEOUT_MS } from '../database/pool/connection-options.js';
import type { Logger } from '../observability/logger.js';

// The engine's statements are tiny, and silence must be noticed in time to follow a failover.
const QUERY_TIMEOUT_MS = 5000;

// A job may run twice anyway, so taking or finishing one need not wait for a standby.
const SET_UP = `
  SELECT set_config('synchronous_commit', 'local', false),
         set_config('statement_timeout', '${QUERY_TIMEOUT_MS}', false),
         current_setting('transaction_read_only')::boolean AS "isReadOnly"`;

type OnCheckout = (
  error: Error | undefined,
  client: PoolClient | undefined,
  release: (error?: Error) => void,
) => void;

/** graphile-worker's own connections. It gets none to a server that takes no writes. */
export class EnginePool extends Pool {
  constructor(connectionString: string, max: number, logger: Logger) {
    super({
      connectionString,
      application_name: 'currencicombo-jobs',
      max,
      keepAlive: true,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      query_timeout: QUERY_TIMEOUT_MS,
      // pg waits for this promise, though its types do not say so.
      // eslint-disable-next-line @typescript-eslint/no-misused-promises
      onConnect: setUpSession,
    });
    const onError = (err: Error): void => logger.debug({ err }, 'A job connection was lost');
    this.on('error', onError).on('connect', (client) => client.on('error', onError));
  }

  /**
   * The engine gives its listener's connection back twice if LISTEN fails while it is stopping.
   * pg throws at the second, where nothing catches it, and that would end the process.
   */
  override connect(): Promise<PoolClient>;
  override connect(onCheckout: OnCheckout): void;
  override connect(onCheckout?: OnCheckout): Promise<PoolClient> | void {
    if (!onCheckout) return super.connect();
    super.connect((error, client, release) => {
      let isReleased = false;
      onCheckout(error, client, (cause) => {
        if (!isReleased) release(cause);
        isReleased = true;
      });
    });
  }
}

async function setUpSession(client: ClientBase): Promise<void> {
  const { rows } = await client.query<{ isReadOnly: boolean }>(SET_UP);
  if (rows[0]?.isReadOnly) throw new Error('The database is read-only');
}
