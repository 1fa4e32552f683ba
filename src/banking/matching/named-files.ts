import { asShortId, fromBankId, fromBatchId } from '../../payments/bank-ids.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { inPieces, unpack } from '../../platform/threads/packed.js';
import { filesOfPayments } from '../files/lock-files.js';
import type { BankReport, ReportItem } from '../formats/bank-report.js';
import type { RecordedLines } from '../statements/record-pages.js';
import { filesOnLines, lockPayments } from './evidence-store.js';
import { type LockedPayments, batchNamedBy } from './locked-payments.js';
import { withdrawChangedLines } from './match-message.js';

/** Gathers the ids that have the shape of ours, to learn which files the bank speaks of. */
export class NamedFiles {
  private readonly paymentIds = new Set<string>();
  private readonly shortIds = new Set<string>();
  private readonly uetrs = new Set<string>();
  private readonly fileIds = new Set<string>();

  add(items: ReportItem[]): void {
    for (const item of items) {
      for (const id of [item.endToEndId, item.instructionId, ...(item.references ?? [])]) {
        addKnown(this.paymentIds, fromBankId(id));
        addKnown(this.shortIds, asShortId(id));
      }
      for (const reference of item.references ?? [])
        addKnown(this.fileIds, fromBatchId(reference).fileId);
      addKnown(this.uetrs, fromBankId(item.uetr));
      addKnown(this.fileIds, batchNamedBy(item).fileId);
    }
  }

  async addReports(reports: BankReport[]): Promise<void> {
    for (const { items, accounts } of reports) {
      for await (const piece of unpack(items)) this.add(piece);
      for (const { entries } of accounts)
        for await (const piece of unpack(entries)) for (const entry of piece) this.add(entry.items);
    }
  }

  async read(tx: Transaction, tenantId: string): Promise<string[]> {
    const found = [[...this.fileIds]];
    for (const kind of ['paymentIds', 'shortIds', 'uetrs'] as const)
      for (const ids of inPieces([...this[kind]]))
        found.push(await filesOfPayments(tx, tenantId, { [kind]: ids }));
    return found.flat();
  }
}

function addKnown(ids: Set<string>, id: string | undefined): void {
  if (id) ids.add(id);
}

/** Locks the payments that the items name, and those whose evidence rests on lines that have changed. */
export async function lockPaymentsOf(
  tx: Transaction,
  tenantId: string,
  named: NamedFiles,
  recorded: RecordedLines[],
): Promise<LockedPayments> {
  for (const { changes } of recorded) for (const { items } of changes.reread) named.add(items);
  const changedLines = recorded.flatMap(({ changes }) => changes.repeats.concat(changes.shrunk));
  const fileIds = (await named.read(tx, tenantId)).concat(await filesOnLines(tx, changedLines));
  const movedFrom = new Map(recorded.flatMap((lines) => [...(lines.movedFrom ?? [])]));
  const payments = await lockPayments(tx, tenantId, fileIds, movedFrom);
  for (const { changes } of recorded) withdrawChangedLines(payments, changes);
  return payments;
}
