import type { ClientBase, PoolConfig } from 'pg';

/** A database that has gone silent is given up on in time to answer 503 within 10 s. */
export const CONNECT_TIMEOUT_MS = 7000;
export const QUERY_TIMEOUT_MS = 8000;

const SESSION_SETTINGS = {
  // Together these free a frozen instance's locks: the first stops its queued transactions from
  // each taking a turn, and the second ends the one that holds the lock.
  lock_timeout: '5s',
  idle_in_transaction_session_timeout: '10s',
  // Ends a session whose frozen client has stopped reading its results.
  tcp_user_timeout: '20s',
  // Under QUERY_TIMEOUT_MS, so that the server drops a slow statement before we drop the socket.
  statement_timeout: '7500ms',
  // Our statements look rows up by key. One that is planned while a table is tiny would otherwise
  // go on reading the whole table as it grows.
  enable_seqscan: 'off',
  enable_bitmapscan: 'off',
  enable_hashjoin: 'off',
  enable_mergejoin: 'off',
  jit: 'off',
};

const setAll = (scope: 'SESSION' | 'LOCAL'): string =>
  Object.entries(SESSION_SETTINGS)
    .map(([name, value]) => `SET ${scope} ${name} = '${value}'`)
    .join('; ');

/** Behind a pooler each transaction may get another session, so it brings the settings along. */
export const SET_FOR_TRANSACTION = setAll('LOCAL');

/** For the rare statement that really does read most of a table. */
export const ALLOW_SCANS = {
  name: '',
  text: 'SET LOCAL enable_seqscan = on; SET LOCAL enable_bitmapscan = on',
};

/** pg's options for the pool that serves requests and jobs. */
export function requestPoolOptions(isPooled: boolean): PoolConfig {
  return {
    pipeline: true,
    keepAlive: true,
    min: 1,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: QUERY_TIMEOUT_MS,
    // pg waits for this promise, though its types do not say so.
    // eslint-disable-next-line @typescript-eslint/no-misused-promises
    onConnect: isPooled ? undefined : (client: ClientBase) => client.query(setAll('SESSION')),
  };
}
