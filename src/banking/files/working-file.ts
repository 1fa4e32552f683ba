import { totalsOf } from '../../money/amounts.js';
import { instructedOf } from '../../payments/instructed.js';
import { type AttentionReason, type Signal, WHEREABOUTS } from '../../payments/payment-states.js';
import type { Payment } from '../../payments/payment.entity.js';
import {
  type PaymentChange,
  type PaymentState,
  differencesFrom,
  standingOf,
  stateOf,
  transition,
} from '../../payments/transition.js';
import { UTC } from '../../platform/days.js';
import type { BankFile } from './bank-file.entity.js';
import { dateToAsk } from './drafting/execution-date.js';
import { mayStillBeSent } from './sending/outgoing-files.js';

/** A locked file with all its payments, changed in memory until `FileWriter` saves it. */
export class WorkingFile {
  file: BankFile;
  private readonly originals: Map<string, Payment>;
  private readonly current: Map<string, Payment>;
  private hasBankSpoken = false;

  constructor(
    readonly original: BankFile,
    readonly originalPayments: Payment[],
    /** By the database's clock, which every instance shares. */
    readonly lockedAt: Date,
    /** Its bank account's. */
    private readonly timeZone: string = UTC,
  ) {
    this.file = original;
    this.originals = new Map(originalPayments.map((payment) => [payment.id, payment]));
    this.current = new Map(this.originals);
  }

  get payments(): Payment[] {
    return [...this.current.values()];
  }

  get changes(): PaymentChange[] {
    return this.originalPayments
      .map((before) => ({ before, after: this.payment(before.id) }))
      .filter(({ before, after }) => before !== after);
  }

  get mayStillBeSent(): boolean {
    return mayStillBeSent(this.file);
  }

  /** It waits for a person, or for the bank's word. */
  get isHeld(): boolean {
    return this.file.isHeld && this.file.stoppedBy === null;
  }

  /** A person or program has had its bytes, and so may have handed it in twice. */
  get wasHandedOut(): boolean {
    return this.file.stoppedBy === 'release' || this.file.wasDownloaded;
  }

  /** Only files from before version 0.3 may have several. */
  get isOneBatch(): boolean {
    return this.originalPayments.every(({ batch }) => batch === this.originalPayments[0]?.batch);
  }

  get isBeingSent(): boolean {
    return this.file.sendingUntil !== null && this.file.sendingUntil > this.lockedAt;
  }

  /** The payments that the bank is asked to make: those of one batch, or all. */
  paymentsIn(batch?: string): Payment[] {
    return this.payments.filter(
      (payment) =>
        payment.status !== 'cancelled' && (batch === undefined || payment.batch === batch),
    );
  }

  payment(id: string): Payment {
    const payment = this.current.get(id);
    if (!payment) throw new Error('The payment is not in this file');
    return payment;
  }

  /** As it was when the file was locked. */
  originalOf(id: string): Payment {
    return this.originals.get(id) ?? this.payment(id);
  }

  /** For what we do ourselves. What the bank or a person says is kept as evidence. */
  apply(paymentId: string, signal: Signal): void {
    this.setState(paymentId, stateOf(transition(standingOf(this.payment(paymentId)), { signal })));
  }

  setState(paymentId: string, state: PaymentState): void {
    const payment = this.payment(paymentId);
    if (differencesFrom(payment, state)) this.current.set(paymentId, { ...payment, ...state });
  }

  update(changes: Partial<BankFile>): void {
    this.file = { ...this.file, ...changes };
  }

  /** For that long, no other worker sends the file and nobody resolves its payments. */
  lease(durationMs: number): void {
    this.update({ sendingUntil: new Date(this.lockedAt.getTime() + durationMs) });
  }

  /** Counts one more time that the bank may have got the file. */
  submit(): void {
    const { attempts, submittedAt } = this.file;
    if (submittedAt === null) this.moveDateFromPast();
    this.update({
      status: 'submitted',
      attempts: attempts + 1,
      submittedAt: submittedAt ?? this.lockedAt,
    });
    for (const id of this.current.keys()) this.apply(id, 'submit');
  }

  setAttention(paymentId: string, attention: AttentionReason | null): void {
    const payment = this.payment(paymentId);
    if (payment.attention !== attention) this.current.set(paymentId, { ...payment, attention });
  }

  /** Only while the file is queued. A file with no payment left is cancelled too. */
  cancel(paymentIds: string[]): void {
    for (const id of paymentIds) this.apply(id, 'cancel');
    if (this.isHeld)
      this.update({ cancelledWhileHeld: [...this.file.cancelledWhileHeld, ...paymentIds] });
    this.update(tally(this.paymentsIn()));
    if (this.file.count > 0) return;
    this.update({ status: 'cancelled' });
    this.stopSending('abort');
  }

  /** For good: the first cause stands. */
  stopSending(cause: NonNullable<BankFile['stoppedBy']>): void {
    if (this.file.stoppedBy === null) this.update({ stoppedBy: cause, retryAt: null });
    const hasArrivedWhole = cause === 'delivery' || (cause === 'report' && !this.file.isHeld);
    if (hasArrivedWhole) this.replaceAttention('delivery_unconfirmed', null);
  }

  stopOnWordOfBank(): void {
    if (!this.hasBankSpoken) this.stopSending('report');
    this.hasBankSpoken = true;
  }

  /** A person has one payment's outcome. Sending stops, so the others may never reach the bank. */
  stopOnWordOfPerson(): void {
    if (this.file.stoppedBy !== null) return;
    this.flagOpenPayments('delivery_unconfirmed');
    this.stopSending('resolve');
  }

  /** Marks the open payments that are not marked already. */
  flagOpenPayments(attention: AttentionReason): void {
    this.replaceAttention(null, attention);
  }

  private replaceAttention(from: AttentionReason | null, attention: AttentionReason | null): void {
    for (const payment of this.current.values()) {
      if (payment.attention !== from || WHEREABOUTS[payment.status] !== 'inFlight') continue;
      this.current.set(payment.id, { ...payment, attention });
    }
  }

  private moveDateFromPast(): void {
    const executionDate = dateToAsk(this.file.executionDate, this.lockedAt, this.timeZone);
    this.update({ executionDate });
    for (const payment of this.paymentsIn())
      this.current.set(payment.id, { ...payment, executionDate });
  }
}

export function tally(payments: Payment[]): Pick<BankFile, 'count' | 'totals'> {
  const totals: BankFile['totals'] = {};
  for (const { asset, units } of totalsOf(payments.map(instructedOf)))
    totals[asset] = String(units);
  return { count: payments.length, totals };
}
