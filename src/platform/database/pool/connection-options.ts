import type { PoolConfig } from 'pg';
import { Settings } from '../../config/settings.js';
import { type Statement, prepared } from '../statement.js';

/** A database that has gone silent is given up on in time to answer 503 within 10 s. */
export const CONNECT_TIMEOUT_MS = 7000;
export const QUERY_TIMEOUT_MS = 8000;

const sessionSettings = (leaseMs: number): Record<string, string> => ({
  // The locking here relies on a new snapshot for each statement.
  default_transaction_isolation: 'read committed',
  // Together these free a frozen instance's locks: the first stops its queued transactions from
  // each taking a turn, and the second ends the one that holds the lock.
  lock_timeout: '5s',
  idle_in_transaction_session_timeout: `${leaseMs}ms`,
  // Ends a session whose frozen client has stopped reading its results.
  tcp_user_timeout: `${2 * leaseMs}ms`,
  // The server does not notice that we have given up on a statement, so it needs a limit of its own.
  statement_timeout: '7500ms',
  jit: 'off',
});

const SCANS_AND_JOINS = [
  'enable_seqscan',
  'enable_bitmapscan',
  'enable_hashjoin',
  'enable_mergejoin',
];

/** A null value restores the setting. */
function setAll(settings: [name: string, value: string | null][], isLocal: boolean): Statement {
  const calls = settings.map(
    ([name, value]) =>
      `set_config('${name}', ${value === null ? 'NULL' : `'${value}'`}, ${isLocal})`,
  );
  return prepared(`SELECT ${calls.join()}`);
}

/** Behind a pooler each transaction may get another session, so it brings the settings along. */
export function setUpSession({ leaseMs, databasePoolerUrl }: Settings): Statement {
  return setAll(Object.entries(sessionSettings(leaseMs)), databasePoolerUrl !== undefined);
}

function planning(scansAndJoins: 'off' | null, planCache: 'force_generic_plan' | null): Statement {
  const settings = SCANS_AND_JOINS.map((name): [string, string | null] => [name, scansAndJoins]);
  return setAll([...settings, ['plan_cache_mode', planCache]], true);
}

/** A transaction sends one of these as it turns from one kind of statement to another. */
export const PLANNING = {
  free: planning(null, null),
  byIndex: planning('off', null),
  onceByIndex: planning('off', 'force_generic_plan'),
};

/** For work that gives up rather than keep others waiting: a batch, or a borrowed connection. */
export const BRIEF_LIMIT_MS = 250;
export const BE_BRIEF = setAll(
  [
    ['lock_timeout', '75ms'],
    ['statement_timeout', `${BRIEF_LIMIT_MS}ms`],
  ],
  true,
);

/** pg's options for the pool that serves requests and jobs. */
export const REQUEST_POOL_OPTIONS: PoolConfig = {
  pipeline: true,
  keepAlive: true,
  min: 1,
  connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
};
