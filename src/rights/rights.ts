import { Any, type FindOperator } from 'typeorm';
import { firstIdAt } from '../platform/database/ids.js';
import { Refusal, notFound } from '../platform/errors/refusal.js';

/** Whose view a query gives. Every list takes one, so none can be written without saying. */
export interface Rights {
  tenantId: string;
  /** The ledger accounts that are seen and acted on. Null for all. */
  accounts: string[] | null;
  /** Those that list none but these accounts, and are no default. Null for all. */
  bankAccountIds: string[] | null;
  /** The person, if they see the payees of only those payrolls that they made. Null for whoever sees them all. */
  payrollsOf: string | null;
}

export function allRights(tenantId: string): Rights {
  return { tenantId, accounts: null, bankAccountIds: null, payrollsOf: null };
}

/** Those of whoever sees the least of an account: it alone, and no payroll. */
export function leastRights(tenantId: string, account: string): Rights {
  return { tenantId, accounts: [account], bankAccountIds: [], payrollsOf: firstIdAt(0) };
}

export function seesAll({ accounts, payrollsOf }: Rights): boolean {
  return accounts === null && payrollsOf === null;
}

type Reach = Pick<Rights, 'accounts' | 'bankAccountIds'>;

/** All that a thing of theirs can be within: their ledger accounts by name, and their bank accounts by id. Null for everything. */
export function reachOf({ accounts, bankAccountIds }: Reach): string[] | null {
  return accounts && accounts.concat(bankAccountIds ?? []);
}

/** A thing that is within nothing belongs to the whole tenant. */
export function reaches(rights: Reach, within: string | null | undefined): boolean {
  return reachOf(rights)?.includes(within ?? '') ?? true;
}

/** For what a request's body names. Another's is like one that does not exist. */
export function requireReach(rights: Reach, within: string | null | undefined, what: string): void {
  if (!reaches(rights, within)) throw notFound(what);
}

/** The account or bank account that a list is asked for, if it is among their own, or else all of those. Null for all. */
export function askedAmong(own: string[] | null, asked: string | undefined): string[] | null {
  return asked ? [asked].filter((one) => own?.includes(one) ?? true) : own;
}

export function beyondAccounts(deed: string): Refusal {
  return new Refusal('forbidden', `You are limited to some accounts, so you cannot ${deed}.`);
}

/** For TypeORM's `where`, through `pageOptions`. Undefined, which filters nothing, for all. */
export function anyOf(list: string[] | null): FindOperator<string> | undefined {
  return list ? Any(list) : undefined;
}
