import type { ArrayValue } from './statement.js';

type ColumnType = 'uuid' | 'text' | 'numeric' | 'date' | 'timestamptz' | 'json' | 'jsonb';
type Column<Row> = [type: ColumnType, read: (row: Row) => ArrayValue[number]];

export interface RowSet<Row> {
  /** A subquery that gives the rows, in order. */
  sql: string;
  values(rows: readonly Row[]): ArrayValue[];
}

/**
 * Rows that travel as one array for each column, in the parameters from `firstParameter` on. It is
 * for busy paths: PostgreSQL builds a hash table for each row that `json_to_recordset` reads.
 */
export function rowSet<Row>(
  firstParameter: number,
  columns: Record<string, Column<Row>>,
): RowSet<Row> {
  const selected = Object.entries(columns).map(
    ([name, [type]], index) => `unnest($${firstParameter + index}::${type}[]) AS ${name}`,
  );
  const readers = Object.values(columns).map(([, read]) => read);
  return {
    sql: `(SELECT ${selected.join(', ')})`,
    values: (rows) => readers.map((read) => rows.map(read)),
  };
}
