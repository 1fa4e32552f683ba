import { Check, Column, Entity } from 'typeorm';
import { UnitsColumn, primaryKey } from '../../platform/database/columns.js';

const KeyColumn = primaryKey('fundings_pkey');

/** A deposit or a withdrawal. Its primary key counts a reference once, with or without a key. */
@Entity('fundings')
@Check('fundings_positive', 'amount > 0')
export class Funding {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('text') reference!: string;
  @Column('text') type!: 'deposit' | 'withdrawal';
  @Column('text') account!: string;
  @Column('text') asset!: string;
  @UnitsColumn() amount!: string;
  @Column('timestamptz') createdAt!: Date;
}
