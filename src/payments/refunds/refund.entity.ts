import { Column, Entity, Index } from 'typeorm';
import { Actor } from '../../history/actor.js';
import { primaryKey } from '../../platform/database/columns.js';

const KeyColumn = primaryKey('refunds_pkey');

/** When a payment was last rejected or returned, and on whose word. The payment may have been settled since. */
@Entity('refunds')
@Index('refunds_by_key', ['key', 'at'])
@Index('refunds_by_time', ['at'])
export class Refund {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('uuid') paymentId!: string;
  /** The payment's `likenessKey`. */
  @Column('uuid') key!: string;
  @Column('timestamptz') at!: Date;
  /** Who posted the bank's message, or resolved or matched the payment. */
  @Column('json') actor!: Actor;
}
