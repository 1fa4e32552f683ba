import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Any, Raw } from 'typeorm';
import { Database } from '../platform/database/database.js';
import type { Transaction } from '../platform/database/transaction.js';
import { enqueue } from '../platform/jobs/enqueue.js';
import { TaskRegistry } from '../platform/jobs/task-registry.js';
import { IdempotencyKey } from './idempotency-key.entity.js';

const PURGE_TASK = 'purge_idempotency_keys';
// Small enough that a request which reuses an expired key never waits long for a batch.
const BATCH_SIZE = 1000;
// Resting nine times as long as a batch took leaves the database to requests.
const REST_FACTOR = 9;
const MAX_REST_MS = 1000;
const RUN_FOR_MS = 2000;

const EXPIRED = { expiresAt: Raw((column) => `${column} <= now()`) };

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
      everySeconds: 60,
      run: () => this.purge(),
    });
  }

  /** A short job that queues the next, so that shutdown never waits long for it. */
  private async purge(): Promise<void> {
    const deadline = performance.now() + RUN_FOR_MS;
    while (performance.now() < deadline) {
      const startedAt = performance.now();
      if ((await this.database.transaction(purgeBatch)) < BATCH_SIZE) return;
      await sleep(Math.min(REST_FACTOR * (performance.now() - startedAt), MAX_REST_MS));
    }
    await this.database.transaction((tx) => enqueue(tx, PURGE_TASK, {}, { key: PURGE_TASK }));
  }
}

async function purgeBatch(tx: Transaction): Promise<number> {
  const expired = await tx.find(IdempotencyKey, {
    select: { id: true },
    where: EXPIRED,
    order: { expiresAt: 'ASC' },
    take: BATCH_SIZE,
    lock: { mode: 'pessimistic_write', onLocked: 'skip_locked' },
  });
  await tx.delete(IdempotencyKey, { id: Any(expired.map(({ id }) => id)) });
  return expired.length;
}
