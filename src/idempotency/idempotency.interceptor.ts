import {
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
} from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Observable, defer, lastValueFrom } from 'rxjs';
import { callerOf } from '../identity/caller.js';
import { Settings } from '../platform/config/settings.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal } from '../platform/errors/refusal.js';
import { isRead } from '../platform/http/access.js';
import { isBatched } from '../platform/http/batched.js';
import { bodyOf } from '../platform/http/body/request-body.js';
import { skipsIdempotency } from '../platform/http/skip-idempotency.js';
import type { BatchedWrite } from '../platform/writes/batch-work.js';
import { type Answer, captureAnswer, presentAnswer } from './answer.js';
import { Fingerprint } from './fingerprint.js';
import { parseKeyHeader } from './key-header.js';
import { StoreFailure } from './key-store.js';
import { KeyedWriter } from './keyed-writer.js';
import { IdempotencyOutcomes } from './outcomes.js';
import { WriteRunner } from './write-runner.js';
import type { Keyed, Write } from './write.js';

/** Performs the request's write. Only a first attempt may join a batch. */
type Perform = (keyed?: Keyed, isFirst?: boolean) => Promise<unknown>;

/**
 * Opens the transaction of every write route, and makes it idempotent when the request has an
 * Idempotency-Key. The answer leaves only after the commit.
 */
@Injectable()
export class IdempotencyInterceptor implements NestInterceptor {
  constructor(
    private readonly runner: WriteRunner,
    private readonly writer: KeyedWriter,
    private readonly outcomes: IdempotencyOutcomes,
    private readonly settings: Settings,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler<unknown>): Observable<unknown> {
    const reply = context.switchToHttp().getResponse<FastifyReply>();
    const { request } = reply;
    const handler = context.getHandler();
    if (isRead(request.method) || skipsIdempotency(handler)) return next.handle();

    const handle = (): Promise<unknown> => lastValueFrom(next.handle());
    const perform: Perform = (keyed, isFirst = true) =>
      isBatched(handler)
        ? this.aheadOfClaim(request, handle, keyed, isFirst)
        : this.afterClaim(request, handle, keyed);
    const header = request.headers['idempotency-key'];
    // Unlike an rxjs chain, a promise runs on to commit or rollback if the client hangs up.
    const answer = defer(() =>
      header === undefined ? perform() : this.keyed(reply, header, perform),
    );
    return isBatched(handler) ? sentDirectly(reply, answer) : answer;
  }

  /** The handler starts only once the key is known to be this request's, so never for a replay. */
  private afterClaim(
    request: FastifyRequest,
    handle: () => Promise<unknown>,
    keyed?: Keyed,
  ): Promise<unknown> {
    async function run(tx: Transaction): Promise<unknown[]> {
      if (keyed) await tx.catchUp();
      request.transaction = tx;
      return [await handle()];
    }
    return this.runner.alone(writeOf(request, { work: { run }, input: undefined }, keyed));
  }

  private async aheadOfClaim(
    request: FastifyRequest,
    handle: () => Promise<unknown>,
    keyed: Keyed | undefined,
    isFirst: boolean,
  ): Promise<unknown> {
    let batched: BatchedWrite<unknown, unknown>;
    try {
      batched = (await handle()) as typeof batched;
    } catch (error) {
      // A request that is refused today may have a record from a day when it was not.
      return this.afterClaim(request, () => Promise.reject(error as Error), keyed);
    }
    const write = writeOf(request, batched, keyed);
    return isFirst ? this.runner.inBatch(write) : this.runner.alone(write);
  }

  private async keyed(
    reply: FastifyReply,
    header: string | string[],
    perform: Perform,
  ): Promise<unknown> {
    try {
      const request = new Fingerprint(reply.request, parseKeyHeader(header));
      const keyed = { request, toAnswer: (result: unknown) => captureAnswer(reply, result) };
      const { answer, replayed } = await this.writer.writeOnce(
        request,
        (isFirst) => perform(keyed, isFirst) as Promise<Answer>,
      );
      this.outcomes.count(replayed ? 'replayed' : 'recorded');
      if (replayed) reply.header('idempotent-replayed', 'true');
      return presentAnswer(reply, answer);
    } catch (error) {
      if (error instanceof StoreFailure && this.settings.idempotencyOnStoreError === 'open') {
        return this.failOpen(reply, error, perform);
      }
      const refusal = error instanceof StoreFailure ? storeUnavailable(error) : error;
      this.outcomes.countFailure(refusal);
      throw refusal;
    }
  }

  /** Whatever the keyed attempt wrote was rolled back, so this run is the only one to commit. */
  private failOpen(reply: FastifyReply, failure: StoreFailure, perform: Perform): Promise<unknown> {
    reply.log.warn({ err: failure }, 'The idempotency store failed; writing without a record');
    this.outcomes.count('bypassed');
    reply.header('idempotency-bypassed', 'true');
    return perform();
  }
}

function writeOf(
  request: FastifyRequest,
  { work, input }: BatchedWrite<unknown, unknown>,
  keyed: Keyed | undefined,
): Write {
  return {
    work,
    input,
    keyed,
    tenantId: callerOf(request).tenantId,
    bytes: bodyOf(request).bytes.length,
  };
}

function storeUnavailable(failure: StoreFailure): Refusal {
  const detail = 'The Idempotency-Key could not be recorded, so nothing was done. Retry shortly.';
  return new Refusal('idempotency_store_unavailable', detail, {}, failure);
}

/** Nest's own sending keeps each request alive through a garbage collection, which a hot route feels. */
function sentDirectly(reply: FastifyReply, answer: Observable<unknown>): Observable<never> {
  return new Observable((subscriber) => {
    answer.subscribe({
      next: (body) => void reply.send(body),
      error: (error) => subscriber.error(error),
    });
  });
}
