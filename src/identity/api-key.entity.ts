import { Column, Entity, ForeignKey, PrimaryColumn, Unique } from 'typeorm';
import type { Scope } from '../platform/http/access.js';
import { Person } from './people/person.entity.js';
import { Tenant } from './tenant.entity.js';

@Entity('api_keys')
@Unique('api_keys_hash_unique', ['keyHash'])
export class ApiKey {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'api_keys_pkey' }) id!: string;
  @Column('uuid') @ForeignKey(() => Tenant, { name: 'api_keys_tenant' }) tenantId!: string;
  @Column('text') keyHash!: string;
  /** Enough of the key for a person to recognise it. */
  @Column('text') lastCharacters!: string;
  @Column('text', { array: true }) scopes!: Scope[];
  /** The person who counts as a maker of all that the key makes. */
  @Column('uuid', { nullable: true })
  @ForeignKey(() => Person, { name: 'api_keys_owner' })
  ownerId!: string | null;
  @Column('timestamptz', { default: () => 'now()' }) createdAt!: Date;
  @Column('timestamptz', { nullable: true }) revokedAt!: Date | null;
}
