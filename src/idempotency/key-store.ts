import type { Answer } from './keyed-request.js';
import { Injectable } from '@nestjs/common';
import { Settings } from '../platform/config/settings.js';
import {
  isLockTimeout,
  isRejection,
  isConflict,
  isPassingTrouble,
  unavailable,
} from '../platform/database/database-errors.js';
import { Database } from '../platform/database/database.js';
import { newId } from '../platform/database/ids.js';
import { prepared } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal } from '../platform/errors/refusal.js';
import type { WriteWrapper } from '../platform/writes/write-runner.js';
import { KEY_UNIQUE_CONSTRAINT } from './idempotency-key.entity.js';
import { KeyedRequest } from './keyed-request.js';

/** Another request holds the key, or has left a record under it. The transaction did not commit. */
export class KeyTaken extends Error {}

/** The database is there but the key table is not usable. The transaction did not commit. */
export class StoreFailure extends Refusal {
  constructor(cause: Error) {
    const detail = 'The Idempotency-Key could not be recorded, so nothing was done. Retry shortly.';
    super('idempotency_store_unavailable', detail, {}, cause);
  }
}

const BLOCKED_MEMORY_MS = 500;

// The function and its error codes are defined, and explained, in the migration 023_key_owners.
const CLAIM = prepared('SELECT claim_idempotency_keys($1, $2, $3, $4, $5, $6)');
const KEY_TAKEN = 'IK001';
const PURGE_IN_THE_WAY = 'IK002';

const RECORD = prepared(`
  INSERT INTO idempotency_keys (tenant_id, expires_at,
    id, owner, method, path, key, request_hash, status_code, response_headers, response_body)
  SELECT $1, clock_timestamp() + make_interval(secs => $2),
    (r->>0)::uuid, (r->>1)::uuid, r->>2, r->>3, r->>4, r->>5, (r->6)::int, r->7, r->8
  FROM jsonb_array_elements($3) AS r`);

/** Adds two statements to a transaction, however many writes share it: a claim and a record. */
@Injectable()
export class KeyStore implements WriteWrapper<KeyedRequest, Answer> {
  private lastBlockedAt = -Infinity;

  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
  ) {}

  /** Claims one tenant's keys until the transaction ends. It never waits for a holder: it fails with KeyTaken. */
  before(tx: Transaction, requests: KeyedRequest[]): void {
    const [first] = requests;
    if (!first) return;
    // PostgreSQL would grant one transaction the same lock twice.
    if (new Set(requests.map(({ id }) => id)).size < requests.length) throw new KeyTaken();
    const columns = (['owner', 'method', 'path', 'key'] as const).map((name) =>
      requests.map((request) => request[name]),
    );
    tx.send(CLAIM, [first.tenantId, ...columns, () => this.isKnownBlocked()], (error) => {
      if (!isLockTimeout(error)) return explainFailure(error);
      this.lastBlockedAt = performance.now();
      return new StoreFailure(error);
    });
  }

  /** Records the answers. That travels with the commit, so they land with the writes or not at all. */
  after(tx: Transaction, done: [KeyedRequest, object][]): Answer[] {
    const answered = done.map(([request, result]) => [request, request.answerOf(result)] as const);
    const rows = answered.map(([{ owner, method, path, key, requestHash }, answer]) => {
      const head = [
        newId(),
        owner,
        method,
        path,
        key,
        requestHash,
        answer.statusCode,
        answer.headers,
      ];
      // The body is JSON already.
      return `${JSON.stringify(head).slice(0, -1)},${answer.body}]`;
    });
    const tenantId = done[0]?.[0].tenantId;
    const lifetime = this.settings.idempotencyTtlSeconds;
    if (tenantId) tx.send(RECORD, [tenantId, lifetime, `[${rows.join()}]`], explainFailure);
    return answered.map(([, answer]) => answer);
  }

  /** If each queued request waited out its own second, a locked table would take the whole pool. */
  private isKnownBlocked(): boolean {
    return (
      performance.now() - this.lastBlockedAt < BLOCKED_MEMORY_MS && this.database.waitingCount > 0
    );
  }
}

/** Only a broken key table fails open: never an outage, a full disk, contention or our own purge. */
export function explainFailure(error: Error): Error {
  if (!isRejection(error) || isConflict(error) || isPassingTrouble(error)) return error;
  if (error.code === PURGE_IN_THE_WAY) return unavailable(error);
  if (error.code === KEY_TAKEN || error.constraint === KEY_UNIQUE_CONSTRAINT) return new KeyTaken();
  return new StoreFailure(error);
}
