import type { Transaction } from '../database/transaction.js';
import { Refusal } from '../errors/refusal.js';

/** A kind of write that requests of one tenant may do in one transaction. */
export interface BatchWork<Input, Result extends object> {
  /**
   * Gives each input the outcome that it would have had alone, in this order, and writes nothing for
   * one that it refuses. If it throws, or a statement fails, each input is run again alone.
   */
  run(
    tx: Transaction,
    inputs: Input[],
    tenantId: string,
  ): (Result | Refusal)[] | Promise<(Result | Refusal)[]>;
}

/** What the handler of a `@Batched()` route returns. The route answers with the result. */
export interface BatchedWrite<Input = unknown, Result extends object = object> {
  work: BatchWork<Input, Result>;
  input: Input;
}

const batchedHandlers = new WeakSet<object>();

export function isBatched(handler: object): boolean {
  return batchedHandlers.has(handler);
}

/**
 * For a hot write route. Its handler gets no transaction and returns a `BatchedWrite`. It runs
 * before the key is checked, so it may run for a replay, and must have no effect of its own.
 */
export function Batched(): MethodDecorator {
  return (_controller, _method, descriptor) => void batchedHandlers.add(descriptor.value as object);
}
