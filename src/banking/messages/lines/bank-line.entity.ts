import { Column, Entity, Index, PrimaryColumn, Unique } from 'typeorm';
import { UnitsColumn } from '../../../platform/database/columns.js';
import type { ReportItem } from '../../formats/bank-report.js';

export const LINE_KINDS = ['entry', 'opening'] as const;

/** A booked entry, once however many statements show it; or the balance that the account began with. */
@Entity('bank_lines')
@Unique('bank_lines_once', ['statementAccountId', 'key', 'bookedOn', 'ordinal'])
@Index('bank_lines_by_day', ['statementAccountId', 'bookedOn', 'id'], {
  where: 'amount IS NOT NULL',
})
@Index('bank_lines_open_by_day', ['statementAccountId', 'bookedOn', 'id'], { where: 'open <> 0' })
@Index('bank_lines_open_by_amount', ['statementAccountId', 'open'], { where: 'open <> 0' })
export class BankLine {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'bank_lines_pkey' }) id!: string;
  @Column('uuid') statementAccountId!: string;
  /** The statement that first showed it. */
  @Column('uuid') statementId!: string;
  @Column('text') kind!: (typeof LINE_KINDS)[number];
  @Column('date') bookedOn!: string;
  @Column('uuid') key!: string;
  /** Counts equal lines, from 1. */
  @Column('integer') ordinal!: number;
  @UnitsColumn() amount!: string;
  /** The amount less what is tied to it, or zero if it is dismissed. */
  @UnitsColumn() open!: string;
  @Column('boolean', { default: false }) dismissed!: boolean;
  /** It was reopened, so only a person explains it. */
  @Column('boolean', { default: false }) byHand!: boolean;
  /** How many deposits and withdrawals have been made for it, reversals included. */
  @Column('integer', { default: 0 }) fundings!: number;
  @Column('text', { nullable: true }) counterparty!: string | null;
  @Column('text', { nullable: true }) text!: string | null;
  @Column('text', { nullable: true }) remittance!: string | null;
  @Column('text', { nullable: true }) reference!: string | null;
  @Column('text', { nullable: true }) endToEndId!: string | null;
  /** A digest of its transactions' ids, which may be those of an advice. */
  @Column('uuid', { nullable: true }) ids!: string | null;
  /** What it says of payments, as one item. Its amount is not always the line's. */
  @Column('json', { nullable: true }) item!: ReportItem | null;
  @Column('text', { nullable: true }) note!: string | null;
}
