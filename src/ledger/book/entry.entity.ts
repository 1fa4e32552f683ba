import { Check, Column, Entity, Index, PrimaryGeneratedColumn } from 'typeorm';
import { UnitsColumn, primaryKey } from '../../platform/database/columns.js';
import type { EntryKind, Pocket } from './pockets.js';

const KeyColumn = primaryKey('entries_pkey');

/** One side of a movement. A trigger refuses to change or delete it. */
@Entity('entries')
@Index('entries_statement', ['tenantId', 'account', 'createdAt', 'id'], {
  where: "bucket = 'available'",
})
@Check('entries_not_zero', 'amount <> 0')
@Check(
  'entries_never_overdraw',
  `balance_after >= 0 OR bucket = 'available' AND (
    amount > 0 OR kind IN ('settlement', 'reversal') OR kind = 'withdrawal' AND reference LIKE 'line/%'
    OR balance_after >= -coalesce(overdraft, 0))`,
)
@Check('entries_balance_unless_system', "(bucket = 'system') = (balance_after IS NULL)")
export class Entry {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('text') account!: string;
  @KeyColumn('text') asset!: string;
  @KeyColumn('text') bucket!: Pocket['bucket'];
  @KeyColumn('timestamptz') createdAt!: Date;

  @PrimaryGeneratedColumn('identity', {
    type: 'bigint',
    generatedIdentity: 'ALWAYS',
    primaryKeyConstraintName: 'entries_pkey',
  })
  id!: string;

  @Column('uuid') bookingId!: string;
  @UnitsColumn() amount!: string;
  @UnitsColumn({ nullable: true }) balanceAfter!: string | null;
  /** What allowed it to spend below zero, as it stood then. */
  @UnitsColumn({ nullable: true }) overdraft!: string | null;
  @Column('text') kind!: EntryKind;
  @Column('uuid', { nullable: true }) planId!: string | null;
  @Column('text', { nullable: true }) reference!: string | null;
}
