import { createHash } from 'node:crypto';
import type { EntityTarget, FindManyOptions, ObjectLiteral } from 'typeorm';

/** An element that is null or undefined is NULL. */
export type ArrayValue = readonly (string | null | undefined)[];

/** A function is asked as its statement is sent, which is after any wait for a connection. */
export type SqlValue =
  string | number | boolean | Date | Buffer | null | ArrayValue | (() => boolean);

/** One SQL statement. Values only ever travel as parameters. */
export interface Statement<Row = never> {
  /** Empty unless each connection keeps it prepared. */
  name: string;
  text: string;
  /** Never set; it carries the type of the statement's rows. */
  row?: Row;
}

const TRANSACTION_CONTROL =
  /^(\s|;|--.*|\/\*[^]*?\*\/)*(BEGIN|START|COMMIT|END|ROLLBACK|ABORT|PREPARE\s+TRANSACTION)\b/i;

/** The usual kind: PostgreSQL plans it at each run, for the values and the tables as they are then. */
export function statement<Row = never>(text: string): Statement<Row> {
  if (TRANSACTION_CONTROL.test(text)) throw new Error('Only Database begins or ends a transaction');
  return { name: '', text };
}

/**
 * For fixed SQL on a busy path that reaches rows by key. Each connection plans it once, with scans
 * and hash joins off, so that a plan made while a table is tiny stays right as the table grows.
 */
export function prepared<Row = never>(text: string): Statement<Row> {
  return { ...statement<Row>(text), name: nameOf(text) };
}

function nameOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

/** A transaction, or the database itself for a statement that stands alone. */
export interface Queryable {
  query<Row>(sql: Statement<Row>, values?: SqlValue[]): Promise<Row[]>;
  /** Reads rows by key, or a page of them. Nobody is given the entity manager, as it could commit. */
  find<Row extends ObjectLiteral>(
    entity: EntityTarget<Row>,
    options: FindManyOptions<Row>,
  ): Promise<Row[]>;
}
