import type { EntryKind, Pocket } from './pockets.js';

/**
 * Why money moved. The database books each `type`, `id` and `part` once.
 *
 * | type       | id          | part                                               |
 * | ---------- | ----------- | -------------------------------------------------- |
 * | step       | the plan    | the step's index                                   |
 * | funding    | a reference | 0                                                  |
 * | outcome    | the payment | 0, as it leaves `inFlight` once, paid or refunded  |
 * | return     | the payment | all that has come back by then, in minor units     |
 * | correction | the payment | 1, 2, ... from the first time that one is undone   |
 */
export interface Cause {
  type: 'step' | 'funding' | 'outcome' | 'correction' | 'return';
  id: string;
  part: number | string;
  planId?: string;
  paymentId?: string;
  reference?: string;
  /** It leaves no open item: a bank's line accounts for it already, or it undoes another booking. */
  isExplained?: boolean;
}

export interface NewEntry {
  booking: NewBooking;
  pocket: Pocket;
  /** The other end of the movement. */
  other: Pocket;
  kind: EntryKind;
  asset: string;
  units: bigint;
  balanceAfter: bigint | null;
  /** What allowed it to spend below zero. */
  overdraft?: bigint;
}

export interface NewBooking {
  id: string;
  cause: Cause;
}

/** A bank should show an entry too, if it changes what its account holds. */
export function leavesOpenItem({ booking, pocket, other }: NewEntry): boolean {
  const isHeld = pocket.bucket !== 'system' && pocket.bucket !== 'owed';
  return isHeld && pocket.account !== other.account && !booking.cause.isExplained;
}

/** Only such a booking needs the funds. Any other records what the bank has done already. */
export function isOwnChoice({ type, isExplained }: Cause): boolean {
  return type === 'step' || (type === 'funding' && !isExplained);
}
