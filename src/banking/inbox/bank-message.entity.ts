import { Column, Entity, Index, PrimaryColumn, Unique } from 'typeorm';
import type { ItemView } from './messages.views.js';

/** A message as the bank sent it. Its hash keeps the same bytes from being applied twice. */
@Entity('bank_messages')
@Unique('bank_messages_once', ['tenantId', 'sha256'])
@Index('bank_messages_unread', ['id'], { where: 'is_unread' })
export class BankMessage {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'bank_messages_pkey' }) id!: string;
  @Column('uuid') tenantId!: string;
  @Column('text') sha256!: string;
  @Column('bytea', { select: false }) bytes!: Buffer;
  /** What became of each item the first time. */
  @Column('json') items!: ItemView[];
  /** It was stored before statements were kept, and `migrate` has yet to read it into them. */
  @Column('boolean', { default: true }) isUnread!: boolean;
  @Column('timestamptz', { default: () => 'now()' }) createdAt!: Date;
}
