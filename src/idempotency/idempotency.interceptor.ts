import { ERROR_CODES } from '../platform/errors/error-codes.js';
import { needsKeyRecord } from './failing-open.js';
import type { Answer } from './keyed-request.js';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type CallHandler,
  type ExecutionContext,
  type NestInterceptor,
  Injectable,
} from '@nestjs/common';
import type { Observable } from 'rxjs';
import { Settings } from '../platform/config/settings.js';
import { Database } from '../platform/database/database.js';
import { Refusal } from '../platform/errors/refusal.js';
import { isRead } from '../platform/http/access.js';
import { requestOf } from '../platform/http/parameters.js';
import { skipsIdempotency } from '../platform/http/skip-idempotency.js';
import { WriteRunner, UNWRAPPED } from '../platform/writes/write-runner.js';
import { Write } from '../platform/writes/write.js';
import { KeyStore, StoreFailure, KeyTaken } from './key-store.js';
import { KeyedRequest, parseKey } from './keyed-request.js';
import { IdempotencyOutcomes } from './outcomes.js';
import { RecordFinder } from './record-finder.js';

// Most writes take a few milliseconds, so a duplicate tries again soon, and then less often.
const FIRST_PAUSE_MS = 5;
const LONGEST_PAUSE_MS = 150;

/** Lets a write commit at most once for each Idempotency-Key, however many instances receive it. */
@Injectable()
export class IdempotencyInterceptor implements NestInterceptor {
  private readonly unrecorded: WriteRunner<void, object>;
  private readonly recorded: WriteRunner<KeyedRequest, Answer>;

  constructor(
    private readonly records: RecordFinder,
    private readonly outcomes: IdempotencyOutcomes,
    private readonly settings: Settings,
    database: Database,
    store: KeyStore,
  ) {
    this.unrecorded = new WriteRunner(database, UNWRAPPED);
    this.recorded = new WriteRunner(database, store);
  }

  intercept(context: ExecutionContext, next: CallHandler<object>): Observable<unknown> {
    const { method, headers, caller } = requestOf(context);
    if (isRead(method)) return next.handle();
    const write = new Write(context, next, caller?.tenantId);
    const header = skipsIdempotency(write.handler) ? undefined : headers['idempotency-key'];
    return write.answerWith(() => this.answer(write, header));
  }

  private async answer(
    write: Write,
    header: string | string[] | undefined,
  ): Promise<object | string> {
    // With no header, the write just happens.
    if (header === undefined) return this.unrecorded.run(write);
    try {
      // A malformed key is 400.
      const request = new KeyedRequest(
        write,
        parseKey(header),
        this.settings.idempotencyTtlSeconds,
      );
      let record = await this.records.findIfLikely(request);
      for (let tries = 0; ; tries += 1) {
        // A record is replayed to the same body, and is 422 to any other.
        if (record?.hasSameBody) return this.present(write, record.answer, 'replayed');
        if (record) throw keyReused();
        if (tries > 1) await this.waitForOtherRequest(request, tries - 1);
        try {
          return await this.run(write, request, { alone: tries > 0 });
        } catch (error) {
          // Another request has the key, or has used it. Look for its answer, or wait for it.
          record = mayBeRetry(request, error) ? await this.records.find(request) : undefined;
          if (!record && !(error instanceof KeyTaken)) throw error;
        }
      }
    } catch (error) {
      this.outcomes.countFailure(error);
      throw error;
    }
  }

  private async run(
    write: Write,
    request: KeyedRequest,
    options: { alone: boolean },
  ): Promise<object | string> {
    try {
      // One transaction claims the key, runs the write and records a 2xx. A refusal records nothing.
      return this.present(write, await this.recorded.run(write, request, options), 'recorded');
    } catch (error) {
      // If the key table alone is broken, the write goes ahead without a record, unless it could double.
      const mayFailOpen =
        this.settings.idempotencyOnStoreError === 'open' && !needsKeyRecord(write.handler);
      if (error instanceof StoreFailure && mayFailOpen) return this.failOpen(write, error, options);
      throw error;
    }
  }

  private present({ reply }: Write, answer: Answer, outcome: 'recorded' | 'replayed'): string {
    this.outcomes.count(outcome);
    reply.removeHeader('idempotency-bypassed');
    if (outcome === 'replayed') reply.header('idempotent-replayed', 'true');
    reply.status(answer.statusCode).headers(answer.headers);
    return answer.body;
  }

  /** Outside any transaction, so that waiting duplicates cannot drain the pool. */
  private async waitForOtherRequest({ arrivedAt }: KeyedRequest, tries: number): Promise<void> {
    const remainingMs = arrivedAt + this.settings.idempotencyWaitMs - performance.now();
    if (remainingMs <= 0) {
      const detail = 'Another request with this Idempotency-Key is in progress. Retry shortly.';
      throw new Refusal('idempotency_key_in_use', detail);
    }
    await sleep(Math.min(FIRST_PAUSE_MS * 2 ** (tries - 1), LONGEST_PAUSE_MS, remainingMs));
  }

  /** Whatever the keyed attempt wrote was rolled back, so this run is the only one to commit. */
  private failOpen(
    write: Write,
    { cause }: StoreFailure,
    options: { alone: boolean },
  ): Promise<object> {
    write.reply.log.warn({ err: cause }, 'The idempotency store failed; writing without a record');
    write.reply.header('idempotency-bypassed', 'true');
    this.outcomes.count('bypassed');
    return this.unrecorded.run(write, undefined, options);
  }
}

function keyReused(): Refusal {
  const detail =
    'This Idempotency-Key was used with a different body. Use a new key for a new request.';
  return new Refusal('idempotency_key_reused', detail);
}

/** An earlier try that left no record may be the very cause of a refusal, as by holding a plan's reference. */
function mayBeRetry({ holder }: KeyedRequest, error: unknown): boolean {
  if (error instanceof KeyTaken) return true;
  return holder !== undefined && error instanceof Refusal && ERROR_CODES[error.code].status < 500;
}
