import type { Payment } from '../api/types';

type Flag = NonNullable<Payment['attentionReason']>;

interface Doubt {
  label: string;
  /** What is known, what to ask the bank, and what to do with the answer. */
  advice: string;
  /** Where the payment's status makes it another case. */
  adviceIf?: Partial<Record<Payment['status'], string>>;
}

const NOT_YET_SENT =
  'A statement names this payment, though it has not been sent from here. Ask whether it was paid some other way. If so, have it cancelled; if not, resolve it to clear the flag.';

export const DOUBTS: Record<Flag, Doubt> = {
  delivery_unconfirmed: {
    label: 'Delivery not confirmed',
    advice:
      'The bank may or may not have it. Ask the bank before you pay again, and resolve it with the answer.',
    adviceIf: {
      cancelled:
        'It was cancelled here, but the bank may have an older copy of its file that holds it. Ask whether it was paid, and resolve it with the answer.',
    },
  },
  no_outcome: {
    label: 'No word from the bank',
    advice:
      'It is days overdue, and the bank has reported nothing. Ask whether it was paid, and resolve it with the answer.',
  },
  rejected_as_duplicate: {
    label: 'Rejected as a duplicate',
    advice:
      'The first copy may have been paid, so nothing was refunded. Ask whether it was, and resolve it with the answer.',
  },
  rejected_after_resend: {
    label: 'Rejected after a resend',
    advice:
      'The bank gave no clear reason, and may have paid the first copy. Ask whether it did, and resolve it with the answer.',
  },
  rejected_after_acceptance: {
    label: 'Both accepted and rejected',
    advice:
      'The bank accepted it, and then refused it with no clear reason. Its file may have been handed in twice, so nothing was refunded. Ask whether the first copy is being paid, and resolve it with the answer.',
    adviceIf: {
      rejected:
        'It was refused with no clear reason and refunded, and then the bank accepted it. Its file may have been handed in twice. Do not pay it again before you have asked, and resolve it with the answer.',
    },
  },
  report_contradictory: {
    label: "The bank's report contradicts itself",
    advice:
      'The report refuses the whole file, yet shows that some of its payments were accepted. So nothing was refunded. Ask whether this one is being paid, and resolve it with the answer.',
  },
  rejected_after_settlement: {
    label: 'Rejected after it was paid',
    advice:
      'The bank has said both that it paid and that it refused. Ask which is true, and resolve it with the answer.',
    adviceIf: {
      returned:
        'The bank has said both that it came back and that it was refused. What came back is credited already. If the statement agrees, resolve it to clear the flag.',
    },
  },
  settled_after_refund: {
    label: 'Paid after it was refunded',
    advice:
      'It was refused and refunded, and then the bank said that it was paid. Do not pay it again before you have asked which is true, and resolve it with the answer.',
    adviceIf: {
      cancelled:
        'It was cancelled and refunded, yet the bank says that it was paid. Ask which is true, and resolve it with the answer.',
    },
  },
  returned_after_refund: {
    label: 'Returned after it was refunded',
    advice:
      'It was refunded, and later the bank reported it as sent back. That was not credited again. If the statement shows it going out and coming back, resolve it as paid, which counts both.',
  },
  debit_mismatch: {
    label: 'A debit that does not fit',
    advice:
      'The statement names this payment, but not its amount. Ask what was paid, and resolve it with the answer. If it was paid, then match its line to it, under Search. Book only the difference, or the money counts twice.',
    adviceIf: {
      queued: NOT_YET_SENT,
      cancelled:
        'A statement names this payment, though it was never sent from here. If it was paid some other way, book that line, and resolve it as right as it stands.',
    },
  },
  debited_twice: {
    label: 'Debited twice',
    advice:
      'Its money has left twice. Look at its statement lines below: if one was booked or matched by hand by mistake, reopen that line and match it afresh. If the bank did debit twice, ask it to reverse the second, which ends this by itself. If the money comes back some other way, book both lines, and resolve it as paid.',
  },
  payee_mismatch: {
    label: 'Paid to another account',
    advice:
      "The statement shows this payment going to another account than the beneficiary's, so that line is left open. It may be fraud: call the bank at once. If the money did reach the beneficiary, resolve it as paid.",
  },
  return_mismatch: {
    label: 'A credit that does not fit',
    advice:
      'A credit names this payment, but is not known to be its return, so nothing was credited. If it is, match that line to the payment. Then, or if it is not, resolve it to clear the flag.',
    adviceIf: {
      queued: NOT_YET_SENT,
      returned:
        'Compare the statement with what has been credited. If a credit was also booked, by hand or by a rule, reopen that line. Once the two agree, resolve it to clear the flag.',
    },
  },
  period_closed: {
    label: 'News for a closed period',
    advice:
      'The bank has said something of this payment that would change the journal of a closed day, so nothing was done. Look at its statement lines below. If it matters, reopen that period under Closing, and match its line or resolve it. If not, resolve it as right as it stands.',
  },
  payee_not_verified: {
    label: 'Name not confirmed',
    advice:
      "The beneficiary's bank did not confirm the name. Check the account with the beneficiary, and tell your bank whether to pay. Its next report ends this.",
  },
  blocked_by_bank: {
    label: 'Blocked by the bank',
    advice:
      'The bank is holding it, often for a compliance check. Ask what it needs. Its next report ends this.',
  },
};

export function adviceFor({ attentionReason, status }: Payment): string | undefined {
  if (!attentionReason) return undefined;
  const { advice, adviceIf } = DOUBTS[attentionReason];
  return adviceIf?.[status] ?? advice;
}
