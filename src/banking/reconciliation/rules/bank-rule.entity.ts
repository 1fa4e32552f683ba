import { Column, Entity, ForeignKey } from 'typeorm';
import { UnitsColumn, primaryKey } from '../../../platform/database/columns.js';

export const DIRECTIONS = ['debit', 'credit'] as const;
const KeyColumn = primaryKey('bank_rules_pkey');

/** Books lines that recur, such as fees, to a ledger account. */
@Entity('bank_rules')
@ForeignKey('bank_accounts', ['tenantId', 'bankAccountId'], ['tenantId', 'id'], {
  name: 'bank_rules_bank_account',
})
export class BankRule {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('uuid') id!: string;
  @Column('uuid') bankAccountId!: string;
  @Column('text') direction!: (typeof DIRECTIONS)[number];
  @Column('text') text!: string;
  @Column('text') account!: string;
  @Column('text') asset!: string;
  @UnitsColumn({ nullable: true }) maxAmount!: string | null;
  @Column('text', { nullable: true }) code!: string | null;
  @Column('timestamptz') createdAt!: Date;
}
