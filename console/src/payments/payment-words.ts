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
