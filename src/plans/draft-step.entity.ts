import { Entity, Index } from 'typeorm';
import { primaryKey } from '../platform/database/columns.js';

const KeyColumn = primaryKey('draft_steps_pkey');

/** What a later draft would share with a `pay` step of this one. The rows go when the plan leaves its draft. */
@Entity('draft_steps')
@Index('draft_steps_by_key', ['key', 'planId'])
export class DraftStep {
  @KeyColumn('uuid') planId!: string;
  @KeyColumn('uuid') key!: string;
  @KeyColumn('text') text!: string;
}
