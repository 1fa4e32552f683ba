import { prepared, statement } from '../database/statement.js';
import type { Transaction } from '../database/transaction.js';

const ADD_JOB = prepared(`
  SELECT FROM graphile_worker.add_job(
    $1, $2::json, run_at => now() + make_interval(secs => $3), job_key => $4, max_attempts => 32767)`);

const REMOVE_JOBS = statement(
  'SELECT FROM unnest($1::text[]) AS key, graphile_worker.remove_job(key)',
);

interface JobOptions {
  delaySeconds?: number;
  /** A job replaces the waiting one that has the same key. */
  key?: string;
}

/** The job exists only if the transaction commits. It then runs at least once. */
export function enqueue(
  tx: Transaction,
  task: string,
  payload: object,
  { delaySeconds = 0, key }: JobOptions = {},
): void {
  tx.send(ADD_JOB, [task, JSON.stringify(payload), delaySeconds, key ?? null]);
}

export function dequeue(tx: Transaction, keys: string[]): void {
  if (keys.length > 0) tx.send(REMOVE_JOBS, [keys]);
}
