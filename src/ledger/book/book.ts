import { type Money, describeMoney } from '../../money/amounts.js';
import { newId } from '../../platform/database/ids.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { type Cause, type NewBooking, type NewEntry, isOwnChoice } from './booking.js';
import { type Bucket, type EntryKind, type Pocket, SYSTEM, owed } from './pockets.js';

export type Holding = Readonly<{ account: string; asset: string } & Record<Bucket, bigint>>;
export type Loan = Readonly<{ borrower: string; lender: string; asset: string; units: bigint }>;

/** The most that a pocket has lacked of an asset. */
export type Shortfall = Money & { account: string; bucket: Bucket };

/** What a book starts from. It is never changed. */
export interface Opening {
  /** By asset, or undefined if there is no such account. */
  holdingsOf(account: string): ReadonlyMap<string, Holding> | undefined;
  loan(key: string): Loan | undefined;
  /** How far below zero the account may spend. */
  overdraftOf(account: string, asset: string): bigint;
}

const NOTHING = { available: 0n, inFlight: 0n, pledged: 0n, owed: 0n };

/**
 * Some accounts, in memory, and the bookings made on them so far. Any number of bookings costs one
 * read before and one write after, and a book that is never posted changes nothing.
 */
export class Book implements Opening {
  readonly bookings: NewBooking[] = [];
  readonly entries: NewEntry[] = [];
  readonly changedHoldings = new Map<string, Holding>();
  readonly changedLoans = new Map<string, Loan>();
  private readonly touchedAccounts = new Map<string, Map<string, Holding>>();
  private current: NewBooking | undefined;
  private bookingsBeforeFork = 0;

  constructor(
    readonly tenantId: string,
    /** The one instant at which all of this book's entries are made. */
    readonly time: Date,
    private readonly opening: Opening,
    /** If given, a balance may go below zero, and how far is noted here. */
    private readonly lacking?: Map<string, Shortfall>,
  ) {}

  /** A book to try things on. It copies only what it changes; to throw it away, drop it. */
  fork(): Book {
    const fork = new Book(this.tenantId, this.time, this, this.lacking);
    fork.bookingsBeforeFork = this.bookings.length;
    return fork;
  }

  /** A fork that refuses nothing for want of funds, and so can never be kept. */
  forkWithoutLimits(): Book {
    return new Book(this.tenantId, this.time, this, new Map());
  }

  get shortfalls(): Shortfall[] {
    return [...(this.lacking?.values() ?? [])];
  }

  /** Takes over all that was booked in the fork. */
  keep(fork: Book): void {
    if (fork.opening !== this || fork.bookingsBeforeFork !== this.bookings.length) {
      throw new Error('The fork is not of this book as it is now');
    }
    if (fork.lacking !== this.lacking) throw new Error('The fork has no limits');
    fork.requireWhole();
    for (const booking of fork.bookings) this.bookings.push(booking);
    for (const entry of fork.entries) this.entries.push(entry);
    for (const holding of fork.changedHoldings.values()) this.setHolding(holding);
    for (const [key, loan] of fork.changedLoans) this.changedLoans.set(key, loan);
  }

  /** Makes one booking of the movements. If they throw, the book is spoilt: try them on a fork. */
  record<Result>(cause: Cause, movements: (bookingId: string) => Result): Result {
    this.requireWhole();
    const booking: NewBooking = { id: newId(), cause };
    this.current = booking;
    const result = movements(booking.id);
    this.current = undefined;
    this.bookings.push(booking);
    return result;
  }

  requireWhole(): void {
    if (this.current) throw new Error('The book holds half a booking');
  }

  holdingsOf(account: string): ReadonlyMap<string, Holding> | undefined {
    return this.touchedAccounts.get(account) ?? this.opening.holdingsOf(account);
  }

  loan(key: string): Loan | undefined {
    return this.changedLoans.get(key) ?? this.opening.loan(key);
  }

  overdraftOf(account: string, asset: string): bigint {
    return this.opening.overdraftOf(account, asset);
  }

  has(account: string): boolean {
    return this.holdingsOf(account) !== undefined;
  }

  requireAccount(account: string): ReadonlyMap<string, Holding> {
    const holdings = this.holdingsOf(account);
    if (holdings) return holdings;
    throw new Refusal('unknown_account', `There is no account named "${account}".`);
  }

  /** What a bucket of the account holds, in each asset of which it holds any. */
  contents(account: string, bucket: Bucket): Money[] {
    return [...this.requireAccount(account).values()]
      .filter((holding) => holding[bucket] > 0n)
      .map((holding) => ({ asset: holding.asset, units: holding[bucket] }));
  }

