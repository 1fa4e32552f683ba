import { Column, Entity, PrimaryColumn } from 'typeorm';

/**
 * One row, which describes where and how it was itself written. A restore writes it anew, so then it
 * no longer fits. A standby and `pg_upgrade` keep the row's very bytes, and so it still does.
 */
@Entity('live_stamp')
export class LiveStamp {
  @PrimaryColumn('boolean', { primaryKeyConstraintName: 'live_stamp_pkey', default: true })
  id!: true;
  /** The row's own transaction id, and its table's OID. Either alone could recur on a new server. */
  @Column('text') stamp!: string;
  /** The database's OID, which a copy by `TEMPLATE` changes. Null until there is a tenant, so an empty one can be a template. */
  @Column('text', { nullable: true }) database!: string | null;
  /** An id from the moment at which the last hold ended. Lower ids were made before that. */
  @Column('uuid', { nullable: true }) resumedId!: string | null;
}
