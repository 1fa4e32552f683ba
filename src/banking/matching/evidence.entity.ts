import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import type { Evidence } from '../../payments/evidence.js';
import { primaryKey } from '../../platform/database/columns.js';
import type { ReportItem } from '../formats/bank-report.js';
import type { EntryPlace } from '../statements/accounts/account-directory.js';

const KeyColumn = primaryKey('evidence_pkey');

/** One piece of a payment's evidence. Its file's row is the lock under which it changes. */
@Entity('evidence')
@Index('evidence_of_line', ['lineId'], { where: 'line_id IS NOT NULL' })
export class EvidenceRow {
  @KeyColumn('uuid') fileId!: string;
  @KeyColumn('uuid') paymentId!: string;
  /** Orders the payment's evidence. */
  @PrimaryColumn('integer', { primaryKeyConstraintName: 'evidence_pkey' }) position!: number;
  @Column('uuid', { nullable: true }) lineId!: string | null;
  /** Without what is read from its line. */
  @Column('json') evidence!: Evidence;
}

/** Where a booked entry stood. */
export interface Origin extends EntryPlace {
  /** A line's account, or an advice's type. */
  series: string;
  lineId?: string;
  /** The bank's, of an advice's entry. */
  reference?: string;
  /** The unmatched item that a person applies. */
  itemId?: string;
}

/** A debit of a batch whose amount does not fit. It waits, since a rejection may yet make it fit. */
@Entity('waiting_debits')
@Index('waiting_debits_of_file', ['fileId'])
@Index('waiting_debits_of_line', ['lineId'], { where: 'line_id IS NOT NULL' })
export class WaitingDebit {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'waiting_debits_pkey' }) id!: string;
  @Column('uuid') fileId!: string;
  @Column('uuid', { nullable: true }) lineId!: string | null;
  @Column('json') item!: ReportItem;
  @Column('json') origin!: Origin;
  /** The payments that the entry's details show as paid to another account. */
  @Column('uuid', { array: true }) misdirected!: string[];
  /** Its payments have been flagged for it, or the entry's details have spoken for them. */
  @Column('boolean') hasFlagged!: boolean;
}
