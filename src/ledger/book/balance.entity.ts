import { Check, Column, Entity, ForeignKey } from 'typeorm';
import { UnitsColumn, primaryKey } from '../../platform/database/columns.js';
import { Account } from '../accounts/account.entity.js';

const KeyColumn = primaryKey('balances_pkey');

/** The running totals of a user's entries. System accounts have none, so nothing queues on them. */
@Entity('balances')
@ForeignKey(() => Account, ['tenantId', 'account'], ['tenantId', 'name'], {
  name: 'balances_account',
})
@Check('balances_not_negative', 'least(in_flight, pledged, owed) >= 0')
export class Balance {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('text') account!: string;
  @KeyColumn('text') asset!: string;
  @UnitsColumn() available!: string;
  @UnitsColumn() inFlight!: string;
  @UnitsColumn() pledged!: string;
  @UnitsColumn() owed!: string;
  @Column('timestamptz') updatedAt!: Date;
}
