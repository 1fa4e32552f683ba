import { Column, Entity, Index, PrimaryGeneratedColumn, Unique } from 'typeorm';

export const KEY_UNIQUE_CONSTRAINT = 'idempotency_keys_unique';

/** The owner of records from before keys had one. */
export const ANYBODY = '00000000-0000-0000-0000-000000000000';

/**
 * The answer to a keyed write that committed. There is no "in progress" row: a request in
 * progress holds a lock that ends with its transaction, so no crash can leave a key stuck.
 */
@Entity('idempotency_keys')
@Unique(KEY_UNIQUE_CONSTRAINT, ['tenantId', 'key', 'method', 'path', 'owner'])
@Index('idx_idempotency_expires_at', ['expiresAt'])
export class IdempotencyKey {
  @PrimaryGeneratedColumn('uuid', { primaryKeyConstraintName: 'idempotency_keys_pkey' })
  id!: string;

  @Column('uuid') tenantId!: string;
  /** A person's id, or the tenant's for its API keys. */
  @Column('uuid', { default: ANYBODY }) owner!: string;
  @Column('varchar', { length: 8 }) method!: string;
  @Column('varchar', { length: 512 }) path!: string;
  @Column('varchar', { length: 255 }) key!: string;
  @Column('char', { length: 64 }) requestHash!: string;
  @Column('integer') statusCode!: number;
  @Column('jsonb') responseBody!: object;
  @Column('jsonb', { default: {} }) responseHeaders!: Record<string, string>;
  @Column('timestamptz', { default: () => 'now()' }) createdAt!: Date;

  @Column('timestamptz', { default: () => "(CURRENT_TIMESTAMP + '24:00:00')" })
  expiresAt!: Date;
}
