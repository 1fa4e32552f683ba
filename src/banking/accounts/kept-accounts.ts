import { type Queryable, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal } from '../../platform/errors/refusal.js';
import type { BankAccount } from './bank-account.entity.js';

/** `payerOf` as a subquery: (tenant_id, bank_account_id, asset, account) for all that is kept now. */
export const KEPT_NOW = `(
  SELECT tenant_id, bank_account_id, asset, account FROM bank_account_listings
  UNION ALL
  SELECT b.tenant_id, b.id, b.asset, a.name
  FROM bank_accounts b JOIN accounts a ON a.tenant_id = b.tenant_id
  WHERE b.is_default AND NOT EXISTS (
    SELECT FROM bank_account_listings l WHERE l.tenant_id = a.tenant_id AND l.account = a.name))`;

const KEPT_AT = statement<{ account: string }>(`
  SELECT account FROM ${KEPT_NOW} AS k WHERE tenant_id = $1 AND bank_account_id = $2 ORDER BY account`);

const EVER_KEPT = statement<object>(`
  SELECT FROM ${KEPT_NOW} AS k WHERE (tenant_id, bank_account_id, account) = ($1, $2, $3)
  UNION ALL SELECT FROM past_keepings WHERE (tenant_id, bank_account_id, account) = ($1, $2, $3)`);

const remember = (condition: string): string => `
  INSERT INTO past_keepings (tenant_id, bank_account_id, account)
  SELECT tenant_id, bank_account_id, account FROM ${KEPT_NOW} AS k
  WHERE tenant_id = $1 AND ${condition} ON CONFLICT DO NOTHING`;

const REMEMBER_BANK_ACCOUNT = statement(remember('bank_account_id = $2'));
const REMEMBER_LISTED = statement(remember('account = ANY ($2)'));

const OBSTACLES = statement<{ name: string; isKnown: boolean; bankAccountId: string | null }>(`
  SELECT wanted AS name, a.name IS NOT NULL AS "isKnown", l.bank_account_id AS "bankAccountId"
  FROM unnest($4::text[]) AS wanted
  LEFT JOIN accounts a ON (a.tenant_id, a.name) = ($1, wanted)
  LEFT JOIN bank_account_listings l ON (l.tenant_id, l.account, l.asset) = ($1, wanted, $3)
  WHERE a.name IS NULL OR l.bank_account_id <> $2 ORDER BY "isKnown", wanted LIMIT 1`);

const UNLIST = statement('DELETE FROM bank_account_listings WHERE bank_account_id = $1');

const LIST = statement(`
  INSERT INTO bank_account_listings (tenant_id, bank_account_id, asset, account)
  SELECT $1, $2, $3, unnest($4::text[])`);

/** The ledger accounts that keep the bank account's currency there now. */
export async function keptNow(
  db: Queryable,
  tenantId: string,
  bankAccountId: string,
): Promise<string[]> {
  return (await db.query(KEPT_AT, [tenantId, bankAccountId])).map(({ account }) => account);
}

export async function wasEverKept(
  db: Queryable,
  tenantId: string,
  bankAccountId: string,
  account: string,
): Promise<boolean> {
  return (await db.query(EVER_KEPT, [tenantId, bankAccountId, account])).length > 0;
}

/** Call it before a change that may take ledger accounts away from the bank account. */
export function rememberKeptAccounts(tx: Transaction, { tenantId, id }: BankAccount): void {
  tx.send(REMEMBER_BANK_ACCOUNT, [tenantId, id]);
}

/** Replaces the bank account's list. The caller holds `lockBankAccounts`. */
export async function listAccountsAt(
  tx: Transaction,
  bankAccount: BankAccount,
  accounts: string[],
): Promise<void> {
  const { tenantId, id, asset } = bankAccount;
  const [obstacle] = await tx.query(OBSTACLES, [tenantId, id, asset, accounts]);
  if (obstacle && !obstacle.isKnown) {
    throw new Refusal('unknown_account', `There is no account named "${obstacle.name}".`);
  }
  if (obstacle) {
    const detail = `"${obstacle.name}" keeps its ${asset} at bank account ${obstacle.bankAccountId}. Take it off that one's list first.`;
    throw new Refusal('account_already_banked', detail);
  }
  rememberKeptAccounts(tx, bankAccount);
  // Being listed takes a ledger account away from every default.
  tx.send(REMEMBER_LISTED, [tenantId, accounts]);
  tx.send(UNLIST, [id]);
  tx.send(LIST, [tenantId, id, asset, accounts]);
}
