import { Column, Entity } from 'typeorm';
import { primaryKey } from '../../../platform/database/columns.js';
import type { ReportItem } from '../../formats/bank-report.js';

const KeyColumn = primaryKey('advised_entries_pkey');

/** An advice's entry, kept for the line with its bank reference and amount, which may have no ids. */
@Entity('advised_entries')
export class AdvisedEntry {
  @KeyColumn('uuid') statementAccountId!: string;
  /** A digest of that reference and amount. */
  @KeyColumn('uuid') key!: string;
  @KeyColumn('uuid') ids!: string;
  @Column('text', { nullable: true }) endToEndId!: string | null;
  @Column('json') items!: ReportItem[];
}
