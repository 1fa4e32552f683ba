import { statement } from './statement.js';
import type { Transaction } from './transaction.js';

const LOCK = statement('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))');

/** For what has no row to lock. What follows waits for the lock, which ends with the transaction. */
export function lockByName(tx: Transaction, name: string): void {
  tx.send(LOCK, [name]);
}
