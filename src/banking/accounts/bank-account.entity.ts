import { Column, Entity, ForeignKey, Index } from 'typeorm';
import { Tenant } from '../../identity/tenant.entity.js';
import { UnitsColumn, primaryKey } from '../../platform/database/columns.js';
import type { Debtor } from '../formats/iso20022/writing/pain001-parties.js';
import type { Calendar } from './working-days.js';

const KeyColumn = primaryKey('bank_accounts_pkey');

/** One currency of one of the tenant's own accounts at a bank. It is never deleted. */
@Entity('bank_accounts')
@Index('bank_accounts_by_number', ['tenantId', 'asset', 'number'])
@Index('bank_accounts_one_default', ['tenantId', 'asset'], { unique: true, where: 'is_default' })
@ForeignKey('bank_connections', ['tenantId', 'connection'], ['tenantId', 'name'], {
  name: 'bank_accounts_connection',
})
export class BankAccount {
  @KeyColumn('uuid') @ForeignKey(() => Tenant, { name: 'bank_accounts_tenant' }) tenantId!: string;
  @KeyColumn('uuid') id!: string;
  @Column('text') asset!: string;
  /** The IBAN or account number, in upper case. */
  @Column('text') number!: string;
  @Column('json') holder!: Debtor;
  @Column('text', { nullable: true }) label!: string | null;
  /** It pays this currency for the ledger accounts that no bank account lists. */
  @Column('boolean') isDefault!: boolean;
  /** `PUT` made it, and so may correct its BIC and the spelling of its number. */
  @Column('boolean') madeByPut!: boolean;
  /** The name of the connection that carries its files. */
  @Column('text', { nullable: true }) connection!: string | null;
  /** Where it is today, by its IANA name. */
  @Column('text') timeZone!: string;
  @Column('text') calendar!: Calendar;
  /** How far below zero its one ledger account may spend. */
  @UnitsColumn({ nullable: true }) overdraft!: string | null;
  @Column('timestamptz') createdAt!: Date;
}
