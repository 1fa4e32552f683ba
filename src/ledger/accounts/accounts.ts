import { formatUnits } from '../../money/amounts.js';
import { newId } from '../../platform/database/ids.js';
import { type Queryable, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal, notFound } from '../../platform/errors/refusal.js';
import { type Page, type PageQuery, pageOptions, toPage } from '../../platform/http/paging.js';
import { type Rights, reaches } from '../../rights/rights.js';
import { BUCKETS, type Bucket } from '../book/pockets.js';
import type { AccountView, BalanceView } from '../ledger.views.js';
import { MAIN_ACCOUNT, TREASURY_ACCOUNT } from './account-name.js';
import { Account } from './account.entity.js';

type BalanceRow = { account: string; asset: string } & Record<Bucket, string | null>;

const INSERT_IF_NEW = statement<{ name: string }>(`
  INSERT INTO accounts (tenant_id, name, id, created_at) VALUES ($1, $2, $3, $4)
  ON CONFLICT (tenant_id, name) DO NOTHING RETURNING name`);

const UNKNOWN = statement<{ name: string }>(`
  SELECT unnest($2::text[]) AS name EXCEPT SELECT name FROM accounts WHERE tenant_id = $1 ORDER BY 1`);
const CURRENT_BALANCES = statement<BalanceRow>(`
  SELECT account, asset, available, in_flight AS "inFlight", pledged, owed
  FROM balances WHERE tenant_id = $1 AND account = ANY ($2) ORDER BY asset`);

// One index probe for each bucket, however many entries there are.
const lastBalanceOf = (bucket: Bucket): string => `
  (SELECT balance_after FROM entries
   WHERE tenant_id = $1 AND account = $2 AND asset = b.asset AND bucket = '${bucket}'
     AND created_at <= $3
   ORDER BY created_at DESC, id DESC LIMIT 1) AS "${bucket}"`;

const BALANCES_AS_OF = statement<BalanceRow>(`
  SELECT account, asset, ${BUCKETS.map(lastBalanceOf).join(',')}
  FROM balances b WHERE tenant_id = $1 AND account = $2 ORDER BY asset`);

export async function createAccount(
  tx: Transaction,
  tenantId: string,
  name: string,
): Promise<AccountView> {
  const createdAt = new Date();
  const inserted = await tx.query(INSERT_IF_NEW, [tenantId, name, newId(), createdAt]);
  if (inserted.length > 0) return { name, balances: {}, createdAt };
  throw new Refusal('account_exists', `There is already an account named "${name}".`);
}

export async function createStartingAccounts(tx: Transaction, tenantId: string): Promise<void> {
  await createAccount(tx, tenantId, MAIN_ACCOUNT);
  await createAccount(tx, tenantId, TREASURY_ACCOUNT);
}

export async function findAccount(
  tx: Transaction,
  tenantId: string,
  name: string,
): Promise<Account> {
  const [account] = await tx.find(Account, { where: { tenantId, name } });
  if (!account) throw notFound('account');
  return account;
}

export async function requireAccounts(
  db: Queryable,
  tenantId: string,
  names: string[],
): Promise<void> {
  const [unknown] = await unknownAccounts(db, tenantId, names);
  if (unknown) throw new Refusal('unknown_account', `There is no account named "${unknown}".`);
}

export async function unknownAccounts(
  db: Queryable,
  tenantId: string,
  names: string[],
): Promise<string[]> {
  return (await db.query(UNKNOWN, [tenantId, names])).map(({ name }) => name);
}

export async function viewAccount(
  tx: Transaction,
  rights: Rights,
  account: Account,
  asOf?: Date,
): Promise<AccountView> {
  const { tenantId, name } = account;
  const rows = asOf
    ? await tx.query(BALANCES_AS_OF, [tenantId, name, asOf])
    : await tx.query(CURRENT_BALANCES, [tenantId, [name]]);
  return toView(rights, account, rows);
}

export async function listAccounts(
  tx: Transaction,
  rights: Rights,
  query: PageQuery,
): Promise<Page<AccountView>> {
  const { tenantId } = rights;
  const accounts = await tx.find(Account, pageOptions(query, { tenantId }));
  const rows = await tx.query(CURRENT_BALANCES, [tenantId, accounts.map(({ name }) => name)]);
  const rowsByAccount = new Map<string, BalanceRow[]>(accounts.map(({ name }) => [name, []]));
  for (const row of rows) rowsByAccount.get(row.account)?.push(row);
  return toPage(accounts, query, (account) =>
    toView(rights, account, rowsByAccount.get(account.name) ?? []),
  );
}

function toView(rights: Rights, { name, createdAt }: Account, rows: BalanceRow[]): AccountView {
  if (!reaches(rights, name)) return { name, balances: null, createdAt };
  const balances: Record<string, BalanceView> = {};
  for (const row of rows) {
    const wasHeld = BUCKETS.some((bucket) => row[bucket] !== null);
    if (!wasHeld) continue;
    const amountIn = (bucket: Bucket): string => formatUnits(row[bucket] ?? 0n, row.asset);
    balances[row.asset] = {
      available: amountIn('available'),
      inFlight: amountIn('inFlight'),
      pledged: amountIn('pledged'),
      owed: amountIn('owed'),
    };
  }
  return { name, balances, createdAt };
}
