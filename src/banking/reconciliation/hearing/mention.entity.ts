import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import { UnitsColumn } from '../../../platform/database/columns.js';
import type { ReportItem, ReportType } from '../../formats/bank-report.js';

/** Where a booked entry stood. */
export interface Origin {
  type: ReportType;
  /** Debits are compared only within one source: the lines of bank accounts, other lines, or one kind of advice. */
  source: 'line' | 'strayLine' | ReportType;
  lineId?: string;
  /** The bank's, of an advice's entry. */
  reference?: string;
  number?: string;
  /** Whose payments it may speak of. Any, if its account is not known. */
  bankAccountIds?: string[];
}

/** A batch's debit whose amount does not fit, as rejections may still come. */
export interface WaitingDebit {
  item: ReportItem;
  origin: Origin;
  /** Its payments have been flagged for it, or the entry's details have spoken for them. */
  isTold: boolean;
}

/** That a line or an advice spoke of a payment. It is how a second debit is told from a repeat of the first. */
@Entity('mentions')
@Index('mentions_of_file', ['fileId'])
@Index('mentions_on_line', ['lineId'], { where: 'line_id IS NOT NULL' })
export class Mention {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'mentions_pkey' }) id!: string;
  @Column('uuid') fileId!: string;
  @Column('uuid', { nullable: true }) paymentId!: string | null;
  @Column('uuid', { nullable: true }) lineId!: string | null;
  @Column('text') source!: Origin['source'];
  @Column('text', { nullable: true }) reference!: string | null;
  /** `unclear` is a credit not marked as a return; `other` a fee, or an entry that does not fit. */
  @Column('text') role!: 'debit' | 'return' | 'unclear' | 'other' | 'waiting';
  /** A person said so, and not the bank. */
  @Column('boolean') isByHand!: boolean;
  @UnitsColumn({ nullable: true }) units!: string | null;
  @Column('json', { nullable: true }) waiting!: WaitingDebit | null;
}
