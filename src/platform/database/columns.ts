import { Column, type ColumnOptions, DefaultNamingStrategy, PrimaryColumn } from 'typeorm';
import { snakeCase } from 'typeorm/util/StringUtils.js';

export class SnakeCaseColumns extends DefaultNamingStrategy {
  override columnName(propertyName: string, customName: string | undefined): string {
    return customName ?? snakeCase(propertyName);
  }
}

/** An amount in minor units. pg hands NUMERIC over as a string, so it is never a float. */
export function UnitsColumn(options: ColumnOptions = {}): PropertyDecorator {
  return Column({ type: 'numeric', precision: 60, scale: 0, ...options });
}

/** A decorator for each column of one primary key. TypeORM changes the options that it is given. */
export function primaryKey(
  name: string,
): (type: 'uuid' | 'text' | 'date' | 'timestamptz') => PropertyDecorator {
  return (type) => PrimaryColumn(type, { primaryKeyConstraintName: name });
}

/** Reads a date as YYYY-MM-DD. The driver would turn it into a time in the process's zone. */
export const asDay = (column: string): string => `to_char(${column}, 'YYYY-MM-DD')`;
