import {
  type AttentionReason,
  CONTRADICTIONS,
  type Signal,
  TRANSITIONS,
} from './payment-states.js';
import type { Payment } from './payment.entity.js';

/** All that can change in a payment once it is with the bank. */
export type PaymentState = Pick<Payment, (typeof STATE_FIELDS)[number]>;

const STATE_FIELDS = [
  'status',
  'attention',
  'reason',
  'reasonText',
  'returnedAmount',
  'note',
] as const;

/** A state with every flag that stands, so that a lesser one shows again when a graver one ends. */
export interface Standing extends Omit<PaymentState, 'attention'> {
  flags: AttentionReason[];
}

export interface PaymentChange {
  before: Payment;
  after: Payment;
}

export interface Occurrence {
  signal: Signal;
  reason?: string;
  reasonText?: string;
}

/** Its status or money changed, rather than only a note on it. */
export function hasProgressed({
  before,
  after,
}: Record<'before' | 'after', Omit<PaymentState, 'attention'>>): boolean {
  return after.status !== before.status || after.returnedAmount !== before.returnedAmount;
}

export function hasNewFlag({ before, after }: PaymentChange): boolean {
  return after.attention !== null && after.attention !== before.attention;
}

export function standingOf(state: PaymentState): Standing {
  const { status, attention, reason, reasonText, returnedAmount, note } = state;
  return { status, reason, reasonText, returnedAmount, note, flags: attention ? [attention] : [] };
}

/** It shows the gravest contradiction, or else the latest doubt. */
export function stateOf({ flags, ...state }: Standing): PaymentState {
  const gravest = CONTRADICTIONS.findLast((flag) => flags.includes(flag));
  return { ...state, attention: gravest ?? flags.at(-1) ?? null };
}

/** The fields that `to` has other values in. Undefined if there are none. */
export function differencesFrom(
  from: PaymentState,
  to: PaymentState,
): Partial<PaymentState> | undefined {
  const fields = STATE_FIELDS.filter((field) => from[field] !== to[field]);
  return fields.length > 0
    ? Object.fromEntries(fields.map((field) => [field, to[field]]))
    : undefined;
}

/** One step by the transition table. It leaves the returned amount alone. */
export function transition(standing: Standing, occurrence: Occurrence): Standing {
  const rule = TRANSITIONS[standing.status][occurrence.signal];
  if (rule === undefined) return standing;
  if (typeof rule !== 'string') return flagged(standing, rule.attention, occurrence);
  const isRepeat = rule === standing.status && occurrence.signal === 'reject';
  const reasons = isRepeat ? [standing, occurrence] : [occurrence, standing];
  return {
    ...standing,
    ...(rule === 'settled' ? reasonAmong() : reasonAmong(...reasons)),
    status: rule,
    flags: standing.flags.filter((flag) => outlasts(flag, occurrence.signal)),
  };
}

export function flagged(
  standing: Standing,
  flag: AttentionReason,
  cause: Partial<Explanation> = {},
): Standing {
  const shown = stateOf(standing).attention;
  // A contradiction leaves the reason that stands, unless that only explained a hold.
  const isHeld = shown === 'payee_not_verified' || shown === 'blocked_by_bank';
  return {
    ...standing,
    ...(isHeld && flag !== shown ? reasonAmong(cause) : reasonAmong(standing, cause)),
    flags: [...unflagged(standing, flag).flags, flag],
  };
}

export function unflagged(standing: Standing, flag: AttentionReason): Standing {
  return { ...standing, flags: standing.flags.filter((other) => other !== flag) };
}

const ANSWERED_BY_MATCH: AttentionReason[] = [
  'settled_after_refund',
  'returned_after_refund',
  'payee_mismatch',
  'period_closed',
];

/** An outcome ends the doubt about an open payment. A contradiction is for a person to clear. */
function outlasts(flag: AttentionReason, signal: Signal): boolean {
  if (signal === 'confirmSettled' || signal === 'confirmRejected') return false;
  if (signal === 'matchDebit' && ANSWERED_BY_MATCH.includes(flag)) return false;
  return signal === 'accept' || CONTRADICTIONS.includes(flag);
}

type Explanation = Pick<Payment, 'reason' | 'reasonText'>;

/** The first that gives any. A code and the bank's words for it stay together. */
function reasonAmong(...sources: Partial<Explanation>[]): Explanation {
  const given = sources.find(({ reason, reasonText }) => reason ?? reasonText);
  return { reason: given?.reason ?? null, reasonText: given?.reasonText ?? null };
}
