import {
  type AttentionReason,
  CONTRADICTIONS,
  type Signal,
  TRANSITIONS,
} from './payment-states.js';
import type { Payment, ReportedReturn } from './payment.entity.js';
import { mismatchedReturns, totalReturned, withReturn } from './returns.js';

export interface PaymentChange {
  before: Payment;
  after: Payment;
}

/** Its status or money changed, rather than only a note on it. */
export function hasProgressed({ before, after }: PaymentChange): boolean {
  return after.status !== before.status || after.returnedAmount !== before.returnedAmount;
}

/** Something that happened to a payment. */
export interface Occurrence {
  signal: Signal;
  reason?: string;
  reasonText?: string;
  returned?: ReportedReturn;
  note?: string;
}

/** The payment after the occurrence: the very same object if nothing changed. */
export function transition(payment: Payment, occurrence: Occurrence): Payment {
  const rule = TRANSITIONS[payment.status][occurrence.signal];
  if (rule === undefined) return payment;
  const returns = withReturn(payment.returns, occurrence.returned);
  if (occurrence.signal === 'return' && returns === payment.returns) return payment;

  if (typeof rule !== 'string') {
    const attention = graver(payment.attention, rule.attention);
    if (payment.attention === attention && returns === payment.returns) return payment;
    return {
      ...payment,
      returns,
      attention,
      // A contradiction leaves the reason that stands, unless that only explained a hold.
      ...(isHeld(payment) ? reasonAmong(occurrence) : reasonAmong(payment, occurrence)),
    };
  }

  // Returns that came after a refund were kept, and count once an operator confirms the payment.
  const status =
    rule === 'settled' && returns.some(({ units }) => units !== '0') ? 'returned' : rule;
  return {
    ...payment,
    status,
    returns,
    returnedAmount: status === 'returned' ? totalReturned(returns, payment.amount) : '0',
    ...(status === 'settled' ? reasonAmong() : reasonAmong(occurrence, payment)),
    attention: occurrence.returned
      ? attentionAfterReturn(payment, returns)
      : attentionAfter(payment, occurrence.signal),
    note: occurrence.note ?? payment.note,
  };
}

type Explanation = Pick<Payment, 'reason' | 'reasonText'>;

/** The first that gives any. A code and the bank's words for it stay together. */
function reasonAmong(...sources: Partial<Explanation>[]): Explanation {
  const given = sources.find(({ reason, reasonText }) => reason ?? reasonText);
  return { reason: given?.reason ?? null, reasonText: given?.reasonText ?? null };
}

function isHeld({ attention }: Payment): boolean {
  return attention === 'payee_not_verified' || attention === 'blocked_by_bank';
}

/** An outcome ends the doubt about an open payment. A contradiction is for an operator to clear. */
function attentionAfter({ attention }: Payment, signal: Signal): AttentionReason | null {
  if (signal === 'confirmSettled' || signal === 'confirmRejected') return null;
  if (signal === 'matchDebit' && attention === 'settled_after_refund') return null;
  return signal === 'accept' || CONTRADICTIONS.includes(attention) ? attention : null;
}

/** A booked return may prove to fit after all, once its own pacs.004 has come. */
function attentionAfterReturn(payment: Payment, returns: ReportedReturn[]): AttentionReason | null {
  const attention = attentionAfter(payment, 'return');
  const [before, after] = [mismatchedReturns(payment.returns), mismatchedReturns(returns)];
  if (after.some((one) => !before.includes(one))) return graver(attention, 'return_mismatch');
  const isExplained =
    before.length > 0 && after.length === 0 && returns.every(({ units }) => units !== '0');
  return isExplained && attention === 'return_mismatch' ? null : attention;
}

function graver(standing: AttentionReason | null, added: AttentionReason): AttentionReason {
  return standing && CONTRADICTIONS.indexOf(standing) > CONTRADICTIONS.indexOf(added)
    ? standing
    : added;
}
