import { Column, Entity, Index } from 'typeorm';
import { primaryKey } from '../platform/database/columns.js';
import type { PlanTerms } from './dto/create-plan.dto.js';
import type { PlanStatus } from './plan-status.js';

export const ONE_PLAN_PER_KEY = 'plans_one_per_key';

const KeyColumn = primaryKey('plans_pkey');

@Entity('plans')
@Index('plans_by_status', ['tenantId', 'status', 'id'], { where: 'status IS NOT NULL' })
@Index('plans_by_creator', ['tenantId', 'creator', 'id'], { where: 'creator IS NOT NULL' })
@Index('plans_by_account', ['tenantId', 'account', 'id'], { where: 'account IS NOT NULL' })
@Index('plans_by_reference', ['tenantId', 'reference', 'id'], { where: 'reference IS NOT NULL' })
@Index('plans_reference_unique', ['tenantId', 'reference'], {
  unique: true,
  where: 'holds_reference',
})
@Index(ONE_PLAN_PER_KEY, ['keyDigest'], { unique: true, where: 'key_digest IS NOT NULL' })
export class Plan {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('uuid') id!: string;
  @Column('text') status!: PlanStatus;
  @Column('text') account!: string;
  @Column('text') creator!: string;
  @Column('text', { nullable: true }) reference!: string | null;
  /** False with no reference, and once the plan is aborted as a draft. */
  @Column('boolean') holdsReference!: boolean;
  @Column('text') hash!: string;
  @Column('json') terms!: PlanTerms;
  @Column('uuid') createdBy!: string;
  /** The owner of the API key that made it. */
  @Column('uuid', { nullable: true }) ownedBy!: string | null;
  @Column('timestamptz') createdAt!: Date;
  /** Of the Idempotency-Key that made it. A later plan may take that over once it has expired. */
  @Column('uuid', { nullable: true }) keyDigest!: string | null;
  @Column('uuid', { nullable: true }) keyBodyDigest!: string | null;
  @Column('timestamptz', { nullable: true }) keyExpiresAt!: Date | null;
}
