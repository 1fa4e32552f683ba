import { Column, Entity, Index } from 'typeorm';
import { primaryKey } from '../platform/database/columns.js';
import type { Actor } from './actor.js';

const KeyColumn = primaryKey('history_pkey');

/** A trigger refuses every update and deletion. */
@Entity('history')
@Index('history_by_subject', ['tenantId', 'subject', 'at', 'id'])
@Index('history_within', ['tenantId', 'within', 'at', 'id'], { where: 'within IS NOT NULL' })
// An index on an expression, which TypeORM cannot describe.
@Index('history_by_booked_account', { synchronize: false })
export class HistoryEntry {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('timestamptz') at!: Date;
  @KeyColumn('uuid') id!: string;
  @Column('json') actor!: Actor;
  @Column('text') action!: string;
  @Column('text') subject!: string;
  /** The ledger account or bank account that it is about. Null if it concerns the whole tenant. */
  @Column('text', { nullable: true }) within!: string | null;
  @Column('json') detail!: object;
}
