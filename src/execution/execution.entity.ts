import { Column, Entity, ForeignKey, Index } from 'typeorm';
import { Plan } from '../plans/plan.entity.js';
import { primaryKey } from '../platform/database/columns.js';
import type { StatusChange, StepView } from './execution.views.js';

const KeyColumn = primaryKey('executions_one_per_plan');

/** Keyed by its plan, so the database refuses a second execution with or without a key. */
@Entity('executions')
@Index('executions_by_time', ['tenantId', 'startedAt', 'id'], { where: 'executed_by IS NOT NULL' })
@ForeignKey(() => Plan, ['tenantId', 'planId'], ['tenantId', 'id'], { name: 'executions_plan' })
export class Execution {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('uuid') planId!: string;
  @Column('uuid') id!: string;
  @Column('json') steps!: StepView[];
  @Column('jsonb') history!: StatusChange[];
  /** Rises whenever one of its payments changes. */
  @Column('integer', { default: 0 }) revision!: number;
  @Column('uuid') executedBy!: string;
  /** The steps that were let through, should they repeat a payment. */
  @Column('json', { nullable: true }) allowedDuplicates!: number[] | null;
  @Column('timestamptz') startedAt!: Date;
}
