export const BUCKETS = ['available', 'inFlight', 'pledged', 'owed'] as const;
export type Bucket = (typeof BUCKETS)[number];

/** Somewhere that money can be: one bucket of a user's account, or a system account. */
export interface Pocket {
  account: string;
  bucket: Bucket | 'system';
}

export const available = (account: string): Pocket => ({ account, bucket: 'available' });
export const inFlight = (account: string): Pocket => ({ account, bucket: 'inFlight' });
export const pledged = (account: string): Pocket => ({ account, bucket: 'pledged' });
export const owed = (account: string): Pocket => ({ account, bucket: 'owed' });

/** The other sides of movements. They have no floor, and no account's name can hold a colon. */
export const SYSTEM = {
  funding: { account: 'system:funding', bucket: 'system' },
  exchange: { account: 'system:exchange', bucket: 'system' },
  loans: { account: 'system:loans', bucket: 'system' },
  payouts: { account: 'system:payouts', bucket: 'system' },
} satisfies Record<string, Pocket>;

export const ENTRY_KINDS = [
  'deposit',
  'withdrawal',
  'transfer',
  'swap',
  'borrow',
  'repay',
  'pledge',
  'release',
  'pay',
  'settlement',
  'refund',
  'return',
  'reversal',
] as const;
export type EntryKind = (typeof ENTRY_KINDS)[number];
