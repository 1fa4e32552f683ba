import { type Answer, answerOf, digestOf } from './keyed-request.js';
import { HttpStatus, Injectable } from '@nestjs/common';
import DataLoader from 'dataloader';
import { LRUCache } from 'lru-cache';
import { isLockTimeout } from '../platform/database/database-errors.js';
import { Database } from '../platform/database/database.js';
import { prepared } from '../platform/database/statement.js';
import { canonicalJson } from '../platform/http/canonical-json.js';
import { IdempotencyKey } from './idempotency-key.entity.js';
import { explainFailure, StoreFailure } from './key-store.js';
import { KeyedRequest } from './keyed-request.js';

// Retries come in bursts. Just after one, looking first costs less than a claim that may fail.
const LOOK_FIRST_FOR_MS = 100;
const MAX_KEYS_A_QUERY = 32;
const MAX_CACHED_CHARACTERS = 8_000_000;
// A record cannot change before it expires, but an operator may delete it or restore a backup.
const CACHE_LIFETIME_MS = 5000;

/** What a key has on record, as seen by one request. */
export interface KeyRecord {
  answer: Answer;
  hasSameBody: boolean;
}

type Row = Pick<
  IdempotencyKey,
  'requestHash' | 'statusCode' | 'responseHeaders' | 'responseBody'
> & {
  index: number;
  remainingMs: number;
};

// The function is defined, and explained, in the migration 023_key_owners.
const FIND = prepared<Row>('SELECT * FROM find_idempotency_keys($1)');

// Latin-1 keeps every byte as it is.
const textOf = ({ body }: KeyedRequest): string => body.bytes.toString('latin1');

/** Finds the live record of a key, cheaply enough for a storm of retries. */
@Injectable()
export class RecordFinder {
  private lastFoundAt = -Infinity;

  private readonly replayed = new LRUCache<string, { requestText: string; answer: Answer }>({
    maxSize: MAX_CACHED_CHARACTERS,
    sizeCalculation: ({ requestText, answer }, id) =>
      id.length + requestText.length + answer.body.length,
    ttl: CACHE_LIFETIME_MS,
  });

  /** Lookups that are made in the same turn of the event loop share one query. */
  private readonly rows = new DataLoader(
    (requests: readonly KeyedRequest[]) => this.read(requests),
    {
      cache: false,
      maxBatchSize: MAX_KEYS_A_QUERY,
      batchScheduleFn: (dispatch) => setImmediate(dispatch),
    },
  );

  constructor(private readonly database: Database) {}

  /** Most keys are new, so this seldom asks the database. The claim catches a record that it misses. */
  findIfLikely(request: KeyedRequest): KeyRecord | Promise<KeyRecord | undefined> | undefined {
    const cached = this.replayed.get(request.id);
    if (cached && cached.requestText === textOf(request))
      return { answer: cached.answer, hasSameBody: true };
    if (request.arrivedAt - this.lastFoundAt >= LOOK_FIRST_FOR_MS) return undefined;
    return this.rows.load(request).then((row) => this.recordIn(row, request));
  }

  /** A record that cannot be read counts as not there yet, so contention never fails open. */
  async find(request: KeyedRequest): Promise<KeyRecord | undefined> {
    const row = await this.rows.load(request);
    return this.recordIn(row, request) ?? this.findMade(request, row);
  }

  /** What the key has made stands in for a record that was never written, or cannot be read. */
  private async findMade(request: KeyedRequest, expired?: Row): Promise<KeyRecord | undefined> {
    const { holder, tenantId, id } = request;
    if (!holder) return undefined;
    const made = await this.database.for(tenantId).transaction((tx) => {
      holder.freeIfExpired(tx, digestOf(id), expired?.responseHeaders.location ?? null);
      return holder.find(tx, digestOf(id));
    });
    if (!made) return undefined;
    const answer = answerOf(HttpStatus.CREATED, made.location, made.view);
    return { answer, hasSameBody: made.bodyDigest === request.stamp.bodyDigest };
  }

  private recordIn(row: Row | undefined, request: KeyedRequest): KeyRecord | undefined {
    if (!row || row.remainingMs <= 0) return undefined;
    this.lastFoundAt = performance.now();
    const { statusCode, responseHeaders: headers, responseBody } = row;
    const answer = { statusCode, headers, body: canonicalJson(responseBody) };
    const hasSameBody = row.requestHash === request.requestHash;
    // One that is about to expire is left to the database's clock.
    if (hasSameBody && row.remainingMs > 2 * CACHE_LIFETIME_MS)
      this.replayed.set(request.id, { requestText: textOf(request), answer });
    return { answer, hasSameBody };
  }

  private async read(requests: readonly KeyedRequest[]): Promise<(Row | undefined)[]> {
    const wanted = requests.map(({ tenantId, owner, method, path, key }, index) => {
      return { index, tenantId, owner, method, path, key };
    });
    const rows = await this.database.query(FIND, [JSON.stringify(wanted)]).catch((error: Error) => {
      if (isLockTimeout(error.cause) || explainFailure(error) instanceof StoreFailure) return [];
      throw error;
    });
    const byIndex = new Map(rows.map((row) => [row.index, row]));
    return wanted.map(({ index }) => byIndex.get(index));
  }
}
