import { Column, Entity, ForeignKey, Index, Unique } from 'typeorm';
import { Tenant } from '../identity/tenant.entity.js';
import type { Party } from '../parties/party.js';
import { primaryKey } from '../platform/database/columns.js';

export const BENEFICIARY_STATUSES = ['unverified', 'verified', 'blocked'] as const;
export type BeneficiaryStatus = (typeof BENEFICIARY_STATUSES)[number];

const KeyColumn = primaryKey('beneficiaries_pkey');

/** An entry of the register. Its party never changes, so a verification is always of what was seen. */
@Entity('beneficiaries')
@Unique('beneficiaries_one_per_account', ['accountKey'])
@Index('beneficiaries_by_name', ['nameKey'])
@Index('beneficiaries_blocked', ['tenantId'], { where: "status = 'blocked'" })
export class Beneficiary {
  @KeyColumn('uuid') @ForeignKey(() => Tenant, { name: 'beneficiaries_tenant' }) tenantId!: string;
  @KeyColumn('uuid') id!: string;
  @Column('json') party!: Party;
  @Column('text', { nullable: true }) code!: string | null;
  @Column('text') status!: BeneficiaryStatus;
  /** How it was verified, or why it was blocked. */
  @Column('text', { nullable: true }) note!: string | null;
  /** These two are as payments have them. */
  @Column('uuid') accountKey!: string;
  @Column('uuid') nameKey!: string;
  @Column('text') searchText!: string;
  @Column('uuid') createdBy!: string;
  @Column('uuid', { nullable: true }) ownedBy!: string | null;
  @Column('timestamptz') createdAt!: Date;
}
