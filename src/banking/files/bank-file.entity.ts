import { Column, Entity, Index } from 'typeorm';
import { primaryKey } from '../../platform/database/columns.js';

export const FILE_STATUSES = ['queued', 'submitted', 'cancelled'] as const;

const KeyColumn = primaryKey('bank_files_pkey');

/** A pain.001 with some or all of an execution's payments. Its row is the one lock under which any of its payments changes. */
@Entity('bank_files')
@Index('bank_files_by_plan', ['planId'])
@Index('bank_files_outgoing', ['tenantId', 'connection', 'executionDate'], {
  where: 'connection IS NOT NULL AND (stopped_by IS NULL OR upload_state IS NOT NULL)',
})
@Index('bank_files_without_connection', ['tenantId'], {
  where: 'connection IS NULL AND stopped_by IS NULL',
})
@Index('bank_files_queued', ['tenantId', 'executionDate'], { where: "status = 'queued'" })
export class BankFile {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('uuid') id!: string;
  @Column('uuid') planId!: string;
  /** Null if an earlier version made the file for several. */
  @Column('uuid', { nullable: true }) bankAccountId!: string | null;
  /** The name of the connection that its bank account had at execution. */
  @Column('text', { nullable: true }) connection!: string | null;
  /** Written when it is submitted and never again, so that every resend is byte for byte the same. */
  @Column('text', { select: false, nullable: true }) xml!: string | null;
  /** YYYY-MM-DD. */
  @Column('date') executionDate!: string;
  @Column('text', { nullable: true }) categoryPurpose!: string | null;
  @Column('boolean') batchBooking!: boolean;
  /** Of the payments that are not cancelled. */
  @Column('integer') count!: number;
  /** Their sum in each currency, in minor units. */
  @Column('jsonb') totals!: Record<string, string>;
  @Column('text') status!: (typeof FILE_STATUSES)[number];
  /** Counted before each send, since a send that failed may still have arrived. */
  @Column('integer', { default: 0 }) attempts!: number;
  /** While this is in the future, a worker may be sending the file. */
  @Column('timestamptz', { nullable: true }) sendingUntil!: Date | null;
  /** How many uploads a connection has begun. Only the latest can be staged. */
  @Column('integer', { default: 0 }) uploads!: number;
  /** The latest upload, until it is delivered or removed. After `open`, there is never another. */
  @Column('text', { nullable: true }) uploadState!: 'open' | 'staged' | 'gone' | null;
  /** After a failure, its connection leaves it alone until then. */
  @Column('timestamptz', { nullable: true }) retryAt!: Date | null;
  /** Why the file will never be sent again. */
  @Column('text', { nullable: true })
  stoppedBy!: 'delivery' | 'release' | 'report' | 'resolve' | 'abort' | null;
  /** The bank may have got it in a time that this database does not remember. Read it as `IS_HELD`, which knows of a hold that is on. */
  @Column('boolean', { default: false }) isHeld!: boolean;
  /** These payments may be in a copy of the file that the bank has. */
  @Column('uuid', { array: true, default: '{}' }) cancelledWhileHeld!: string[];
  @Column('boolean', { default: false }) wasDownloaded!: boolean;
  @Column('text', { nullable: true }) lastError!: string | null;
  @Column('timestamptz') createdAt!: Date;
  @Column('timestamptz', { nullable: true }) submittedAt!: Date | null;
}