  /** Makes two opposite entries, so no asset is ever created or lost. */
  move({ asset, units }: Money, from: Pocket, to: Pocket, kind: EntryKind): void {
    this.enter(from, to, { asset, units: -units }, kind);
    this.enter(to, from, { asset, units }, kind);
  }

  addDebt(borrower: string, lender: string, money: Money): void {
    this.changeLoan({ borrower, lender, ...money });
    this.move(money, SYSTEM.loans, owed(borrower), 'borrow');
  }

  reduceDebt(borrower: string, lender: string, money: Money): void {
    this.changeLoan({ borrower, lender, asset: money.asset, units: -money.units });
    this.move(money, owed(borrower), SYSTEM.loans, 'repay');
  }

  private enter(pocket: Pocket, other: Pocket, { asset, units }: Money, kind: EntryKind): void {
    if (!this.current) throw new Error('Money moves only within a booking');
    const { account, bucket } = pocket;
    let balanceAfter: bigint | null = null;
    let overdraft: bigint | undefined;
    if (bucket !== 'system') {
      const holding = this.requireAccount(account).get(asset) ?? { account, asset, ...NOTHING };
      balanceAfter = holding[bucket] + units;
      const isExempt = bucket === 'available' && (units > 0n || !isOwnChoice(this.current.cause));
      if (balanceAfter < 0n && !isExempt) {
        // Collateral must be money that is held.
        overdraft =
          bucket === 'available' && kind !== 'pledge' ? this.overdraftOf(account, asset) : 0n;
        if (balanceAfter < -overdraft) this.lack(holding, bucket, -units, overdraft);
      }
      const changed = { ...holding };
      changed[bucket] = balanceAfter;
      this.setHolding(changed);
    }
    this.entries.push({
      booking: this.current,
      pocket,
      other,
      kind,
      asset,
      units,
      balanceAfter,
      overdraft,
    });
  }

  private lack(holding: Holding, bucket: Bucket, needed: bigint, overdraft: bigint): void {
    const { account, asset } = holding;
    const [name, units] = [`${account} ${bucket} ${asset}`, needed - holding[bucket] - overdraft];
    if (!this.lacking) {
      const shown = (amount: bigint): string => describeMoney({ asset, units: amount });
      const more = overdraft > 0n ? ` with an overdraft of ${shown(overdraft)}` : '';
      throw new Refusal(
        'insufficient_funds',
        `"${account}" has ${shown(holding[bucket])} ${bucket}${more}, and ${shown(needed)} is needed.`,
      );
    }
    if (units > (this.lacking.get(name)?.units ?? 0n))
      this.lacking.set(name, { account, bucket, asset, units });
  }

  private setHolding(holding: Holding): void {
    const { account, asset } = holding;
    const holdings = this.touchedAccounts.get(account) ?? new Map(this.requireAccount(account));
    this.touchedAccounts.set(account, holdings.set(asset, holding));
    this.changedHoldings.set(`${account} ${asset}`, holding);
  }

  private changeLoan(change: Loan): void {
    const { borrower, lender, asset } = change;
    const before = this.loan(loanKey(change))?.units ?? 0n;
    if (before + change.units < 0n) {
      const [debt, repaid] = [before, -change.units].map((units) =>
        describeMoney({ asset, units }),
      );
      const detail = `"${borrower}" owes "${lender}" ${debt}, less than ${repaid}.`;
      throw new Refusal('repay_exceeds_debt', detail);
    }
    this.changedLoans.set(loanKey(change), { ...change, units: before + change.units });
  }
}

/** `overdrafts` has minor units by account, and then by asset. */
export function openingOf(
  accounts: string[],
  holdings: Holding[],
  loans: Loan[],
  overdrafts: ReadonlyMap<string, Record<string, string> | null> = new Map(),
): Opening {
  const byAccount = new Map(accounts.map((account) => [account, new Map<string, Holding>()]));
  for (const holding of holdings) byAccount.get(holding.account)?.set(holding.asset, holding);
  const byKey = new Map(loans.map((loan) => [loanKey(loan), loan]));
  return {
    holdingsOf: (account) => byAccount.get(account),
    loan: (key) => byKey.get(key),
    overdraftOf: (account, asset) => BigInt(overdrafts.get(account)?.[asset] ?? 0),
  };
}

function loanKey({ borrower, lender, asset }: Loan): string {
  return `${borrower} ${lender} ${asset}`;
}
