import { Column, Entity, ForeignKey, Index, PrimaryGeneratedColumn } from 'typeorm';
import { Person } from '../identity/people/person.entity.js';

export type NoticeKind =
  | 'plan_waits'
  | 'proposal_waits'
  | 'plan_turned_down'
  | 'payment_came_back'
  | 'payment_needs_attention'
  | 'connection_failing'
  | 'invitation'
  | 'sign_in';

/** One thing to tell one person. Those of a kind that are due together make one mail. It never holds a payee or a link's token. */
@Entity('notices')
@Index('notices_of_person', ['personId', 'kind', 'sentAt'])
@Index('notices_unsent', ['dueAt'], { where: 'sent_at IS NULL' })
export class Notice {
  @PrimaryGeneratedColumn('uuid', { primaryKeyConstraintName: 'notices_pkey' })
  id!: string;
  @Column('uuid') @ForeignKey(() => Person, { name: 'notices_person' }) personId!: string;
  @Column('text') kind!: NoticeKind;
  /** The id or name of what it is about. Null once that has stopped waiting, so that it is told again if it waits again. */
  @Column('text', { nullable: true }) subject!: string | null;
  /** The ledger account or bank account that the person must still have. */
  @Column('text', { nullable: true }) within!: string | null;
  @Column('json') totals!: Record<string, string>;
  @Column('timestamptz', { default: () => 'now()' }) createdAt!: Date;
  /** It is put off while a worker tries it, and after a failure. */
  @Column('timestamptz') dueAt!: Date;
  @Column('boolean', { default: false }) isFailing!: boolean;
  @Column('timestamptz', { nullable: true }) sentAt!: Date | null;
}
