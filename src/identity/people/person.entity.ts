import { Column, Entity, ForeignKey, Index, PrimaryColumn, Unique } from 'typeorm';
import { Tenant } from '../tenant.entity.js';
import type { PersonRole } from './roles.js';

/** The row outlives removal, so somebody who is added again is still the maker of their plans. */
@Entity('people')
@Unique('people_one_per_address', ['tenantId', 'email'])
@Index('people_in_one_tenant', ['email'], { unique: true, where: 'removed_at IS NULL' })
export class Person {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'people_pkey' }) id!: string;
  @Column('uuid') @ForeignKey(() => Tenant, { name: 'people_tenant' }) tenantId!: string;
  @Column('text') email!: string;
  @Column('text', { array: true }) roles!: PersonRole[];
  /** The names by which the policy can ask for their approval. */
  @Column('text', { array: true, default: '{}' }) groups!: string[];
  /** The ledger accounts that they are limited to. Null for all. */
  @Column('text', { array: true, nullable: true }) accounts!: string[] | null;
  /** Names one unbroken time as an approver. An approval counts only within its term. */
  @Column('uuid', { nullable: true }) approverTerm!: string | null;
  @Column('timestamptz', { default: () => 'now()' }) createdAt!: Date;
  @Column('timestamptz', { nullable: true }) removedAt!: Date | null;
}
