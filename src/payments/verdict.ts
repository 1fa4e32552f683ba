import { Debits } from './debits.js';
import { type Evidence, isDebit } from './evidence.js';
import { isConverted } from './instructed.js';
import { type Signal, WHEREABOUTS, isWithBank } from './payment-states.js';
import { Payment } from './payment.entity.js';
import { Returns } from './returns.js';
import {
  type PaymentState,
  type Standing,
  flagged,
  stateOf,
  transition,
  unflagged,
} from './transition.js';

// No payment really comes back in more pieces, and each is compared with all the others.
const MAX_RETURNS = 100;

const SUBMITTED: Standing = {
  status: 'submitted',
  flags: [],
  reason: null,
  reasonText: null,
  returnedAmount: '0',
  note: null,
};

export type VerdictTerms = Pick<Payment, 'amount' | 'instructedAsset'>;

/** What the evidence makes of a payment. It is pure, so it can be asked again with less. */
export function verdict(payment: VerdictTerms, evidence: Iterable<Evidence>): Verdict {
  const result = new Verdict(BigInt(payment.amount), isConverted(payment));
  for (const one of evidence) result.weigh(one);
  return result;
}

export class Verdict {
  returns = new Returns();
  /** The reversals that cancel a second debit, and so are no returns. */
  readonly cancellations = new Set<Evidence>();
  /** The debits that went to another account than the payee's, and whether a person has answered for each. */
  readonly misdirected = new Map<Evidence, { isAnswered: boolean }>();
  private standing = SUBMITTED;
  private readonly debits: Debits;
  private reversalsReturned = new Returns();
  /** Its refund rests on a rejection that may be about a second copy. */
  private isRefundDoubtful = false;
  /** A credit could not be counted, or was counted twice, so no pacs.004 explains a mismatch. */
  private hasOddCredit = false;
  private isBookedTwice = false;
  private awaitsCredit = false;
  private readonly debitMismatches: Evidence[] = [];

  constructor(
    private readonly amount: bigint,
    private readonly isConverted: boolean,
  ) {
    this.debits = new Debits(amount);
  }

  get state(): PaymentState {
    return stateOf(this.standing);
  }

  weigh(evidence: Evidence): void {
    const { says, state } = evidence;
    const wasRefunded = WHEREABOUTS[this.standing.status] === 'refunded';
    if (says === 'return') this.credit(evidence);
    else if (says === 'reverse') this.reverse(evidence);
    else if (says !== 'named' && says !== 'state') this.follow(says, evidence);
    if (state) this.restate(state);
    if (says === 'debitToOtherPayee') this.misdirected.set(evidence, { isAnswered: false });
    if (evidence.source === 'person' && says !== 'return')
      for (const debit of this.misdirected.values()) debit.isAnswered = true;

    // A person has taken the refund back, so what the bank booked meanwhile counts now.
    if (wasRefunded && says !== 'state' && this.standing.status === 'settled') {
      if (this.returns.length > 0) this.countReturns({});
      if (this.debits.excess > 0n) this.step('debitAgain');
    }
  }

  private follow(signal: Signal, evidence: Evidence): void {
    if (evidence.awaitsCredit && this.returns.length > 0) return;
    const before = this.standing.status;
    this.step(signal, evidence);
    if (isDebit(evidence) && this.debits.add(evidence)) this.step('debitAgain');

    if (signal === 'debitMismatch') this.debitMismatches.push(evidence);
    if (signal === 'matchDebit' && this.isDoubtedOnlyBy(evidence.lineId))
      this.standing = unflagged(this.standing, 'debit_mismatch');
    if (evidence.awaitsCredit) this.awaitsCredit = true;
    else if (signal === 'returnMismatch') this.hasOddCredit = true;
    if (signal === 'debitAgain') this.isBookedTwice = true;
    if (signal === 'accept' && this.isRefundDoubtful)
      this.standing = flagged(this.standing, 'rejected_after_acceptance');
    if (signal === 'rejectVaguelyByHand' && before === 'submitted') this.isRefundDoubtful = true;
    if (signal === 'reject' || evidence.source === 'person') this.isRefundDoubtful = false;
  }

  /** Otherwise a fee on top of a payroll would leave every one of its payments to be resolved. */
  private isDoubtedOnlyBy(lineId: string | undefined): boolean {
    const { debitMismatches } = this;
    return (
      debitMismatches.length > 0 &&
      debitMismatches.every((one) => one.isOfBatch && one.lineId === lineId)
    );
  }

  private reverse(reversal: Evidence): void {
    // What another series has told as a return stays one, as it has been credited.
    const { reversalsReturned } = this;
    const isCredited =
      reversalsReturned.length > 0 &&
      reversalsReturned.with(reversal).total === reversalsReturned.total;
    if (isCredited || !this.debits.cancelBy(reversal)) {
      if (this.returns.length < MAX_RETURNS)
        this.reversalsReturned = reversalsReturned.with(reversal);
      return this.credit(reversal);
    }
    this.cancellations.add(reversal);
    if (this.debits.excess === 0n && !this.isBookedTwice)
      this.standing = unflagged(this.standing, 'debited_twice');
  }

  private credit(credit: Evidence): void {
    if (!isWithBank(this.standing.status) || this.returns.has(credit)) return;
    if (this.returns.length >= MAX_RETURNS) return this.follow('returnMismatch', credit);
    const [before, wasAwaited] = [this.returns.mismatched, this.awaitsCredit];
    this.awaitsCredit = false;
    this.returns = this.returns.with(credit);
    if (this.standing.status === 'rejected') return this.step('return', credit);
    this.countReturns(credit);

    const after = this.returns.mismatched;
    if (after.some((one) => !before.includes(one)))
      this.standing = flagged(this.standing, 'return_mismatch');
    else if ((before.length > 0 || wasAwaited) && after.length === 0 && !this.hasOddCredit)
      this.standing = unflagged(this.standing, 'return_mismatch');
  }

  /** At most what was paid, unless the bank converts it back, and never less than has been fixed before. */
  private countReturns(cause: Partial<Evidence>): void {
    this.step('return', cause);
    const [told, fixed] = [this.returns.total, BigInt(this.standing.returnedAmount)];
    const units = told > this.amount && !this.isConverted ? this.amount : told;
    this.standing = { ...this.standing, returnedAmount: String(units > fixed ? units : fixed) };
  }

  private restate({ attention, ...state }: Partial<PaymentState>): void {
    const flags = attention === undefined ? this.standing.flags : attention ? [attention] : [];
    this.standing = { ...this.standing, ...state, flags };
  }

  private step(signal: Signal, { reason, reasonText }: Partial<Evidence> = {}): void {
    this.standing = transition(this.standing, { signal, reason, reasonText });
  }
}
