import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import type { Transaction } from '../database/transaction.js';
import { Refusal } from '../http/refusal.js';
import type { Answer } from './answer.js';
import type { Fingerprint } from './fingerprint.js';
import { KeyInUse, type KeyRecord, KeyStore } from './key-store.js';

// Most writes take a few milliseconds, so a duplicate looks again soon, and then less often.
const FIRST_PAUSE_MS = 5;
const LONGEST_PAUSE_MS = 150;

/** Performs the request's writes in the transaction. It is called afresh for each attempt. */
export type Write = (tx: Transaction) => Promise<Answer>;

export interface KeyedResult {
  answer: Answer;
  replayed: boolean;
}

/** Lets a write commit at most once for each key, however many instances receive it. */
@Injectable()
export class KeyedWriter {
  constructor(
    private readonly database: Database,
    private readonly store: KeyStore,
    private readonly settings: Settings,
  ) {}

  /** Throws StoreFailure, having written nothing, if the key table cannot be used. */
  async writeOnce(request: Fingerprint, write: Write): Promise<KeyedResult> {
    const deadline = performance.now() + this.settings.idempotencyWaitMs;
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      try {
        return await this.attempt(request, write);
      } catch (error) {
        if (!(error instanceof KeyInUse)) throw error;
      }
      const remainingMs = deadline - performance.now();
      if (remainingMs <= 0) {
        const detail = 'Another request with this Idempotency-Key is in progress. Retry shortly.';
        throw new Refusal('idempotency_key_in_use', detail);
      }
      // Outside any transaction, so that waiting duplicates cannot drain the pool.
      await sleep(Math.min(pauseMs, remainingMs));
    }
  }

  /** A write that throws rolls back with its claim, which is why only a 2xx is ever recorded. */
  private attempt(request: Fingerprint, write: Write): Promise<KeyedResult> {
    return this.database.transaction(async (tx) => {
      const record = await this.store.claim(tx, request);
      if (record) return replay(record, request);
      const answer = await write(tx);
      this.store.record(tx, request, answer);
      return { answer, replayed: false };
    });
  }
}

function replay(record: KeyRecord, request: Fingerprint): KeyedResult {
  if (record.requestHash === request.requestHash) return { answer: record.answer, replayed: true };
  const detail =
    'This Idempotency-Key was used with a different body. Use a new key for a new request.';
  throw new Refusal('idempotency_key_reused', detail);
}
