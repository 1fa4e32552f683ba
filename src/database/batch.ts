import { type Connection, type FieldDef, Query, types } from 'pg';
import type { SqlValue, Statement } from './statement.js';

/** A statement to run, and where its outcome goes. */
export interface Call {
  sql: Statement<unknown>;
  values: SqlValue[];
  /** Absent when the rows are not wanted. */
  onRows?: (rows: never[]) => void;
  onError: (error: Error) => void;
}

type Column = [name: string, parse: (text: string) => unknown];

const preparedByConnection = new WeakMap<Connection, Set<string>>();

/**
 * Several statements as one message exchange, through pg's interface for custom queries. pg itself
 * would make the server answer after each. The server runs them in order and skips the rest after
 * a failure, and outside BEGIN they are one transaction.
 */
export class Batch extends Query {
  private prepared = new Set<string>();
  private readonly results: object[][] = [];
  private columns: Column[] = [];
  private received: object[] = [];

  constructor(
    private readonly calls: Call[],
    private readonly preparesStatements: boolean,
    private readonly onDone?: () => void,
  ) {
    super('');
  }

  override submit = (connection: Connection): void => {
    this.prepared = preparedByConnection.get(connection) ?? this.prepared;
    preparedByConnection.set(connection, this.prepared);
    connection.stream.cork();
    for (const { sql, values, onRows } of this.calls) {
      const name = this.preparesStatements ? sql.name : '';
      if (!name || !this.prepared.has(name)) {
        // After a failure it is not known whether the server kept the statement.
        if (name) connection.close({ type: 'S', name }, true);
        connection.parse({ name, text: sql.text, types: [] }, true);
      }
      connection.bind({ statement: name, values: values.map(toParameter) }, true);
      if (onRows) connection.describe({ type: 'P' }, true);
      connection.execute(null, true);
    }
    connection.sync();
    connection.stream.uncork();
  };

  handleRowDescription({ fields }: { fields: FieldDef[] }): void {
    this.columns = fields.map(({ name, dataTypeID }) => [
      name,
      types.getTypeParser(dataTypeID) as Column[1],
    ]);
  }

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    const row: Record<string, unknown> = {};
    this.columns.forEach(([name, parse], index) => {
      const text = fields[index] ?? null;
      row[name] = text === null ? null : parse(text);
    });
    this.received.push(row);
  }

  handleCommandComplete(): void {
    const { sql } = this.calls[this.results.length] ?? {};
    if (sql) this.prepared.add(sql.name);
    this.results.push(this.received);
    [this.columns, this.received] = [[], []];
  }

  /** Only now, since the server commits after the last statement has completed. */
  handleReadyForQuery(): void {
    this.calls.forEach(({ onRows }, index) => onRows?.(this.results[index] as never[]));
    this.onDone?.();
  }

  /** Every call fails. The one that was running hears first, so that it can explain the failure. */
  handleError(error: Error): void {
    const running = this.calls[this.results.length] ?? this.calls.at(-1);
    running?.onError(error);
    for (const call of this.calls) if (call !== running) call.onError(error);
    this.onDone?.();
  }
}

function toParameter(value: SqlValue): string | Buffer | null {
  if (value === null || typeof value === 'string' || Buffer.isBuffer(value)) return value;
  if (value instanceof Date) return value.toISOString();
  if (typeof value !== 'object') return String(value);
  return `{${value.map((text) => `"${text.replace(/["\\]/g, '\\$&')}"`).join()}}`;
}
