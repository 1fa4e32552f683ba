import { Column, Entity, Index } from 'typeorm';
import { UnitsColumn, primaryKey } from '../../platform/database/columns.js';

const KeyColumn = primaryKey('payment_lookups_pkey');

const LIVE = { where: 'is_live' };

/** What a payment is found by. It is a table apart, so that most changes of status touch none of these indexes. */
@Entity('payment_lookups')
@Index(
  'payment_lookups_by_account',
  ['accountKey', 'asset', 'amount', 'textKey', 'paymentId'],
  LIVE,
)
@Index(
  'payment_lookups_by_name_and_amount',
  ['nameKey', 'asset', 'amount', 'textKey', 'paymentId'],
  LIVE,
)
@Index('payment_lookups_by_name_and_account', ['nameKey', 'accountKey'], LIVE)
@Index('payment_lookups_by_name', ['nameKey', 'paymentId'], LIVE)
@Index('payment_lookups_refunded', ['accountKey', 'amount'], { where: 'NOT is_live' })
// A trigram index, which TypeORM cannot describe.
@Index('payment_lookups_by_text', { synchronize: false })
export class PaymentLookup {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('uuid') paymentId!: string;
  @Column('text') asset!: string;
  @UnitsColumn() amount!: string;
  @Column('uuid') accountKey!: string;
  @Column('uuid') nameKey!: string;
  @Column('uuid') textKey!: string;
  @Column('text') searchText!: string;
  @Column('boolean', { default: true }) isLive!: boolean;
}
