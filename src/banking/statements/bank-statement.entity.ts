import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { UnitsColumn } from '../../platform/database/columns.js';
import { StatementAccount } from './accounts/statement-account.entity.js';

/** A statement as it is listed: once, however often it came and in however many pages. It is worked out from its pages. */
@Entity('bank_statements')
@Index('bank_statements_by_day', ['statementAccountId', 'day'])
export class BankStatement {
  /** That of the first of its pages to come. */
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'bank_statements_pkey' }) id!: string;

  @Column('uuid')
  @ForeignKey(() => StatementAccount, { name: 'bank_statements_account' })
  statementAccountId!: string;

  @UnitsColumn({ nullable: true }) opening!: string | null;
  @UnitsColumn({ nullable: true }) closing!: string | null;
  @Column('date', { nullable: true }) closingDate!: string | null;
  @UnitsColumn() total!: string;
  @Column('integer') lineCount!: number;
  @Column('boolean', { default: false }) awaitsPages!: boolean;
  @Column('date') day!: string;
  /** Its place among the account's statements of that day. */
  @Column('integer', { default: 0 }) position!: number;
}
