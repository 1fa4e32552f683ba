import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.js';
import { statement } from '../database/statement.js';
import { enqueue } from '../jobs/enqueue.js';
import { TaskRegistry } from '../jobs/task-registry.js';

export const PURGE_TASK = 'purge_idempotency_keys';
// Small enough that a request which reuses an expired key never waits long for a batch.
const BATCH_SIZE = 1000;

const PURGE_BATCH = statement<{ purged: number }>(`
  WITH purged AS (
    DELETE FROM idempotency_keys WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM idempotency_keys WHERE expires_at <= now()
      ORDER BY expires_at LIMIT ${BATCH_SIZE} FOR UPDATE SKIP LOCKED))
    RETURNING 1)
  SELECT count(*)::int AS purged FROM purged`);

/** Reclaims space, and no more: an expired key is a new key whether or not it has been purged. */
@Injectable()
export class KeyPurge {
  constructor(
    private readonly database: Database,
    tasks: TaskRegistry,
  ) {
    tasks.register({
      name: PURGE_TASK,
      lane: 'main',
      schedule: '* * * * *',
      run: () => this.purgeBatch(),
    });
  }

  /** Each batch is a short job that queues the next, so other jobs and shutdown get their turn. */
  private purgeBatch(): Promise<void> {
    return this.database.transaction(async (tx) => {
      const [batch] = await tx.query(PURGE_BATCH);
      if (batch?.purged === BATCH_SIZE) enqueue(tx, PURGE_TASK, {}, { key: PURGE_TASK });
    });
  }
}
