import { type ExecutionContext, createParamDecorator } from '@nestjs/common';
import type { Transaction } from '../database/transaction.js';
import { requestOf } from '../http/parameters.js';

declare module 'fastify' {
  interface FastifyRequest {
    transaction?: Transaction;
  }
}

/** The transaction that was opened for this write request. It commits once the handler returns. */
export const Tx = createParamDecorator((_data: unknown, context: ExecutionContext): Transaction => {
  const { transaction } = requestOf(context);
  if (!transaction) throw new Error('@Tx() needs a write route that does not skip idempotency');
  return transaction;
});
