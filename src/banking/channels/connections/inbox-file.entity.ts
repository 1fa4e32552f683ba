import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { primaryKey } from '../../../platform/database/columns.js';
import { Connection } from './connection.entity.js';

const KeyColumn = primaryKey('inbox_files_pkey');

/** The `goneId` of a file that is still on the server. */
export const ON_SERVER = '00000000-0000-0000-0000-000000000000';

/**
 * A file that is in a connection's inbox now, or that was and could not be read. Knowing the first only
 * saves downloads: it is the message's own hash that keeps it from being applied twice.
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
  /** Given once the server has lost it, so that a new file may have its name. */
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'inbox_files_pkey', default: ON_SERVER })
  goneId!: string;
  /** Its size and time as listed. Null if it could not be fetched, so that it is tried at each poll. */
  @Column('text', { nullable: true }) version!: string | null;
  /** As downloaded, until all of it has been applied. Some banks hand a file over only once. */
  @Column('bytea', { nullable: true, select: false }) bytes!: Buffer | null;
  /** Of the PGP keys that it was read with. Null until reading it has succeeded, or failed for its content. */
  @Column('text', { nullable: true }) keysVersion!: string | null;
  @Column('text', { nullable: true }) error!: string | null;
  @Column('timestamptz') readAt!: Date;
}
