import { asShortId, fromBankId, fromBatchId } from '../../payments/bank-ids.js';
import type { Evidence } from '../../payments/evidence.js';
import type { Payment } from '../../payments/payment.entity.js';
import {
  type PaymentState,
  hasProgressed,
  standingOf,
  stateOf,
} from '../../payments/transition.js';
import { Refusal, notFound } from '../../platform/errors/refusal.js';
import { groupBy } from '../../platform/group-by.js';
import { type Rights, beyondAccounts, reaches } from '../../rights/rights.js';
import { takeAsArrived } from '../files/held-file-rules.js';
import type { WorkingFile } from '../files/working-file.js';
import type { ReportItem } from '../formats/bank-report.js';
import type { BankLine } from '../statements/lines/bank-line.entity.js';
import { EvidenceTrail, type Placed } from './evidence-trail.js';
import type { EvidenceRow, WaitingDebit } from './evidence.entity.js';
import { WaitingDebits } from './waiting-debits.js';

// A batch's or a file's item stands for up to 1,000 payments, so a small message could ask for a lot.
const MAX_PAYMENTS_SPOKEN_FOR = 1_000_000;
const COST_OF_COMPARING = 0.02;

export interface Target {
  file: WorkingFile;
  /** As it was when it was found. */
  payment: Payment;
}

/** What evidence needs to know of a line from before this transaction. */
export type EvidencedLine = Pick<BankLine, 'open' | 'dismissed' | 'byHand'>;

/**
 * Locked files, with their payments and the evidence for each. A payment follows its verdict as
 * evidence is added or withdrawn, in memory. Nothing here reads or writes the database.
 */
export class LockedPayments {
  readonly waiting: WaitingDebits;
  /** Whose ties are to be looked at, even if their state is the same. */
  readonly touched = new Set<string>();
  /** By line, the payment that it credits on another of the tenant's bank accounts than the one that pays. */
  readonly creditedElsewhere = new Map<string, string>();
  private readonly fileById = new Map<string | undefined, WorkingFile>();
  private readonly fileOfPayment = new Map<string | undefined, WorkingFile>();
  private readonly idOfUetr = new Map<string | undefined, string>();
  private readonly idOfShortId = new Map<string | undefined, string>();
  private readonly stored: Map<string, EvidenceRow[]>;
  private readonly trails = new Map<string, EvidenceTrail>();
  /** Of each payment that has a trail, before any evidence of this transaction. */
  private readonly firstStates = new Map<string, PaymentState>();
  private paymentsSpokenFor = 0;

  constructor(
    readonly files: WorkingFile[],
    evidence: EvidenceRow[],
    waiting: WaitingDebit[],
    readonly lines: ReadonlyMap<string | null | undefined, EvidencedLine>,
  ) {
    for (const file of files) {
      this.fileById.set(file.file.id, file);
      for (const { id, uetr, shortId } of file.originalPayments) {
        this.fileOfPayment.set(id, file);
        this.idOfUetr.set(uetr, id);
        if (shortId) this.idOfShortId.set(shortId, id);
      }
    }
    this.stored = groupBy(evidence, ({ paymentId }) => paymentId);
    this.waiting = new WaitingDebits(waiting);
  }

  find(paymentId: string | undefined): Target | undefined {
    const file = this.fileOfPayment.get(paymentId);
    return file && paymentId ? { file, payment: file.payment(paymentId) } : undefined;
  }

  require(paymentId: string): Target {
    const target = this.find(paymentId);
    if (!target) throw notFound('payment');
    return target;
  }

  /** The payments that the bank speaks of. If their file is held, the bank proves to have it. */
  targetsOf(item: ReportItem, mayBeMeant: (payment: Payment) => boolean = () => true): Target[] {
    const named = item.scope === 'transaction' ? this.namedBy(item) : undefined;
    const { fileId, batch } = batchNamedBy(item);
    const file = named?.file ?? this.fileById.get(fileId);
    if (!file) return [];
    if (file.file.isHeld && file.originalPayments.some(mayBeMeant)) takeAsArrived(file, 'report');
    // Most debits that name a batch are only compared with its total, which costs far less.
    if (!named)
      this.speakFor(file.originalPayments.length * (item.kind === 'debit' ? COST_OF_COMPARING : 1));
    const payments = named ? [file.payment(named.payment.id)] : file.paymentsIn(batch);
    return payments.filter(mayBeMeant).map((payment) => ({ file, payment }));
  }

  /** What the item would be in camt, now that it is known what its references name. */
  withReferences(item: ReportItem): ReportItem[] {
    const { references, kind } = item;
    if (!references) return [item];
    const own = { ...item, instructionId: references.find((one) => this.withId(one)) };
    const wider = references.find((one) => this.fileById.has(fromBatchId(one).fileId));
    if (!wider || kind !== 'debit') return [own];
    const whole: ReportItem = {
      ...item,
      endToEndId: undefined,
      ...(fromBatchId(wider).batch
        ? { scope: 'batch', batchId: wider }
        : { scope: 'file', fileMessageId: wider }),
    };
    return this.namedBy(own) ? [own, { ...whole, isSummary: true }] : [whole];
  }

