import { api } from '../../api/client';
import { readList } from '../../api/lookups';
import type { Line, Payment } from '../../api/types';
import { isNegative, magnitude, negated } from '../../format/amounts';
import { formatTime } from '../../format/dates';
import { inWords, referenceInWords } from '../../format/text';
import type { Subject } from '../../forms/subject';
import { bookedMoneyOf, paymentInBrief, subjectOfPayment } from '../../payments/payment-words';
import type { Outstanding } from '../line-words';
import { MOST_FOUND, findSentPayments } from '../payment-search';

export type CandidateKind = 'payments' | 'bookings';

/** Something that might explain a line. Its amount has the sign that it would have there. */
export interface Candidate {
  kind: CandidateKind;
  id: string;
  title: string;
  detail: string;
  amount: string;
  /** How a payment stood when this was read. */
  seen?: Subject;
}

export function findCandidates(
  kind: CandidateKind,
  line: Line,
  bankAccountId: string,
  text: string,
): Promise<Candidate[]> {
  const q = text || undefined;
  return kind === 'payments'
    ? findPayments(line, bankAccountId, q)
    : findBookings(bankAccountId, q);
}

async function findPayments(line: Line, bankAccountId: string, q?: string): Promise<Candidate[]> {
  // A rejected payment may have been paid after all, but cannot come back.
  const payments = await findSentPayments(
    { bankAccountId, q },
    isNegative(line.open) ? undefined : 'rejected',
  );
  return payments
    .filter(({ paymentId }) => !line.secondDebitOf.includes(paymentId))
    .map((payment) => candidateOfPayment(payment, line));
}

export function candidateOfPayment(payment: Payment, line: Line): Candidate {
  return {
    kind: 'payments',
    id: payment.paymentId,
    title: payment.beneficiary.name,
    detail: paymentInBrief(payment),
    amount: (isNegative(line.open) ? negated : magnitude)(bookedMoneyOf(payment).amount),
    seen: subjectOfPayment(payment),
  };
}

/** The API has no search over these, so its pages are read until enough of them fit. */
async function findBookings(bankAccountId: string, q = ''): Promise<Candidate[]> {
  const path = { bankAccountId };
  const isSought = ({ title, amount }: Candidate): boolean =>
    `${title} ${amount}`.toLowerCase().includes(q.toLowerCase());
  const found = await readList(
    (query) =>
      api.GET('/api/bank-accounts/{bankAccountId}/outstanding', { params: { path, query } }),
    { fits: (booking) => candidateOf(booking).some(isSought), enough: MOST_FOUND },
  );
  return found.flatMap(candidateOf);
}

/** A move is no booking, and cannot be tied. */
function candidateOf({
  bookingId: id,
  kind,
  reference,
  counterparty,
  createdAt,
  amount,
}: Outstanding): Candidate[] {
  if (!id || !createdAt) return [];
  const title = [inWords(kind), counterparty ?? referenceInWords(reference)]
    .filter(Boolean)
    .join(': ');
  return [{ kind: 'bookings', id, title, detail: formatTime(createdAt), amount }];
}
