import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { UnitsColumn, primaryKey } from '../../platform/database/columns.js';
import type {
  BookedEntry,
  NamedAccount,
  PageFacts,
  ReportItem,
  ReportType,
} from '../formats/bank-report.js';
import { StatementAccount } from './accounts/statement-account.entity.js';

const EntriesKey = primaryKey('page_entries_pkey');

/** A whole statement, or one page of one, as a message brought it. */
@Entity('statement_pages')
@Index('statement_pages_by_account', ['statementAccountId'])
export class StatementPage implements Omit<PageFacts, 'digest'>, NamedAccount {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'statement_pages_pkey' }) id!: string;

  @Column('uuid')
  @ForeignKey(() => StatementAccount, { name: 'statement_pages_account' })
  statementAccountId!: string;

  @Column('text') number!: string;
  @Column('text') bic!: string;
  @Column('text') bankCode!: string;
  @Column('text') type!: ReportType;
  @Column('text', { nullable: true }) messageId!: string | null;
  @Column('text') name!: string;
  @Column('json', { nullable: true }) paging!: PageFacts['paging'];
  @UnitsColumn({ nullable: true }) opening!: string | null;
  @UnitsColumn({ nullable: true }) closing!: string | null;
  @Column('date', { nullable: true }) openingDate!: string | null;
  @Column('date', { nullable: true }) closingDate!: string | null;
  @UnitsColumn() total!: string;
  @Column('json') dayTotals!: Record<string, string>;
  @Column('integer') lineCount!: number;
  @Column('date', { nullable: true }) firstDay!: string | null;
  @Column('date', { nullable: true }) lastDay!: string | null;
  @Column('date') day!: string;
  @Column('text') sequence!: string;
  @Column('uuid') fingerprint!: string;
  /** Null for one that came before these were kept. */
  @Column('uuid', { nullable: true }) digest!: string | null;
  /** Others tell all that its statement does. So that has not the day's last balance, and no missing page is waited for. */
  @Column('boolean', { default: false }) isRestated!: boolean;
  /** It is older than the first statement, and came while days were closed. It counts for nothing until none is. */
  @Column('boolean', { default: false }) isSetAside!: boolean;
}

/** An entry as a page showed it. */
export type KeptEntry = Omit<BookedEntry, 'day'> & {
  /** If it holds several transactions. */
  endToEndIds?: string[];
  /** If one of them has an id in the shape of ours. */
  items?: ReportItem[];
};

/** Some of a page's entries of one day, in order, and the line that each is. */
@Entity('page_entries')
export class PageEntries {
  @EntriesKey('uuid') pageId!: string;
  @EntriesKey('date') day!: string;
  /** Numbers the rows of a long page. */
  @PrimaryColumn('integer', { primaryKeyConstraintName: 'page_entries_pkey' }) part!: number;
  @Column('json') entries!: KeptEntry[];
  /** Null only until the transaction that brought them has paired them. */
  @Column('uuid', { array: true }) lineIds!: (string | null)[];
}
