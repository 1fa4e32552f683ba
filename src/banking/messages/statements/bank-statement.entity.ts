import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { UnitsColumn } from '../../../platform/database/columns.js';
import type { StatementFacts, ReportType } from '../../formats/bank-report.js';
import { StatementAccount } from './statement-account.entity.js';

@Entity('bank_statements')
@Index('bank_statements_by_day', ['statementAccountId', 'day'])
export class BankStatement implements StatementFacts {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'bank_statements_pkey' }) id!: string;

  @Column('uuid')
  @ForeignKey(() => StatementAccount, { name: 'bank_statements_account' })
  statementAccountId!: string;

  /** Of the message that first brought it. */
  @Column('text') type!: ReportType;
  @Column('text', { nullable: true }) messageId!: string | null;
  @UnitsColumn({ nullable: true }) opening!: string | null;
  @UnitsColumn({ nullable: true }) closing!: string | null;
  @Column('date', { nullable: true }) openingDate!: string | null;
  @Column('date', { nullable: true }) closingDate!: string | null;
  @UnitsColumn() total!: string;
  @Column('integer') lineCount!: number;
  @Column('date', { nullable: true }) firstDay!: string | null;
  @Column('date', { nullable: true }) lastDay!: string | null;
  @Column('date') day!: string;
  @Column('text') sequence!: string;
  @Column('uuid') fingerprint!: string;
  /** Its place among the account's statements of that day. */
  @Column('integer', { default: 0 }) position!: number;
}
