import { prepared } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';

const KEY = "hashtextextended('reconciliation of ' || $1, 0)";
const LOCK = prepared(`SELECT pg_advisory_xact_lock(${KEY})`);
const SHARE = prepared(`SELECT pg_advisory_xact_lock_shared(${KEY})`);

/**
 * Whoever changes a tenant's lines or ties holds this, so a line and what explains it cannot pass
 * each other unseen. It comes after the lock on bank accounts, and before files and ledger accounts.
 */
export function lockReconciliation(tx: Transaction, tenantId: string): void {
  tx.send(LOCK, [tenantId]);
}

/** For deposits and withdrawals, which need not wait for each other. They lock the line that they explain. */
export function shareReconciliation(tx: Transaction, tenantId: string): void {
  tx.send(SHARE, [tenantId]);
}
