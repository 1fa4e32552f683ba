import type { Evidence } from '../../payments/evidence.js';
import { instructedOf } from '../../payments/instructed.js';
import { type ReportItem, exactMoney } from '../formats/bank-report.js';
import type { WorkingFile } from './working-file.js';

// The bank may have a copy of a held file. That copy may lack a payment that was cancelled after the
// backup, and may hold one that was cancelled after the restore.

/** A person wants the file to leave. If the bank has it already, this is a second copy. */
export function letGo(working: WorkingFile): void {
  working.update({ isHeld: false, attempts: Math.max(working.file.attempts, 1) });
}

/** Does nothing unless the file is held, or was until it was cancelled. Then all its payments are in doubt. */
export function takeAsArrived(working: WorkingFile, cause: 'report' | 'resolve'): void {
  const { isHeld, stoppedBy, status, cancelledWhileHeld } = working.file;
  if (!isHeld || (stoppedBy !== null && stoppedBy !== 'abort')) return;
  if (status === 'queued') {
    working.update({ status: 'submitted', attempts: 1, submittedAt: working.lockedAt });
    for (const { id } of working.payments) working.apply(id, 'submit');
  }
  working.flagOpenPayments('delivery_unconfirmed');
  for (const id of cancelledWhileHeld) doubtCancelling(working, id);
  working.update({ stoppedBy: cause, retryAt: null });
}

/** The bank has named the payment, so it has that one at least. */
export function takeAsNamed(
  working: WorkingFile,
  paymentId: string,
  says: Evidence['says'] | undefined,
): void {
  const { status, attention } = working.payment(paymentId);
  if (status !== 'cancelled' || isPlainRejection(says)) {
    if (attention === 'delivery_unconfirmed') working.setAttention(paymentId, null);
  } else if (says && says !== 'named' && working.file.cancelledWhileHeld.includes(paymentId)) {
    if (says === 'settle') working.apply(paymentId, 'debit');
    else doubtCancelling(working, paymentId);
  }
}

/**
 * Whether the status of a whole file or batch holds for the payments that it does not list. For a file that was
 * held, it settles them only if its count or sum shows that the bank's copy has them all.
 */
export function coversUnlisted(
  working: WorkingFile,
  { original = {} }: ReportItem,
  says: Evidence['says'] | undefined,
): boolean {
  const { isHeld, cancelledWhileHeld } = working.file;
  if (!isHeld || isPlainRejection(says)) return true;
  const payments = [
    ...new Set([...working.paymentsIn(), ...cancelledWhileHeld.map((id) => working.payment(id))]),
  ];
  // A control sum adds up all currencies, of which an earlier version's file may have several.
  const ordered = payments.map(instructedOf);
  const sum = ordered.reduce((total, { units }) => total + units, 0n);
  const agreements = [
    ...(original.count === undefined ? [] : [Number(original.count) === payments.length]),
    ...(original.sum === undefined
      ? []
      : [exactMoney({ value: original.sum, currency: ordered[0]?.asset })?.units === sum]),
  ];
  if (agreements.includes(false)) return false;
  return says !== 'settle' || agreements.length > 0 || payments.length === 1;
}

/** The flag keeps the payment live, so that its invoice is not simply paid again. */
function doubtCancelling(working: WorkingFile, paymentId: string): void {
  const { status, attention } = working.payment(paymentId);
  if (status === 'cancelled' && attention === null)
    working.setAttention(paymentId, 'delivery_unconfirmed');
}

function isPlainRejection(says: Evidence['says'] | undefined): boolean {
  return says === 'reject' || says === 'rejectVaguelyByHand';
}
