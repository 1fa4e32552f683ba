import { Column, Entity, Index } from 'typeorm';
import { primaryKey } from '../platform/database/columns.js';
import type { Actor } from './actor.js';

const KeyColumn = primaryKey('history_pkey');

/** A trigger refuses every update and deletion. */
@Entity('history')
@Index('history_by_subject', ['tenantId', 'subject', 'at', 'id'])
export class HistoryEntry {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('timestamptz') at!: Date;
  @KeyColumn('uuid') id!: string;
  @Column('json') actor!: Actor;
  @Column('text') action!: string;
  @Column('text') subject!: string;
  @Column('json') detail!: object;
}
