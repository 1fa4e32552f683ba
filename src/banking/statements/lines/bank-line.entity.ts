import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import { UnitsColumn } from '../../../platform/database/columns.js';

export const LINE_KINDS = ['entry', 'opening'] as const;

/** A booked entry, once however many statements show it; or the balance that the account began with. */
@Entity('bank_lines')
@Index('bank_lines_by_day', ['statementAccountId', 'bookedOn', 'id'], {
  where: 'amount IS NOT NULL',
})
@Index('bank_lines_open_by_day', ['statementAccountId', 'bookedOn', 'id'], { where: 'open <> 0' })
@Index('bank_lines_open_by_amount', ['statementAccountId', 'open'], { where: 'open <> 0' })
@Index('bank_lines_by_reference', ['statementAccountId', 'reference'], {
  where: 'reference IS NOT NULL',
})
@Index('bank_lines_reworded', ['statementAccountId', 'amount'], {
  where: 'other_words IS NOT NULL',
})
@Index('bank_lines_late', ['statementAccountId', 'journalOn', 'id'], {
  where: 'journal_on IS NOT NULL',
})
export class BankLine {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'bank_lines_pkey' }) id!: string;
  @Column('uuid') statementAccountId!: string;
  @Column('text') kind!: (typeof LINE_KINDS)[number];
  @Column('date') bookedOn!: string;
  /** If it came late for a closed day: the first open day then, which is its day in the journal for good. */
  @Column('date', { nullable: true }) journalOn!: string | null;
  @Column('date', { nullable: true }) valueDate!: string | null;
  @UnitsColumn() amount!: string;
  /** The amount less what is tied to it, or zero if it is dismissed. */
  @UnitsColumn() open!: string;
  @Column('boolean', { default: false }) dismissed!: boolean;
  /** It was reopened, so only a person explains it. */
  @Column('boolean', { default: false }) byHand!: boolean;
  /** How many deposits and withdrawals have been made for it, reversals included. */
  @Column('integer', { default: 0 }) fundings!: number;
  @Column('text', { nullable: true }) counterparty!: string | null;
  @Column('text', { nullable: true }) counterpartyAccount!: string | null;
  @Column('text', { nullable: true }) text!: string | null;
  @Column('text', { nullable: true }) remittance!: string | null;
  @Column('text', { nullable: true }) reference!: string | null;
  @Column('text', { nullable: true }) endToEndId!: string | null;
  /** A digest of its transactions' ids, which may be those of an advice. */
  @Column('uuid', { nullable: true }) ids!: string | null;
  /** Of a return. */
  @Column('text', { nullable: true }) reason!: string | null;
  @Column('text', { nullable: true }) reasonText!: string | null;
  /** The references and texts that other statements give it. Null if there are none. */
  @Column('text', { array: true, nullable: true }) otherWords!: string[] | null;
  @Column('text', { nullable: true }) note!: string | null;
}
