import { prepared } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Account } from '../accounts/account.entity.js';
import type { Balance } from './balance.entity.js';
import { Book, type Holding, type Loan, type Opening, openingOf } from './book.js';
import type { Debt } from './debt.entity.js';

export interface BookScope {
  tenantId: string;
  accounts: ReadonlySet<string>;
  /** Those of the accounts whose debts are needed. */
  borrowers?: ReadonlySet<string>;
}

/** Only `lockBook` makes one, and no other book can be posted. Its forks are plain books. */
class LockedBook extends Book {
  readonly #lockedIn: Transaction;

  constructor(tx: Transaction, tenantId: string, time: Date, opening: Opening) {
    super(tenantId, time, opening);
    this.#lockedIn = tx;
  }

  isLockedIn(tx: Transaction): boolean {
    return tx === this.#lockedIn;
  }
}
export type { LockedBook };

type HoldingRow = { account: string; timeMs: number } & Pick<Account, 'overdrafts'> &
  (Omit<Balance, 'account'> | { asset: null });

// Locks in the order given. That is always by name, so that two transactions cannot each hold what the other wants.
const LOCK_ACCOUNTS = prepared<{ name: string }>(`
  SELECT wanted AS name FROM unnest($2::text[]) AS wanted, LATERAL (
    SELECT FROM accounts WHERE tenant_id = $1 AND name = wanted FOR NO KEY UPDATE) AS a`);

// A statement of its own, so that its snapshot is taken after the locks are held. The time never
// falls behind an earlier entry's, even if the clock is set back.
const READ_HOLDINGS = prepared<HoldingRow>(`
  SELECT a.name AS account, a.overdrafts, b.asset, b.available, b.in_flight AS "inFlight", b.pledged, b.owed,
         round(1000 * date_part('epoch', greatest(b.updated_at, statement_timestamp()))) AS "timeMs"
  FROM unnest($2::text[]) AS wanted, LATERAL (
    SELECT name, overdrafts FROM accounts WHERE tenant_id = $1 AND name = wanted OFFSET 0) AS a
  LEFT JOIN LATERAL (
    SELECT * FROM balances WHERE tenant_id = $1 AND account = a.name OFFSET 0) AS b ON true`);

const READ_DEBTS = prepared<Debt>(`
  SELECT borrower, lender, asset, amount FROM unnest($2::text[]) AS wanted, LATERAL (
    SELECT * FROM debts WHERE tenant_id = $1 AND borrower = wanted OFFSET 0) AS d`);

/** Locks the accounts until the transaction ends, and reads them, in one round trip. */
export async function lockBook(tx: Transaction, scope: BookScope): Promise<LockedBook> {
  const { tenantId, accounts } = scope;
  const [rows, { time, opening }] = await Promise.all([
    tx.query(LOCK_ACCOUNTS, [tenantId, [...accounts].sort()]),
    readOpening(tx, scope),
  ]);
  const locked = new Set(rows.map(({ name }) => name));
  // An account that was created between the two statements has been read but not locked.
  if ([...accounts].some((name) => opening.holdingsOf(name) && !locked.has(name)))
    return lockBook(tx, scope);
  return new LockedBook(tx, tenantId, time, opening);
}

/** A book to look at or to try things on. */
export async function readBook(tx: Transaction, scope: BookScope): Promise<Book> {
  const { time, opening } = await readOpening(tx, scope);
  return new Book(scope.tenantId, time, opening);
}

async function readOpening(
  tx: Transaction,
  { tenantId, accounts, borrowers }: BookScope,
): Promise<{ time: Date; opening: Opening }> {
  const [rows, debts] = await Promise.all([
    tx.query(READ_HOLDINGS, [tenantId, [...accounts]]),
    borrowers?.size ? tx.query(READ_DEBTS, [tenantId, [...borrowers]]) : [],
  ]);
  const time = new Date(rows.reduce((latest, row) => Math.max(latest, row.timeMs), 0));
  const names = rows.map((row) => row.account);
  const overdrafts = new Map(rows.map((row) => [row.account, row.overdrafts]));
  return {
    time,
    opening: openingOf(names, rows.flatMap(toHolding), debts.map(toLoan), overdrafts),
  };
}

function toHolding(row: HoldingRow): Holding[] {
  if (row.asset === null) return [];
  return [
    {
      account: row.account,
      asset: row.asset,
      available: BigInt(row.available),
      inFlight: BigInt(row.inFlight),
      pledged: BigInt(row.pledged),
      owed: BigInt(row.owed),
    },
  ];
}

function toLoan({ borrower, lender, asset, amount }: Debt): Loan {
  return { borrower, lender, asset, units: BigInt(amount) };
}
