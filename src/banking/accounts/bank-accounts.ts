import { asDay } from '../../platform/database/columns.js';
import { lockByName } from '../../platform/database/named-lock.js';
import { type Queryable, prepared, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { notFound } from '../../platform/errors/refusal.js';
import { AFTER_EVERY_ID, type PageQuery, withinPageSize } from '../../platform/http/paging.js';
import { isAmong } from '../../rights/rights-in-sql.js';
import type { Rights } from '../../rights/rights.js';
import type { BankAccount } from './bank-account.entity.js';

export interface ListedBankAccount extends BankAccount {
  /** The ledger accounts that it lists, by name. */
  accounts: string[];
  /** The last day whose journal is closed. */
  closedThrough: string | null;
}

const select = (listingFilter = ''): string => `
  SELECT tenant_id AS "tenantId", id, asset, number, holder, label, is_default AS "isDefault",
         made_by_put AS "madeByPut", connection, time_zone AS "timeZone", calendar, overdraft, created_at AS "createdAt",
         (SELECT ${asDay('closed_through')} FROM statement_accounts WHERE (tenant_id, bank_account_id) = (b.tenant_id, b.id)) AS "closedThrough",
         ARRAY(SELECT account FROM bank_account_listings l
               WHERE l.bank_account_id = b.id ${listingFilter} ORDER BY account COLLATE "C") AS accounts`;

const BY_IDS = statement<ListedBankAccount>(`${select()}
  FROM bank_accounts b WHERE tenant_id = $1 AND id = ANY ($2)`);

// Statements name an account without its punctuation, so they could not tell two such spellings apart.
const BY_NUMBER = statement<ListedBankAccount>(`${select()}
  FROM bank_accounts b
  WHERE tenant_id = $1 AND asset = $2 AND translate(number, './-', '') = translate($3, './-', '')
  ORDER BY number = $3 DESC, id`);

const FOR_LEDGER_ACCOUNTS = prepared<ListedBankAccount>(`${select('AND account = ANY ($2)')}
  FROM (
    SELECT id FROM bank_accounts WHERE tenant_id = $1 AND is_default
    UNION SELECT bank_account_id FROM unnest($2::text[]) AS name, LATERAL (
      SELECT bank_account_id FROM bank_account_listings
      WHERE tenant_id = $1 AND account = name OFFSET 0) AS listed
  ) AS candidates (wanted), LATERAL (
    SELECT * FROM bank_accounts WHERE tenant_id = $1 AND id = wanted OFFSET 0) AS b
  ORDER BY asset`);

const PAGE = statement<ListedBankAccount>(
  withinPageSize(`${select()}
    FROM bank_accounts b WHERE tenant_id = $1 AND id < $2 AND ${isAmong('id', '$4', 'uuid')} ORDER BY id DESC LIMIT $3`),
);

const SET_CONNECTION = statement(
  'UPDATE bank_accounts SET connection = $3 WHERE tenant_id = $1 AND id = $2',
);

/** Until the transaction ends, nobody else adds or changes a bank account of the tenant. */
export function lockBankAccounts(tx: Transaction, tenantId: string): void {
  lockByName(tx, `bank accounts of ${tenantId}`);
}

export function readBankAccounts(
  db: Queryable,
  tenantId: string,
  ids: string[],
): Promise<ListedBankAccount[]> {
  return db.query(BY_IDS, [tenantId, ids]);
}

export async function findBankAccount(
  db: Queryable,
  tenantId: string,
  id: string,
): Promise<ListedBankAccount> {
  const [bankAccount] = await readBankAccounts(db, tenantId, [id]);
  if (!bankAccount) throw notFound('bank account');
  return bankAccount;
}

/** However the number is punctuated, and at whichever bank. */
export function bankAccountsWithNumber(
  db: Queryable,
  { tenantId, asset, number }: Pick<BankAccount, 'tenantId' | 'asset' | 'number'>,
): Promise<ListedBankAccount[]> {
  return db.query(BY_NUMBER, [tenantId, asset, number]);
}

/** The defaults, and those that list any of the ledger accounts. Their lists hold no others. */
export function bankAccountsFor(
  db: Queryable,
  tenantId: string,
  accounts: string[],
): Promise<ListedBankAccount[]> {
  return db.query(FOR_LEDGER_ACCOUNTS, [tenantId, accounts]);
}

/** Newest first, with one to spare. */
export function pageOfBankAccounts(
  db: Queryable,
  { tenantId, bankAccountIds }: Rights,
  { cursor = AFTER_EVERY_ID, limit }: PageQuery,
): Promise<ListedBankAccount[]> {
  return db.query(PAGE, [tenantId, cursor, limit + 1, bankAccountIds]);
}

/** Under `lockBankAccounts`. No route leads here, so that no API key can redirect payments. */
export function setConnection(
  tx: Transaction,
  { tenantId, id }: BankAccount,
  connection: string | null,
): void {
  tx.send(SET_CONNECTION, [tenantId, id, connection]);
}
