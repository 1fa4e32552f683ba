import { Column, Entity, Index, PrimaryColumn } from 'typeorm';

export const EVENT_TYPES = [
  'plan.awaiting_approval',
  'plan.approved',
  'plan.pending',
  'plan.completed',
  'plan.partially_completed',
  'plan.failed',
  'plan.aborted',
  'payment.queued',
  'payment.submitted',
  'payment.accepted',
  'payment.settled',
  'payment.rejected',
  'payment.returned',
  'payment.cancelled',
  'payment.needs_attention',
  'statement.received',
  'proposal.created',
  'connection.failing',
] as const;

export type EventType = (typeof EVENT_TYPES)[number];

@Entity('events')
@Index('events_feed', ['tenantId', 'position'], { unique: true, where: 'position IS NOT NULL' })
@Index('events_by_type', ['tenantId', 'type', 'position'], { where: 'position IS NOT NULL' })
@Index('events_unplaced', ['tenantId', 'serial'], { where: 'position IS NULL' })
// An index on an expression, which TypeORM cannot describe.
@Index('events_by_payment', { synchronize: false })
export class Event {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'events_pkey' }) id!: string;
  @Column('uuid') tenantId!: string;
  /** The order of writing, which is not the order of committing. */
  @Column({ type: 'bigint', generated: 'identity', generatedIdentity: 'ALWAYS' }) serial!: string;
  /** Its place in the tenant's feed, given by the first reader to see it committed. */
  @Column('bigint', { nullable: true }) position!: string | null;
  @Column('text') type!: EventType;
  @Column('json') data!: object;
  @Column('timestamptz') createdAt!: Date;
}
