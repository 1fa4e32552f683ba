import { Column, Entity, Index } from 'typeorm';
import type { EventType } from '../events/event.entity.js';
import { primaryKey } from '../platform/database/columns.js';

export const DELIVERY_STATUSES = ['pending', 'delivered', 'failed'] as const;

const KeyColumn = primaryKey('webhook_deliveries_pkey');

/** One event on its way to one webhook. */
@Entity('webhook_deliveries')
@Index('webhook_deliveries_due', ['webhookId', 'nextAttemptAt', 'id'], {
  where: "status = 'pending'",
})
@Index('webhook_deliveries_first_retries', ['webhookId', 'nextAttemptAt', 'id'], {
  where: "status = 'pending' AND attempts = 1",
})
export class Delivery {
  @KeyColumn('uuid') webhookId!: string;
  /** The event's id. */
  @KeyColumn('uuid') id!: string;
  @Column('text') type!: EventType;
  @Column('text', { default: 'pending' }) status!: (typeof DELIVERY_STATUSES)[number];
  @Column('integer', { default: 0 }) attempts!: number;
  @Column('integer', { nullable: true }) lastStatusCode!: number | null;
  @Column('text', { nullable: true }) lastError!: string | null;
  @Column('timestamptz', { nullable: true }) lastAttemptAt!: Date | null;
  /** When it was last asked for again. Its three days of retries start from then. */
  @Column('timestamptz', { nullable: true }) resentAt!: Date | null;
  @Column('timestamptz', { default: () => 'now()' }) createdAt!: Date;
  @Column('timestamptz', { default: () => 'now()' }) nextAttemptAt!: Date;
}
