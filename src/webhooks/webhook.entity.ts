import { Column, Entity, ForeignKey } from 'typeorm';
import type { EventType } from '../events/event.entity.js';
import { Tenant } from '../identity/tenant.entity.js';
import { primaryKey } from '../platform/database/columns.js';

const KeyColumn = primaryKey('webhooks_pkey');

@Entity('webhooks')
export class Webhook {
  @KeyColumn('uuid') @ForeignKey(() => Tenant, { name: 'webhooks_tenant' }) tenantId!: string;
  @KeyColumn('uuid') id!: string;
  @Column('text') url!: string;
  /** Null for every type, those of later releases included. */
  @Column('text', { array: true, nullable: true }) types!: EventType[] | null;
  @Column('text') secret!: string;
  /** Those that it had before, newest first. Each signs too until its time. */
  @Column('json', { default: [] }) oldSecrets!: { secret: string; until: string }[];
  @Column('timestamptz') createdAt!: Date;
  /** The person who made it, and whose rights its events are cut to. Null for an API key. */
  @Column('uuid', { nullable: true }) personId!: string | null;
  /** Its receiver answered 410. */
  @Column('boolean', { default: false }) disabled!: boolean;
  /** The end of a worker's lease, or of the rest that the receiver asked for. */
  @Column('timestamptz', { nullable: true }) busyUntil!: Date | null;
}
