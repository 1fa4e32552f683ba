import type { Payment } from '../api/types';
import { formatMoney } from '../format/amounts';
import type { StatusWords } from '../ui/status';
import { formatDay } from '../format/dates';

export const PAYMENT_STATUSES: Record<Payment['status'], StatusWords> = {
  queued: { label: 'Queued' },
  submitted: { label: 'Sent to bank', tone: 'busy' },
  accepted: { label: 'Accepted', tone: 'busy' },
  settled: { label: 'Settled', tone: 'good' },
  rejected: { label: 'Rejected', tone: 'bad' },
  returned: { label: 'Returned', tone: 'warning' },
  cancelled: { label: 'Cancelled' },
};

export const SCHEMES: Record<Payment['scheme'], string> = {
  sepa: 'SEPA credit transfer',
  uk: 'UK domestic payment',
  us: 'US domestic payment',
  other: 'International transfer',
};

/** What is doubtful, and what to ask the bank. */
export const DOUBTS: Record<
  NonNullable<Payment['attentionReason']>,
  { label: string; advice: string }
> = {
  delivery_unconfirmed: {
    label: 'Delivery not confirmed',
    advice:
      'The bank may or may not have it. After a restore, it may also have been cancelled since the backup. Ask the bank before you pay again.',
  },
  no_outcome: {
    label: 'No word from the bank',
    advice: 'It is days overdue, and the bank has reported nothing. Ask whether it was paid.',
  },
  rejected_as_duplicate: {
    label: 'Rejected as a duplicate',
    advice: 'The first copy may have been paid, so nothing was refunded. Ask whether it was.',
  },
  rejected_after_resend: {
    label: 'Rejected after a resend',
    advice: 'The bank gave no clear reason, and may have paid the first copy. Ask whether it did.',
  },
  rejected_after_settlement: {
    label: 'Rejected after it was paid',
    advice: 'The bank has said both that it paid and that it refused. Ask which is true.',
  },
  settled_after_refund: {
    label: 'Paid after it was refunded',
    advice:
      'It was refused or cancelled, and then the bank said that it was paid. Ask which is true.',
  },
  returned_after_refund: {
    label: 'Returned after it was refunded',
    advice: 'The bank refused it, and later reported it as sent back. Check the statement.',
  },
  debit_mismatch: {
    label: 'Debited with another amount',
    advice: 'The statement names this payment, but not its amount. Ask what was paid.',
  },
  debited_twice: {
    label: 'Debited twice',
    advice: 'There are two debits for this payment. Ask whether it was paid twice.',
  },
  return_mismatch: {
    label: 'The return does not fit',
    advice: 'What came back is not the amount or currency that was expected. Check the statement.',
  },
  payee_not_verified: {
    label: 'Name not confirmed',
    advice:
      "The beneficiary's bank did not confirm the name. Check the account with the beneficiary.",
  },
  blocked_by_bank: {
    label: 'Blocked by the bank',
    advice: 'The bank is holding it, often for a compliance check. Ask what it needs.',
  },
};

/** Where the money is now. */
export function whereabouts(payment: Payment, isHeld: boolean): string {
  const { account, asset, returnedAmount } = payment;
  const money = formatMoney(payment);
  switch (payment.status) {
    case 'queued':
      if (isHeld) return `${money} is set aside in ${account}. The bank may or may not have it.`;
      return `${money} is set aside in ${account}. The bank does not have it yet, so it can be cancelled.`;
    case 'submitted':
      return `${money} is set aside in ${account} until the bank says what became of it.`;
    case 'accepted':
      return `The bank has accepted it. ${money} stays set aside in ${account} until it is paid.`;
    case 'settled':
      return `${money} has left ${account} and was paid.`;
    case 'rejected':
      return `It was refused and not paid. ${money} is back in ${account}.`;
    case 'returned':
      return `It was paid and then sent back. ${formatMoney({ asset, amount: returnedAmount ?? '0' })} of ${money} is back in ${account}.`;
    case 'cancelled':
      return `It was cancelled, and ${money} is back in ${account}.`;
  }
}

export function bankReason({ reason, reasonText }: Payment): string | undefined {
  return (reason && reasonText ? `${reasonText} (${reason})` : (reasonText ?? reason)) ?? undefined;
}

/** Enough to tell a payment from others to the same beneficiary. */
export function paymentInBrief(payment: Payment): string {
  const { status, executionDate, remittance, creditorReference } = payment;
  return [PAYMENT_STATUSES[status].label, formatDay(executionDate), remittance ?? creditorReference]
    .filter(Boolean)
    .join(' · ');
}
