import { Column, Entity, PrimaryColumn } from 'typeorm';
import { primaryKey } from '../../../platform/database/columns.js';

const KeyColumn = primaryKey('repeated_lines_pkey');

/** How often each statement shows a line that more than one of them shows. */
@Entity('repeated_lines')
export class RepeatedLine {
  @KeyColumn('uuid') statementAccountId!: string;
  @PrimaryColumn('date', { primaryKeyConstraintName: 'repeated_lines_pkey' }) bookedOn!: string;
  @KeyColumn('uuid') key!: string;
  /** By the statement's id. */
  @Column('json') counts!: Record<string, number>;
}
