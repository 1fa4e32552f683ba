import { Column, Entity, ForeignKey, Index } from 'typeorm';
import { primaryKey } from '../../../platform/database/columns.js';
import { Connection } from './connection.entity.js';

const KeyColumn = primaryKey('inbox_files_pkey');

/**
 * A file that is in a connection's inbox now, and has been read. This only saves downloads:
 * it is the message's own hash that keeps it from being applied twice.
 */
@Entity('inbox_files')
@ForeignKey(() => Connection, ['tenantId', 'connection'], ['tenantId', 'name'], {
  name: 'inbox_files_connection',
  onDelete: 'CASCADE',
})
@Index('inbox_files_unreadable', ['tenantId', 'connection', 'name'], { where: 'error IS NOT NULL' })
export class InboxFile {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('text') connection!: string;
  @KeyColumn('text') name!: string;
  /** Its size and time as listed. Null if the failure was not the content's, so it is tried at each poll. */
  @Column('text', { nullable: true }) version!: string | null;
  /** Of the PGP keys that it was read with. */
  @Column('text') keysVersion!: string;
  @Column('text', { nullable: true }) error!: string | null;
  @Column('timestamptz') readAt!: Date;
}
