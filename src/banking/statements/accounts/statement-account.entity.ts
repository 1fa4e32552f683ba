import { Column, Entity, ForeignKey, Index, PrimaryColumn, Unique } from 'typeorm';
import { UnitsColumn, primaryKey } from '../../../platform/database/columns.js';
import type { NamedAccount } from '../../formats/bank-report.js';

const AssignedKey = primaryKey('assigned_numbers_pkey');

/** Holds the statements and lines of one bank account, or of one number that is no bank account's yet. */
@Entity('statement_accounts')
@ForeignKey('bank_accounts', ['tenantId', 'bankAccountId'], ['tenantId', 'id'], {
  name: 'statement_accounts_bank_account',
})
@Unique('statement_accounts_one_per_bank_account', ['tenantId', 'bankAccountId'])
@Index('statement_accounts_one_per_number', ['tenantId', 'asset', 'number', 'bic', 'bankCode'], {
  unique: true,
  where: 'bank_account_id IS NULL',
})
export class StatementAccount implements NamedAccount {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'statement_accounts_pkey' }) id!: string;
  @Column('uuid') tenantId!: string;
  /** These three are as its first message named it. */
  @Column('text') number!: string;
  @Column('text', { default: '' }) bic!: string;
  @Column('text', { default: '' }) bankCode!: string;
  @Column('text') asset!: string;
  @Column('uuid', { nullable: true }) bankAccountId!: string | null;
  /** The sum of its lines that are not dismissed. */
  @UnitsColumn({ default: 0 }) lineTotal!: string;
  /** The day on which its first statement starts. */
  @Column('date', { nullable: true }) beganOn!: string | null;
  /** The last day whose journal is closed. It changes only under both the lock on bank accounts and that on reconciliation. */
  @Column('date', { nullable: true }) closedThrough!: string | null;
}

/** The bank account that a person has said a number means. */
@Entity('assigned_numbers')
@ForeignKey('bank_accounts', ['tenantId', 'bankAccountId'], ['tenantId', 'id'], {
  name: 'assigned_numbers_bank_account',
})
export class AssignedNumber implements NamedAccount {
  @AssignedKey('uuid') tenantId!: string;
  @AssignedKey('text') asset!: string;
  @AssignedKey('text') number!: string;
  @AssignedKey('text') bic!: string;
  @AssignedKey('text') bankCode!: string;
  @Column('uuid') bankAccountId!: string;
}
