import { Column, Entity, ForeignKey } from 'typeorm';
import { Person } from '../identity/people/person.entity.js';
import { primaryKey } from '../platform/database/columns.js';
import type { Coverage } from './coverage.js';

const KeyColumn = primaryKey('approvals_one_per_person');

/** A person's latest approval of a plan. The history keeps the earlier ones. */
@Entity('approvals')
@ForeignKey('plans', ['tenantId', 'planId'], ['tenantId', 'id'], { name: 'approvals_plan' })
export class Approval {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('uuid') planId!: string;
  @KeyColumn('uuid') @ForeignKey(() => Person, { name: 'approvals_person' }) personId!: string;
  @Column('uuid') approverTerm!: string;
  @Column('jsonb') coverage!: Coverage;
  @Column('timestamptz') approvedAt!: Date;
  /** As the last background check found. Lists go by this, since warnings cost too much to work out for each draft. */
  @Column('boolean', { default: false }) hasNewWarning!: boolean;
  @Column('timestamptz', { nullable: true }) checkedAt!: Date | null;
  /** It counted when the plan was executed, which nothing later changes. */
  @Column('boolean', { default: false }) isUsed!: boolean;
}
