export const PAYMENT_STATUSES = [
  'queued',
  'submitted',
  'accepted',
  'settled',
  'rejected',
  'returned',
  'cancelled',
] as const;
export type PaymentStatus = (typeof PAYMENT_STATUSES)[number];

/** Why a person should look at a payment. None of these moves money. */
export const ATTENTION_REASONS = [
  'delivery_unconfirmed',
  'no_outcome',
  'rejected_as_duplicate',
  'rejected_after_resend',
  'rejected_after_settlement',
  'settled_after_refund',
  'returned_after_refund',
  'debit_mismatch',
  'return_mismatch',
  'payee_not_verified',
  'blocked_by_bank',
  'debited_twice',
  'rejected_after_acceptance',
  'report_contradictory',
  'payee_mismatch',
  'period_closed',
] as const;
export type AttentionReason = (typeof ATTENTION_REASONS)[number];

/**
 * Where the bank contradicts a payment, gravest last. No later outcome ends these, and the gravest is
 * shown, so that the order of messages makes no difference.
 */
export const CONTRADICTIONS: readonly AttentionReason[] = [
  'return_mismatch',
  'debit_mismatch',
  'period_closed',
  'rejected_after_settlement',
  'returned_after_refund',
  'settled_after_refund',
  'debited_twice',
  'payee_mismatch',
];

/** A rejection that may be about a second copy of the payment, or about other payments. */
type DoubtfulRejection =
  | 'rejectAsDuplicate'
  | 'rejectVaguelyAfterResend'
  | 'rejectVaguelyByHand'
  | 'rejectContradictorily';
/** Booked on the account, as opposed to a status. */
type Debit = 'debit' | 'debitAgain' | 'debitMismatch' | 'debitToOtherPayee';
/** The bank holds the payment back, and may yet pay or reject it. */
type Hold = 'payeeNotVerified' | 'block';
type BankSignal = 'accept' | 'settle' | 'reject' | 'return' | 'returnMismatch' | Debit | Hold;
type OwnSignal =
  'submit' | 'cancel' | 'confirmSettled' | 'confirmRejected' | 'matchDebit' | 'periodClosed';
/** `rejectVaguelyByHand` is for a file that a person has had, and so may have handed in twice. */
export type Signal = BankSignal | DoubtfulRejection | OwnSignal;

type Transitions = Partial<Record<Signal, PaymentStatus | { attention: AttentionReason }>>;

const DOUBTFUL_ENTRIES: Transitions = {
  periodClosed: { attention: 'period_closed' },
  debitAgain: { attention: 'debited_twice' },
  debitMismatch: { attention: 'debit_mismatch' },
  debitToOtherPayee: { attention: 'payee_mismatch' },
  returnMismatch: { attention: 'return_mismatch' },
};

const WHILE_OPEN: Transitions = {
  ...DOUBTFUL_ENTRIES,
  settle: 'settled',
  debit: 'settled',
  matchDebit: 'settled',
  reject: 'rejected',
  return: 'returned',
  rejectAsDuplicate: { attention: 'rejected_as_duplicate' },
  rejectVaguelyAfterResend: { attention: 'rejected_after_resend' },
  rejectContradictorily: { attention: 'report_contradictory' },
  payeeNotVerified: { attention: 'payee_not_verified' },
  block: { attention: 'blocked_by_bank' },
  confirmSettled: 'settled',
  confirmRejected: 'rejected',
};

const ONCE_PAID: Transitions = {
  ...DOUBTFUL_ENTRIES,
  return: 'returned',
  reject: { attention: 'rejected_after_settlement' },
  rejectAsDuplicate: { attention: 'rejected_after_settlement' },
  rejectVaguelyAfterResend: { attention: 'rejected_after_settlement' },
  rejectVaguelyByHand: { attention: 'rejected_after_settlement' },
};

const ONCE_REFUNDED: Transitions = {
  ...DOUBTFUL_ENTRIES,
  returnMismatch: { attention: 'returned_after_refund' },
  debit: { attention: 'settled_after_refund' },
  debitAgain: { attention: 'settled_after_refund' },
};

/** Every change that a payment can undergo. A signal that is not listed for a status is ignored. */
export const TRANSITIONS: Record<PaymentStatus, Transitions> = {
  queued: {
    submit: 'submitted',
    cancel: 'cancelled',
    periodClosed: { attention: 'period_closed' },
    returnMismatch: { attention: 'return_mismatch' },
    debitMismatch: { attention: 'debit_mismatch' },
  },
  submitted: { ...WHILE_OPEN, accept: 'accepted', rejectVaguelyByHand: 'rejected' },
  accepted: { ...WHILE_OPEN, rejectVaguelyByHand: { attention: 'rejected_after_acceptance' } },
  settled: {
    ...ONCE_PAID,
    matchDebit: 'settled',
    confirmSettled: 'settled',
    confirmRejected: 'rejected',
  },
  returned: { ...ONCE_PAID, matchDebit: 'returned', confirmSettled: 'returned' },
  rejected: {
    ...ONCE_REFUNDED,
    reject: 'rejected',
    matchDebit: 'settled',
    settle: { attention: 'settled_after_refund' },
    return: { attention: 'returned_after_refund' },
    confirmSettled: 'settled',
    confirmRejected: 'rejected',
  },
  // Only one that was cancelled from a held file can prove to be paid.
  cancelled: { ...ONCE_REFUNDED, confirmSettled: 'settled', confirmRejected: 'cancelled' },
};

/** Where the amount is in each status. Balances follow from this alone, not from the way there. */
export const WHEREABOUTS: Record<PaymentStatus, 'inFlight' | 'paid' | 'refunded'> = {
  queued: 'inFlight',
  submitted: 'inFlight',
  accepted: 'inFlight',
  settled: 'paid',
  returned: 'paid',
  rejected: 'refunded',
  cancelled: 'refunded',
};

export function isWithBank(status: PaymentStatus): boolean {
  return status !== 'queued' && status !== 'cancelled';
}
