import { Column, Entity, Index } from 'typeorm';
import { primaryKey } from '../../platform/database/columns.js';
import type { ReportItem, ReportType } from '../formats/bank-report.js';

const KeyColumn = primaryKey('unmatched_items_pkey');

/** Something a bank said that names none of the tenant's payments. It is kept for an operator. */
@Entity('unmatched_items')
@Index('unmatched_items_by_content', { synchronize: false })
export class UnmatchedItem {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('uuid') id!: string;
  @Column('uuid') bankMessageId!: string;
  @Column('text') type!: ReportType;
  @Column('text', { nullable: true }) messageId!: string | null;
  @Column('json') item!: ReportItem;
  @Column('uuid', { nullable: true }) matchedPaymentId!: string | null;
  /** It was a statement's entry from before lines were kept, and a line now stands for it. */
  @Column('boolean', { default: false }) isLine!: boolean;
  /** When a person put it aside. `note` says why. */
  @Column('timestamptz', { nullable: true }) dismissedAt!: Date | null;
  @Column('text', { nullable: true }) note!: string | null;
  @Column('timestamptz', { default: () => 'now()' }) createdAt!: Date;
}
