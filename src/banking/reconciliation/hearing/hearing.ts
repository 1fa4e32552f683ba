import type { Payment } from '../../../payments/payment.entity.js';
import type { Occurrence } from '../../../payments/transition.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { PIECE_LENGTH, inPieces } from '../../../platform/threads/packed.js';
import type { FileWriter } from '../../files/file-writer.js';
import { takeAsArrived, takeAsNamed } from '../../files/held-file-rules.js';
import { lockFiles } from '../../files/lock-files.js';
import type { WorkingFile } from '../../files/working-file.js';
import type { ReportItem } from '../../formats/bank-report.js';
import { type Line, readLines } from '../../messages/lines/line-store.js';
import { PaymentFinder, type Target } from '../../messages/payment-finder.js';
import { forgetUnmatched } from '../../messages/unmatched-items.js';
import { tiePayments } from '../explaining/tie-payments.js';
import { Mentions } from './mentions.js';

export interface HearingScope {
  tenantId: string;
  fileIds: string[];
  /** Lines from before this transaction, of which more is about to be heard. */
  lineIds?: string[];
  /** The message moved its money when it first came, so it must move none now. */
  isPast?: boolean;
}

/** Locked files, with all that has been said of them. Nothing is written until `save`. Hold `lockReconciliation`. */
export class Hearing {
  readonly finder = new PaymentFinder();
  readonly mentions = new Mentions();
  /** Lines that were there before. */
  readonly lines = new Map<string | null | undefined, Line>();
  /** Advices' debits that were listed as unmatched while they waited. */
  readonly matchedLate: ReportItem[] = [];
  private readonly files: WorkingFile[] = [];
  private readonly heardOf = new Set<WorkingFile>();
  private readonly toTie = new Set<string>();

  private constructor(private readonly scope: HearingScope) {}

  static async open(tx: Transaction, scope: HearingScope): Promise<Hearing> {
    const hearing = new Hearing(scope);
    for (const fileIds of inPieces(scope.fileIds.toSorted())) {
      const files = await lockFiles(tx, scope.tenantId, fileIds);
      for (const file of files) hearing.finder.add(file);
      hearing.files.push(...files);
      await hearing.mentions.read(
        tx,
        files.map(({ file }) => file.id),
      );
    }
    const lineIds = new Set([...hearing.mentions.lineIds, ...(scope.lineIds ?? [])]);
    for (const line of await readLines(tx, scope.tenantId, [...lineIds]))
      hearing.lines.set(line.id, line);
    return hearing;
  }

  /** The payments that the bank speaks of. If their file is held, the bank proves to have it. */
  targetsOf(item: ReportItem, mayBeMeant: (payment: Payment) => boolean = () => true): Target[] {
    const targets = this.finder.targetsOf(item).filter(({ payment }) => mayBeMeant(payment));
    const file = targets[0]?.file ?? this.finder.fileOf(item);
    if (!file?.file.isHeld || this.scope.isPast || !file.payments.some(mayBeMeant)) return targets;
    takeAsArrived(file, 'report');
    return targets.map(({ payment }) => ({ file, payment: file.payment(payment.id) }));
  }

  /** The bank has spoken of the payment, so it has the file. */
  apply({ file, payment }: Target, occurrence: Occurrence | undefined): 'applied' | 'ignored' {
    if (this.scope.isPast) {
      if (occurrence?.signal === 'debitAgain') file.apply(payment.id, occurrence);
      return 'ignored';
    }
    if (file.file.status === 'submitted' && !this.heardOf.has(file)) {
      this.heardOf.add(file);
      file.stopSending('report');
    }
    takeAsNamed(file, payment.id, occurrence?.signal);
    return file.apply(payment.id, occurrence);
  }

  /** For a refunded payment that proves to have been paid: whether the bank, or the ledger, now has it twice. */
  isPaidTwice({ id, amount, bankAccountId }: Payment): boolean {
    const debits = this.mentions
      .of(id)
      .filter(
        ({ role, lineId, reference }) =>
          role === 'debit' && (lineId ?? reference) && !this.lines.get(lineId)?.dismissed,
      );
    const isBooked = (line: Line | undefined): boolean =>
      line?.bankAccountId === bankAccountId && -BigInt(line.open) < BigInt(amount);
    return (
      new Set(debits.map(({ source }) => source)).size < debits.length ||
      debits.some(({ lineId }) => isBooked(this.lines.get(lineId)))
    );
  }

  /** Has the payment's ties looked at, even if it does not change. */
  review(paymentId: string): void {
    this.toTie.add(paymentId);
  }

  /** A person who matches a line makes the ties. */
  async save(
    tx: Transaction,
    writer: FileWriter,
    { tiesByItself } = { tiesByItself: true },
  ): Promise<void> {
    const { tenantId } = this.scope;
    await this.mentions.save(tx);
    for (const item of this.matchedLate) forgetUnmatched(tx, tenantId, item);
    const toTie: Payment[] = [];
    for (const files of inGroups(this.files)) {
      await writer.save(tx, tenantId, files);
      await tx.catchUp();
      for (const file of files)
        toTie.push(
          ...file.payments.filter((payment, index) =>
            this.needsTying(payment, file.originalPayments[index]),
          ),
        );
    }
    if (!tiesByItself) return;
    for (const payments of inPieces(toTie))
      await tiePayments(tx, tenantId, payments, (id) => this.mentions.of(id));
  }

  private needsTying(payment: Payment, before: Payment | undefined): boolean {
    const isOnLine = this.mentions.of(payment.id).some(({ source }) => source === 'line');
    return this.toTie.has(payment.id) || (payment !== before && isOnLine);
  }
}

/** Groups of files that are small enough to be saved without keeping other requests waiting. */
function inGroups(files: WorkingFile[]): WorkingFile[][] {
  const groups: WorkingFile[][] = [];
  let payments = Infinity;
  for (const file of files) {
    if (payments >= PIECE_LENGTH) {
      groups.push([]);
      payments = 0;
    }
    groups.at(-1)?.push(file);
    payments += file.originalPayments.length;
  }
  return groups;
}