  trailOf(paymentId: string): EvidenceTrail {
    const { payment } = this.require(paymentId);
    const trail =
      this.trails.get(paymentId) ?? new EvidenceTrail(payment, this.stored.get(paymentId) ?? []);
    if (!this.trails.has(paymentId)) this.firstStates.set(paymentId, stateOf(standingOf(payment)));
    this.trails.set(paymentId, trail);
    trail.takeState(payment);
    return trail;
  }

  isNewlyFlagged(paymentId: string): boolean {
    const { file, payment } = this.require(paymentId);
    return payment.attention !== null && payment.attention !== file.originalOf(paymentId).attention;
  }

  /** True if its status or money changed. */
  add(paymentId: string, evidence: Evidence): boolean {
    return this.judge(paymentId, (trail) => trail.add(evidence));
  }

  withdraw(paymentId: string, isMeant: (evidence: Evidence) => boolean): void {
    this.judge(paymentId, (trail) => trail.withdraw(isMeant));
  }

  /** Forgets all that has been added or withdrawn since the payment was locked. */
  revert(paymentId: string): void {
    const state = this.firstStates.get(paymentId);
    if (state) this.require(paymentId).file.setState(paymentId, state);
    this.trails.delete(paymentId);
  }

  /** Of what was stored for these lines. */
  withdrawFromLines(lineIds: ReadonlySet<string>, isMeant: (evidence: Evidence) => boolean): void {
    const isOnLine = (evidence: Evidence): boolean =>
      lineIds.has(evidence.lineId ?? '') && isMeant(evidence);
    for (const [paymentId, rows] of this.stored)
      if (rows.some(({ evidence }) => isOnLine(evidence))) this.withdraw(paymentId, isOnLine);
  }

  /** Takes back what people, and our own records, have said by the line. */
  reopen(lineId: string): void {
    const isDebitOnLine = ({ evidence }: EvidenceRow): boolean =>
      evidence.lineId === lineId && evidence.says === 'debit';
    this.withdrawFromLines(new Set([lineId]), ({ source }) => source !== 'line');
    for (const [paymentId, rows] of this.stored)
      if (rows.some(isDebitOnLine) && rows.some(({ evidence }) => evidence.hasNoOpenDebit))
        this.judge(paymentId, (trail) => trail.reopenDebit());
  }

  /** The rows to store and to delete. */
  get evidenceChanges(): { added: EvidenceRow[]; removed: EvidenceRow[] } {
    const changes = [...this.trails].map(([paymentId, { changes }]) => {
      const { fileId } = this.require(paymentId).payment;
      const rowOf = (one: Placed): EvidenceRow => ({
        ...one,
        fileId,
        paymentId,
        lineId: one.evidence.lineId ?? null,
      });
      return { added: changes.added.map(rowOf), removed: changes.removed.map(rowOf) };
    });
    return {
      added: changes.flatMap(({ added }) => added),
      removed: changes.flatMap(({ removed }) => removed),
    };
  }

  speakFor(payments: number): void {
    this.paymentsSpokenFor += payments;
    if (this.paymentsSpokenFor <= MAX_PAYMENTS_SPOKEN_FOR) return;
    const detail = `The body's batches and files stand for over ${MAX_PAYMENTS_SPOKEN_FOR} payments.`;
    throw new Refusal('bank_message_invalid', detail);
  }

  private judge(paymentId: string, change: (trail: EvidenceTrail) => void): boolean {
    const [{ file, payment: before }, trail] = [this.require(paymentId), this.trailOf(paymentId)];
    change(trail);
    this.touched.add(paymentId);
    file.setState(paymentId, trail.verdict.state);
    return hasProgressed({ before, after: file.payment(paymentId) });
  }

  private withId(bankId: string | undefined): Target | undefined {
    return this.find(fromBankId(bankId) ?? this.idOfShortId.get(asShortId(bankId)));
  }

  namedBy({ endToEndId, uetr, instructionId }: ReportItem): Target | undefined {
    return (
      this.withId(endToEndId) ??
      this.find(this.idOfUetr.get(fromBankId(uetr))) ??
      this.withId(instructionId)
    );
  }
}

/** The file that a batch's or a file's item names, and the batch within it. */
export function batchNamedBy(item: ReportItem): { fileId?: string; batch?: string } {
  if (item.scope === 'transaction') return {};
  const named = fromBatchId(item.batchId);
  // A bank that numbers batches itself may still give our file's id.
  return named.fileId ? named : { fileId: fromBankId(item.fileMessageId) };
}

export function requireOwnPayments(rights: Rights, { files }: LockedPayments): void {
  if (!files.every(({ originalPayments: [payment] }) => reaches(rights, payment?.account)))
    throw beyondAccounts("apply what concerns another account's payments");
}
