import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { Settings } from '../config/settings.js';
import { isConflict, isLockTimeout, isRejection } from '../database/database-errors.js';
import { Database } from '../database/database.js';
import { statement } from '../database/statement.js';
import type { Transaction } from '../database/transaction.js';
import { type Answer, serialiseBody } from './answer.js';
import type { Fingerprint } from './fingerprint.js';
import { type IdempotencyKey, KEY_UNIQUE_CONSTRAINT } from './idempotency-key.entity.js';

export interface KeyRecord {
  requestHash: string;
  answer: Answer;
}

/** Another request holds the key. */
export class KeyInUse extends Error {}

/** The database is there but the key table is not usable. The transaction did not commit. */
export class StoreFailure extends Error {}

type ClaimRow =
  | { state: 'claimed' | 'in_use' }
  | ({ state: 'recorded' } & Pick<
      IdempotencyKey,
      'requestHash' | 'statusCode' | 'responseHeaders' | 'responseBody'
    >);

const BLOCKED_MEMORY_MS = 500;

// The function is defined, and explained, in the migration 004_idempotency_keys.
const CLAIM = statement<ClaimRow>(`
  SELECT state, request_hash AS "requestHash", status_code AS "statusCode",
         response_headers AS "responseHeaders", response_body AS "responseBody"
  FROM claim_idempotency_key($1, $2, $3, $4, $5)`);

const RECORD = statement(`
  INSERT INTO idempotency_keys (id, tenant_id, method, path, key, request_hash,
                                status_code, response_headers, response_body, expires_at)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, clock_timestamp() + make_interval(secs => $10))`);

/** The two statements that a keyed write adds to its transaction. */
@Injectable()
export class KeyStore {
  private lastBlockedAt = -Infinity;

  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
  ) {}

  /**
   * Returns the key's live record if it has one. Otherwise the key is this transaction's until
   * it ends, or KeyInUse is thrown.
   */
  async claim(tx: Transaction, request: Fingerprint): Promise<KeyRecord | undefined> {
    const { tenantId, method, path, key } = request;
    const values = [tenantId, method, path, key, this.isKnownBlocked()];
    const [row] = await tx.query(CLAIM, values, (error) => {
      if (isLockTimeout(error)) this.lastBlockedAt = performance.now();
      return explainFailure(error);
    });
    if (row?.state === 'claimed') return undefined;
    if (row?.state !== 'recorded') throw new KeyInUse();
    const { requestHash, statusCode, responseHeaders: headers, responseBody } = row;
    return { requestHash, answer: { statusCode, headers, body: serialiseBody(responseBody) } };
  }

  /** Travels with COMMIT, so the record and the handler's writes land together or not at all. */
  record(tx: Transaction, request: Fingerprint, answer: Answer): void {
    const { tenantId, method, path, key, requestHash } = request;
    const which = [newId(), tenantId, method, path, key, requestHash];
    const what = [answer.statusCode, JSON.stringify(answer.headers), answer.body];
    tx.send(RECORD, [...which, ...what, this.settings.idempotencyTtlSeconds], explainFailure);
  }

  /** If each queued request waited out its own second, a locked table would take the whole pool. */
  private isKnownBlocked(): boolean {
    return (
      performance.now() - this.lastBlockedAt < BLOCKED_MEMORY_MS &&
      this.database.pool.waitingCount > 0
    );
  }
}

/** Outages, deadlocks and contention are not the store's failure, so they never fail open. */
function explainFailure(error: Error): Error {
  if (!isRejection(error) || isConflict(error)) return error;
  if (error.constraint === KEY_UNIQUE_CONSTRAINT) return new KeyInUse();
  return new StoreFailure(error.message, { cause: error });
}
