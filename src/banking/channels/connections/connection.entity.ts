import { Column, Entity, ForeignKey } from 'typeorm';
import { Tenant } from '../../../identity/tenant.entity.js';
import { primaryKey } from '../../../platform/database/columns.js';
import type { PgpKeyFiles } from '../sftp/pgp.js';
import type { Folders } from '../sftp/sftp-transport.js';
import type { SftpLogin } from '../sftp/sign-in.js';

/** Keys are named by their files' paths. Their contents never reach the database. */
export interface ConnectionSettings extends SftpLogin, Folders, PgpKeyFiles {
  inbox: string;
  pollSeconds: number;
  daysAhead: number;
}

const KeyColumn = primaryKey('bank_connections_pkey');
const NOW = { default: () => 'now()' };

/** A bank's SFTP server, and how the latest sync with it went. */
@Entity('bank_connections')
export class Connection {
  @KeyColumn('uuid')
  @ForeignKey(() => Tenant, { name: 'bank_connections_tenant' })
  tenantId!: string;
  @KeyColumn('text') name!: string;
  /** Orders the list. */
  @Column('uuid') id!: string;
  @Column('json') settings!: ConnectionSettings;
  /** The sync that holds the connection, if one does. */
  @Column('uuid', { name: 'visit_id', nullable: true }) leaseId!: string | null;
  /** No sync starts before this: one is under way, or the last has just failed. */
  @Column('timestamptz', NOW) busyUntil!: Date;
  @Column('timestamptz', NOW) nextPollAt!: Date;
  @Column('timestamptz', { nullable: true }) lastPolledAt!: Date | null;
  /** Syncs in a row that have failed. */
  @Column('integer', { default: 0 }) failures!: number;
  @Column('text', { nullable: true }) lastError!: string | null;
  /** Since when it has shown an error without a break, and whether that has had its event. */
  @Column('timestamptz', { nullable: true }) failingSince!: Date | null;
  @Column('boolean', { default: false }) isOutageAnnounced!: boolean;
  @Column('timestamptz', NOW) createdAt!: Date;
}
