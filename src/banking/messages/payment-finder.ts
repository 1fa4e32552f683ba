import { fromBankId, fromBatchId } from '../../payments/bank-ids.js';
import type { Payment } from '../../payments/payment.entity.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { inPieces } from '../../platform/threads/packed.js';
import { filesOfPayments } from '../files/lock-files.js';
import type { WorkingFile } from '../files/working-file.js';
import type { ReportItem } from '../formats/bank-report.js';

// A batch's or a file's item stands for up to 1,000 payments, so a small message could ask for a lot.
const MAX_PAYMENTS_SPOKEN_FOR = 1_000_000;

const COST_OF_COMPARING = 0.02;

export interface Target {
  file: WorkingFile;
  /** As it was when it was found. */
  payment: Payment;
}

/** Gathers the ids in a message that have the shape of ours, to learn which files it is about. */
export class NamedIds {
  private readonly paymentIds = new Set<string>();
  private readonly uetrs = new Set<string>();
  private readonly fileIds = new Set<string>();

  add(items: ReportItem[]): void {
    for (const item of items) {
      addKnown(this.paymentIds, fromBankId(item.endToEndId));
      addKnown(this.paymentIds, fromBankId(item.instructionId));
      addKnown(this.uetrs, fromBankId(item.uetr));
      addKnown(this.fileIds, scopeOf(item).fileId);
    }
  }

  async files(tx: Transaction, tenantId: string): Promise<string[]> {
    const found = [[...this.fileIds]];
    for (const ids of inPieces([...this.paymentIds]))
      found.push(await filesOfPayments(tx, tenantId, ids, []));
    for (const ids of inPieces([...this.uetrs]))
      found.push(await filesOfPayments(tx, tenantId, [], ids));
    return [...new Set(found.flat())];
  }
}

/** Finds the payments that an item is about, among locked files. */
export class PaymentFinder {
  private readonly files = new Map<string | undefined, WorkingFile>();
  private readonly fileOfPayment = new Map<string | undefined, WorkingFile>();
  private readonly idOfUetr = new Map<string | undefined, string>();
  private paymentsSpokenFor = 0;

  add(file: WorkingFile): void {
    this.files.set(file.file.id, file);
    for (const { id, uetr } of file.originalPayments) {
      this.fileOfPayment.set(id, file);
      this.idOfUetr.set(uetr, id);
    }
  }

  byId(paymentId: string | undefined): Target | undefined {
    const file = this.fileOfPayment.get(paymentId);
    return file && paymentId ? { file, payment: file.payment(paymentId) } : undefined;
  }

  targetsOf(item: ReportItem): Target[] {
    if (item.scope === 'transaction') {
      const target =
        this.byId(fromBankId(item.endToEndId)) ??
        this.byId(this.idOfUetr.get(fromBankId(item.uetr))) ??
        this.byId(fromBankId(item.instructionId));
      return target ? [target] : [];
    }
    const { fileId, batch } = scopeOf(item);
    const file = this.files.get(fileId);
    if (!file) return [];
    // Most debits that name a batch are only compared with its total, which costs far less.
    this.speakFor(file.originalPayments.length * (item.kind === 'debit' ? COST_OF_COMPARING : 1));
    return file.paymentsIn(batch).map((payment) => ({ file, payment }));
  }

  /** The file that a batch's or a file's item names, even if all its payments are cancelled. */
  fileOf(item: ReportItem): WorkingFile | undefined {
    return this.files.get(scopeOf(item).fileId);
  }

  speakFor(payments: number): void {
    this.paymentsSpokenFor += payments;
    if (this.paymentsSpokenFor <= MAX_PAYMENTS_SPOKEN_FOR) return;
    const detail = `The body's batches and files stand for over ${MAX_PAYMENTS_SPOKEN_FOR} payments.`;
    throw new Refusal('bank_message_invalid', detail);
  }
}

/** The file that a batch's or a file's item names, and the batch within it. */
function scopeOf(item: ReportItem): { fileId?: string; batch?: string } {
  if (item.scope === 'transaction') return {};
  const named = fromBatchId(item.batchId);
  // A bank that numbers batches itself may still give our file's id.
  return named.fileId ? named : { fileId: fromBankId(item.fileMessageId) };
}

function addKnown(ids: Set<string>, id: string | undefined): void {
  if (id) ids.add(id);
}
