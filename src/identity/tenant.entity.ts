import { Check, Column, Entity, PrimaryColumn, Unique } from 'typeorm';

/** One rule of the policy on who must approve. It applies to the plans that its `over` and `accounts` fit. */
export interface PolicyRule {
  /** Limits by currency, as decimals. */
  over?: Record<string, string>;
  accounts?: string[];
  approvals?: number;
  group?: string;
  verifiedOnly?: boolean;
}

@Entity('tenants')
@Unique('tenants_name_unique', ['name'])
@Check('tenants_max_ltv_is_ratio', 'max_ltv BETWEEN 0 AND 1')
@Check('tenants_approvals_not_negative', 'approvals >= 0')
export class Tenant {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'tenants_pkey' }) id!: string;
  @Column('text') name!: string;
  @Column('boolean', { default: false }) fourEyes!: boolean;
  @Column('numeric', { default: () => '0.6' }) maxLtv!: string;
  @Column('integer', { default: 0 }) approvals!: number;
  @Column('json', { default: '[]' }) rules!: PolicyRule[];
  @Column('timestamptz', { default: () => 'now()' }) createdAt!: Date;
}
