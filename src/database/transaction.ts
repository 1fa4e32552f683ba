import type { Client, QueryResultRow } from 'pg';
import type { EntityManager } from 'typeorm';
import { fromDriver } from './database-errors.js';
import type { Queryable, SqlValue, Statement } from './statement.js';

/** Lets the sender of a statement say what that statement's failure means. */
export type ExplainFailure = (error: Error) => Error;

/**
 * An open transaction on one pipelined connection. Statements issued in the same tick leave in
 * one network write and run in order, so a write whose result is not needed costs no round trip.
 */
export class Transaction implements Queryable {
  private firstFailure: Error | undefined;
  private ended = false;
  private readonly commitCallbacks: (() => void)[] = [];

  constructor(
    private readonly client: Client,
    /** For work through entities. Use insert and update: `save` would try to commit. */
    readonly manager: EntityManager,
    private readonly preparesStatements: boolean,
  ) {}

  /** Rejects with the transaction's first failure, since later ones only follow from it. */
  query<Row>(sql: Statement<Row>, values?: SqlValue[], explain?: ExplainFailure): Promise<Row[]> {
    // By now the connection may belong to another request.
    if (this.ended) throw new Error('The transaction has ended');
    this.holdWritesUntilNextTick();
    return new Promise((resolve, reject) => {
      const config = { name: this.preparesStatements ? sql.name : '', text: sql.text, values };
      this.client.query<Row & QueryResultRow>(config, (error: Error | null, result) => {
        if (error) this.firstFailure ??= explain?.(fromDriver(error)) ?? fromDriver(error);
        if (this.firstFailure) reject(this.firstFailure);
        else resolve(result.rows);
      });
    });
  }

  /** Does not wait. If the statement fails, so does every later query, and the commit. */
  send(sql: Statement<unknown>, values?: SqlValue[], explain?: ExplainFailure): void {
    this.query(sql, values, explain).catch(() => undefined);
  }

  afterCommit(callback: () => void): void {
    this.commitCallbacks.push(callback);
  }

  /** For `Database` alone: only the opener of a transaction ends it. */
  async commit(): Promise<void> {
    const committed = this.query({ name: '', text: 'COMMIT' });
    this.ended = true;
    await committed;
    for (const callback of this.commitCallbacks) callback();
  }

  /** For `Database` alone. Returns the failure that doomed the transaction, if there was one. */
  async rollBack(): Promise<Error | undefined> {
    this.ended = true;
    // A connection that cannot roll back is closed, and the server rolls back for it.
    await this.client.query('ROLLBACK').catch(() => undefined);
    return this.firstFailure;
  }

  private holdWritesUntilNextTick(): void {
    const socket = this.client.connection.stream;
    if (socket.writableCorked > 0) return;
    socket.cork();
    process.nextTick(() => socket.uncork());
  }
}
