import type { Transaction } from '../database/transaction.js';
import type { Refusal } from '../errors/refusal.js';

/** The outcome of a member that would hold the others up. It is then run alone. */
export const RUN_ALONE = Symbol('run alone');

/** The outcome of a member that needs a locked row. It then waits with others that need the same. */
export class BlockedBy {
  constructor(readonly row: string) {}
}

export type MemberOutcome<Result> = Result | Refusal | BlockedBy | typeof RUN_ALONE;

export interface BatchContext {
  tenantId: string;
  /** Whether rows that others have locked are passed over, and not waited for. */
  skipsLocked: boolean;
  /** The one row to wait for all the same, since every member was blocked by it. */
  waitsFor?: string;
}

/** A kind of write that requests of one tenant may do in one transaction. */
export interface BatchWork<Input, Result> {
  /**
   * Gives each input the outcome that it would have had alone, in this order, and writes nothing for
   * one that it refuses. If it throws, or a statement fails, each input is run again alone.
   */
  run(
    tx: Transaction,
    inputs: Input[],
    context: BatchContext,
  ): MemberOutcome<Result>[] | Promise<MemberOutcome<Result>[]>;
}

/** What the handler of a `@Batched()` route returns. The route answers with the result. */
export interface BatchedWrite<Input, Result> {
  work: BatchWork<Input, Result>;
  input: Input;
}
