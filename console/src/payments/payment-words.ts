import type { Payment } from '../api/types';
import { type Money, formatMoney } from '../format/amounts';
import { formatDay } from '../format/dates';
import type { Subject } from '../forms/subject';
import type { StatusWords } from '../ui/status';
import { DOUBTS } from './doubts';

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
  const [{ account, returnedAmount }, { asset, amount }] = [payment, bookedMoneyOf(payment)];
  const money = formatMoney({ asset, amount });
  switch (payment.status) {
    case 'queued':
      if (isHeld) return `${money} is set aside in ${account}. The bank may or may not have it.`;
      return `${money} is set aside in ${account}. The bank does not have it yet, so it can be cancelled.`;
    case 'submitted':
      return `${money} is set aside in ${account} until the bank says what became of it.`;
    case 'accepted':
      return `The bank has accepted it. ${money} stays set aside in ${account} until it is paid.`;
    case 'settled':
      return payment.debit
        ? `It was paid. ${money} has left ${account}, and the statement shows what the bank's rate made of that.`
        : `${money} has left ${account} and was paid.`;
    case 'rejected':
      return `It was not paid. ${money} is back in ${account}.`;
    case 'returned':
      if (payment.debit)
        return `It was paid and then sent back. At the bank's rate, ${formatMoney({ asset, amount: returnedAmount ?? '0' })} is back in ${account}.`;
      return `It was paid and then sent back. ${formatMoney({ asset, amount: returnedAmount ?? '0' })} of ${money} is back in ${account}.`;
    case 'cancelled':
      return `It was cancelled, and ${money} is back in ${account}.`;
  }
}

/** What the code means, beside the bank's own words, which may be in any language or none. */
export function bankReason({ reason, reasonText, reasonMeaning }: Payment): string | undefined {
  const own =
    reasonText !== null && reasonText !== reasonMeaning && `The bank wrote: “${reasonText}”`;
  const meaning = reasonMeaning
    ? `${reasonMeaning}${reason ? ` (${reason})` : ''}`
    : reason && `Code ${reason}.`;
  return [meaning, own].filter(Boolean).join(' ') || undefined;
}

export function subjectOfPayment(payment: Payment): Subject {
  const { version, status, attentionReason, returnedAmount, note } = payment;
  const { asset } = bookedMoneyOf(payment);
  const facts = {
    Status: PAYMENT_STATUSES[status].label,
    Flag: attentionReason ? DOUBTS[attentionReason].label : undefined,
    'Came back': returnedAmount ? formatMoney({ asset, amount: returnedAmount }) : undefined,
    Note: note ?? undefined,
  };
  return { version, facts };
}

/** For a form that acts on payments beside something else. */
export function subjectWithPayments(subject: Subject, payments: Payment[]): Subject {
  const facts = payments.map((payment) => {
    const { Status, Flag, 'Came back': returned } = subjectOfPayment(payment).facts;
    return [
      `${formatMoney(payment)} to ${payment.beneficiary.name}`,
      [Status, Flag, returned].filter(Boolean).join(', '),
    ] as const;
  });
  return {
    version: [subject, ...payments].map(({ version }) => version).join(),
    facts: { ...subject.facts, ...Object.fromEntries(facts) },
  };
}

/** A person's word on one payment stops its file, which flags the others and so changes their versions. */
export function isOfStoppedFile({ status, attentionReason }: Payment): boolean {
  return status === 'submitted' && attentionReason === 'delivery_unconfirmed';
}

/** Enough to tell a payment from others to the same beneficiary. */
export function paymentInBrief(payment: Payment): string {
  const { status, executionDate, remittance, creditorReference } = payment;
  return [PAYMENT_STATUSES[status].label, formatDay(executionDate), remittance ?? creditorReference]
    .filter(Boolean)
    .join(' · ');
}

/** Not while it is flagged, since the bank may then have paid it after all. */
export function mayBePaidAgain({ status, needsAttention }: Payment): boolean {
  return !needsAttention && (status === 'rejected' || status === 'returned');
}

/** What the books hold for it. If the bank converts, that is in the bank account's currency. */
export function bookedMoneyOf({
  debit,
  asset,
  amount,
}: Pick<Payment, 'debit' | 'asset' | 'amount'>): Money {
  return debit ?? { asset, amount };
}
