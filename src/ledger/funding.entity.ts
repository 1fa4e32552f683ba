import { Check, Column, Entity, PrimaryColumn } from 'typeorm';
import { UnitsColumn } from '../database/columns.js';

const KEY = { primaryKeyConstraintName: 'fundings_pkey' };

/** A deposit or a withdrawal. Its primary key counts a reference once, with or without a key. */
@Entity('fundings')
@Check('fundings_positive', 'amount > 0')
export class Funding {
  @PrimaryColumn('uuid', KEY) tenantId!: string;
  @PrimaryColumn('text', KEY) reference!: string;
  @Column('text') type!: 'deposit' | 'withdrawal';
  @Column('text') account!: string;
  @Column('text') asset!: string;
  @UnitsColumn() amount!: string;
  @Column('timestamptz') createdAt!: Date;
}
