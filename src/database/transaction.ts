import type { Client } from 'pg';
import type { EntityManager } from 'typeorm';
import { Batch, type Call } from './batch.js';
import { fromDriver } from './database-errors.js';
import { type Queryable, type SqlValue, type Statement, statement } from './statement.js';

const COMMIT = statement('COMMIT');
const ROLLBACK = statement('ROLLBACK');
// The server's idle limit does not run within a batch, so a frozen client that has sent half of one
// would keep its locks. Statements that may not fit one network write go in batches of their own.
const MAX_BATCH_LENGTH = 16_000;

/** Lets the sender of a statement say what that statement's failure means. */
export type ExplainFailure = (error: Error) => Error;

export interface TransactionStart {
  /** The statements that open the transaction. */
  statements: Statement[];
  /** They may be left out of a transaction that is sent whole, as one batch. */
  isOptional: boolean;
}

/**
 * A transaction on one connection. Statements run in the order in which they are issued, but go to
 * the server only when a result is needed, so a write whose result is not costs no round trip.
 */
export class Transaction implements Queryable {
  private unsent: Call[] = [];
  private unsentLength = 0;
  private hasBegun = false;
  private hasEnded = false;
  private firstFailure: Error | undefined;
  private readonly commitCallbacks: (() => void)[] = [];

  constructor(
    private readonly client: Client,
    private readonly entityManager: EntityManager,
    private readonly start: TransactionStart,
    private readonly preparesStatements: boolean,
  ) {}

  /** For work through entities. Use insert and update: `save` would try to commit. */
  get manager(): EntityManager {
    this.requireNotEnded();
    this.flush();
    return this.entityManager;
  }

  /** Rejects with the transaction's first failure, since later ones only follow from it. */
  query<Row>(
    sql: Statement<Row>,
    values: SqlValue[] = [],
    explain?: ExplainFailure,
  ): Promise<Row[]> {
    // Not at once, so that queries which are awaited together travel together.
    process.nextTick(() => this.unsent.length > 0 && this.flush());
    return new Promise((resolve, reject) => {
      const onError = (error: Error): void => reject(this.noteFailure(error, explain));
      this.enqueue({ sql, values, onRows: resolve, onError });
    });
  }

  /** Does not wait. If the statement fails, so does every later query, and the commit. */
  send(sql: Statement<unknown>, values: SqlValue[] = [], explain?: ExplainFailure): void {
    this.enqueue({ sql, values, onError: (error) => this.noteFailure(error, explain) });
  }

  /** Waits for the statements that have been sent, and rejects if one failed. */
  async sentSoFar(): Promise<void> {
    await new Promise<void>((resolve) => this.flush(resolve));
    if (this.firstFailure) throw this.firstFailure;
  }

  afterCommit(callback: () => void): void {
    this.commitCallbacks.push(callback);
  }

  /** For `Database` alone: only the opener of a transaction ends it. */
  async commit(): Promise<void> {
    const isWhole =
      !this.hasBegun && this.start.isOptional && this.unsentLength <= MAX_BATCH_LENGTH;
    if (!isWhole) this.send(COMMIT);
    await this.finish(!isWhole);
    if (this.firstFailure) throw this.firstFailure;
    for (const callback of this.commitCallbacks) callback();
  }

  /** For `Database` alone. Returns the failure that doomed the transaction, if there was one. */
  async rollBack(): Promise<Error | undefined> {
    // What is unsent goes first, as its failure may be the real cause.
    if (this.unsent.length > 0) this.flush();
    // A connection that cannot roll back is broken, and the server rolls back for it.
    if (this.hasBegun) this.unsent.push({ sql: ROLLBACK, values: [], onError: () => undefined });
    await this.finish(false);
    return this.firstFailure;
  }

  private enqueue(call: Call): void {
    this.requireNotEnded();
    this.unsent.push(call);
    for (const value of call.values) this.unsentLength += lengthOf(value);
  }

  private finish(needsBegin: boolean): Promise<void> {
    this.hasEnded = true;
    return new Promise((resolve) => (needsBegin ? this.flush(resolve) : this.transmit(resolve)));
  }

  private flush(onDone?: () => void): void {
    if (!this.hasBegun) {
      const onError = (error: Error): void => void this.noteFailure(error);
      this.unsent.unshift(...this.start.statements.map((sql) => ({ sql, values: [], onError })));
      this.hasBegun = true;
    }
    this.transmit(onDone);
  }

  private transmit(onDone?: () => void): void {
    const batches =
      this.unsentLength > MAX_BATCH_LENGTH ? this.unsent.map((call) => [call]) : [this.unsent];
    if (this.unsent.length === 0) return onDone?.();
    [this.unsent, this.unsentLength] = [[], 0];
    for (const calls of batches) {
      this.client.query(
        new Batch(calls, this.preparesStatements, calls === batches.at(-1) ? onDone : undefined),
      );
    }
  }

  private noteFailure(error: Error, explain?: ExplainFailure): Error {
    return (this.firstFailure ??= explain?.(fromDriver(error)) ?? fromDriver(error));
  }

  /** By then the connection may belong to another request. */
  private requireNotEnded(): void {
    if (this.hasEnded) throw new Error('The transaction has ended');
  }
}

function lengthOf(value: SqlValue): number {
  if (Array.isArray(value)) return value.join().length;
  return typeof value === 'string' || Buffer.isBuffer(value) ? value.length : 0;
}
