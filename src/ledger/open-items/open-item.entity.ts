import { Column, Entity, Index } from 'typeorm';
import { UnitsColumn, primaryKey } from '../../platform/database/columns.js';
import type { EntryKind } from '../book/pockets.js';

const KeyColumn = primaryKey('open_items_pkey');

/**
 * One side of a booking that changed what an account holds, for as long as no line of a bank's
 * statement accounts for it. So what is outstanding is found without reading the account's past.
 */
@Entity('open_items')
@Index('open_items_of_payment', ['tenantId', 'paymentId'], { where: 'payment_id IS NOT NULL' })
@Index('open_items_by_reference', ['reference'], { where: "kind IN ('deposit', 'withdrawal')" })
export class OpenItem {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('text') account!: string;
  @KeyColumn('text') asset!: string;
  @KeyColumn('uuid') bookingId!: string;
  @UnitsColumn() amount!: string;
  @Column('text') kind!: EntryKind;
  @Column('text') otherAccount!: string;
  @Column('uuid', { nullable: true }) planId!: string | null;
  @Column('uuid', { nullable: true }) paymentId!: string | null;
  @Column('text', { nullable: true }) reference!: string | null;
  @Column('timestamptz') createdAt!: Date;
}
