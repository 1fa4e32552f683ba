import { Check, Column, Entity, ForeignKey, Index, Unique } from 'typeorm';
import { UnitsColumn, primaryKey } from '../platform/database/columns.js';
import type { Instruction, SchemeName } from './instruction.js';
import type { AttentionReason, PaymentStatus } from './payment-states.js';

const KeyColumn = primaryKey('payments_pkey');

@Entity('payments')
@ForeignKey('bank_files', ['tenantId', 'fileId'], ['tenantId', 'id'], { name: 'payments_file' })
@Unique('payments_one_per_step', ['planId', 'step'])
@Unique('payments_uetr_unique', ['uetr'])
@Index('payments_by_status', ['status', 'tenantId', 'id'], { where: 'status IS NOT NULL' })
@Index('payments_by_bank_account', ['bankAccountId', 'id'])
@Index('payments_by_account', ['account', 'tenantId', 'id'], { where: 'account IS NOT NULL' })
@Index('payments_by_time', ['createdAt'])
@Index('payments_needing_attention', ['tenantId', 'id'], { where: 'attention IS NOT NULL' })
@Index('payments_by_short_id', ['shortId'], { unique: true, where: 'short_id IS NOT NULL' })
@Check(
  'payments_return_at_most_amount',
  'amount > 0 AND returned_amount >= 0 AND (returned_amount <= amount OR instructed_asset IS NOT NULL)',
)
export class Payment {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('uuid') id!: string;
  @Column('uuid') planId!: string;
  @Column('text', { nullable: true }) planReference!: string | null;
  @Column('integer') step!: number;
  @Column('uuid') fileId!: string;
  /** What follows the file's id in the id of its `PmtInf`. */
  @Column('text') batch!: string;
  /** No foreign key: it would make every execution lock the same row, which is never deleted anyway. */
  @Column('uuid') bankAccountId!: string;
  @Column('text') scheme!: SchemeName;
  @Column('json') instruction!: Instruction;
  /** The date asked of the bank, as YYYY-MM-DD. */
  @Column('date') executionDate!: string;
  @Column('uuid') uetr!: string;
  @Column('text') account!: string;
  /** Its end-to-end id, where its scheme would cut a longer one. */
  @Column('text', { nullable: true }) shortId!: string | null;
  /** What the ledger books, in the currency of the bank account. */
  @Column('text') asset!: string;
  @UnitsColumn() amount!: string;
  /** What the beneficiary gets, if the bank converts. Then `amount` is what that was expected to cost. */
  @Column('text', { nullable: true }) instructedAsset!: string | null;
  @UnitsColumn({ nullable: true }) instructedAmount!: string | null;
  /** Its account in the general ledger, for the journal rows that it gets from now on. */
  @Column('text', { nullable: true }) code!: string | null;
  @Column('text') status!: PaymentStatus;
  /** The bank's reason code. */
  @Column('text', { nullable: true }) reason!: string | null;
  /** The bank's own words for it. */
  @Column('text', { nullable: true }) reasonText!: string | null;
  @Column('text', { nullable: true }) attention!: AttentionReason | null;
  /** What has been credited for its returns. */
  @UnitsColumn() returnedAmount!: string;
  /** From the operator who last resolved it. */
  @Column('text', { nullable: true }) note!: string | null;
  @Column('timestamptz') createdAt!: Date;
}
