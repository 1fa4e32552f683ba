import { type CallHandler, type ExecutionContext, createParamDecorator } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Observable, defer, lastValueFrom } from 'rxjs';
import type { Transaction } from '../database/transaction.js';
import { refuseUnknownQuery, requestOf } from '../http/parameters.js';
import { isBatched } from './batch-work.js';

declare module 'fastify' {
  interface FastifyRequest {
    transaction?: Transaction;
  }
}

/** The transaction that was opened for this write request. It commits once the handler returns. */
export const Tx = createParamDecorator((_data: unknown, context: ExecutionContext): Transaction => {
  const { transaction } = requestOf(context);
  if (!transaction) throw new Error('@Tx() needs a write route that is not batched');
  return transaction;
});

/** A request to a write route, whose handler has yet to run. */
export class Write {
  readonly reply: FastifyReply;
  readonly handler: object;

  constructor(
    context: ExecutionContext,
    private readonly next: CallHandler<object>,
    /** Undefined on a public route. */
    readonly tenantId: string | undefined,
  ) {
    this.reply = context.switchToHttp().getResponse<FastifyReply>();
    this.handler = context.getHandler();
  }

  /** Runs the handler afresh. One that is batched gets no transaction. */
  async handle(tx?: Transaction): Promise<object> {
    refuseUnknownQuery(this.handler, this.reply.request);
    this.reply.request.transaction = tx;
    return lastValueFrom(this.next.handle());
  }

  /** For Nest. Unlike an rxjs chain, a promise runs on to commit or rollback if the client hangs up. */
  answerWith(body: () => Promise<object | string>): Observable<object | string> {
    if (!isBatched(this.handler)) return defer(body);
    // Nest's own sending keeps each request alive through a garbage collection, which slows a hot route.
    return new Observable((subscriber) => {
      body()
        .then((value) => void this.reply.send(value))
        .catch((error: unknown) => subscriber.error(error));
    });
  }
}
