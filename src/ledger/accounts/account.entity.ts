import { Check, Column, Entity, ForeignKey, Index } from 'typeorm';
import { Tenant } from '../../identity/tenant.entity.js';
import { primaryKey } from '../../platform/database/columns.js';

const KeyColumn = primaryKey('accounts_pkey');

/** The row that is locked to change any of the account's balances or debts. */
@Entity('accounts')
@Index('accounts_by_age', ['tenantId', 'id'], { where: 'id IS NOT NULL' })
@Check('accounts_name_is_valid', "name ~ '^[a-z0-9][a-z0-9_-]{0,63}$'")
export class Account {
  @KeyColumn('uuid')
  @ForeignKey(() => Tenant, { name: 'accounts_tenant' })
  tenantId!: string;
  @KeyColumn('text') name!: string;
  @Column('uuid') id!: string;
  /** In minor units, by asset. They are its bank accounts', and are kept here so that reading the book costs nothing more. */
  @Column('jsonb', { nullable: true }) overdrafts!: Record<string, string> | null;
  @Column('timestamptz') createdAt!: Date;
}
