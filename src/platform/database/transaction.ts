import type { EntityTarget, FindOptionsWhere, ObjectLiteral } from 'typeorm';
import type { Queryable, SqlValue, Statement } from './statement.js';

/** Lets the sender of a statement say what that statement's failure means. */
export type ExplainFailure = (error: Error) => Error;

/**
 * What work gets from `Database`, which alone can end it. Statements run in the order in which they
 * are issued, but go to the server only when a result is needed. After the first failure nothing
 * more runs, and everything rejects with that failure.
 */
export interface Transaction extends Queryable {
  query<Row>(sql: Statement<Row>, values?: SqlValue[], explain?: ExplainFailure): Promise<Row[]>;
  /** Does not wait, so it costs no round trip. If it fails, so does every later query, and the commit. */
  send(sql: Statement<unknown>, values?: SqlValue[], explain?: ExplainFailure): void;
  delete<Row extends ObjectLiteral>(
    entity: EntityTarget<Row>,
    where: FindOptionsWhere<Row>,
  ): Promise<void>;
  /** Waits for all that has been issued. With nothing issued, it takes no connection. */
  catchUp(): Promise<void>;
  /** Runs the work, and then takes back all that it wrote and locked. It throws what the work throws. */
  rehearse(work: () => Promise<unknown>): Promise<void>;

  /** For an effect outside the database, since the work may be run again or rolled back. */
  afterCommit(callback: () => void): void;
}
