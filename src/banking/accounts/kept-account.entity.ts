import { Column, Entity, ForeignKey, Index } from 'typeorm';
import { primaryKey } from '../../platform/database/columns.js';
import { BankAccount } from './bank-account.entity.js';

const ListingKey = primaryKey('one_bank_account_per_currency');
const PastKey = primaryKey('past_keepings_pkey');

/** A ledger account that a bank account lists now. */
@Entity('bank_account_listings')
@ForeignKey(() => BankAccount, ['tenantId', 'bankAccountId'], ['tenantId', 'id'], {
  name: 'listings_bank_account',
})
@Index('listings_by_bank_account', ['bankAccountId'])
export class BankAccountListing {
  @ListingKey('uuid') tenantId!: string;
  @ListingKey('text') account!: string;
  @ListingKey('text') asset!: string;
  @Column('uuid') bankAccountId!: string;
}

/** A ledger account that was kept at a bank account before a change, whether listed or by default. */
@Entity('past_keepings')
export class FormerlyKeptAccount {
  @PastKey('uuid') tenantId!: string;
  @PastKey('uuid') bankAccountId!: string;
  @PastKey('text') account!: string;
}
