import { Column, Entity, ForeignKey, Index } from 'typeorm';
import { UnitsColumn, primaryKey } from '../../../platform/database/columns.js';

const KeyColumn = primaryKey('expected_items_pkey');

/** Money that will come or go without a plan, such as a customer's payment or a direct debit. */
@Entity('expected_items')
@ForeignKey('bank_accounts', ['tenantId', 'bankAccountId'], ['tenantId', 'id'], {
  name: 'expected_items_bank_account',
})
@Index('expected_items_open', ['bankAccountId', 'date'], { where: 'line_id IS NULL' })
@Index('expected_items_by_date', ['tenantId', 'date'])
export class ExpectedItem {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('uuid') id!: string;
  @Column('uuid') bankAccountId!: string;
  @Column('text') account!: string;
  @Column('text') asset!: string;
  /** Negative for money that leaves. */
  @UnitsColumn() amount!: string;
  @Column('date') date!: string;
  @Column('text') reference!: string;
  @Column('text', { nullable: true }) counterparty!: string | null;
  @Column('text', { nullable: true }) code!: string | null;
  /** The line that was booked for it. It follows that booking's tie. */
  @Column('uuid', { nullable: true }) lineId!: string | null;
  @Column('timestamptz') createdAt!: Date;
}
