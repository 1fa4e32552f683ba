import { Injectable } from '@nestjs/common';
import type { Author } from '../../history/actor.js';
import { FundingDesk } from '../../ledger/fundings/funding-desk.js';
import { Payment } from '../../payments/payment.entity.js';
import { noteRefunds } from '../../payments/refunds/refunds.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { PIECE_LENGTH } from '../../platform/threads/packed.js';
import { BankAccountEditor } from '../accounts/bank-account-editor.js';
import { FileWriter } from '../files/file-writer.js';
import type { WorkingFile } from '../files/working-file.js';
import { retryWaitingDebits } from '../matching/batch-debits.js';
import { saveEvidence } from '../matching/evidence-store.js';
import type { LockedPayments } from '../matching/locked-payments.js';
import { forgetUnmatched } from '../matching/unmatched-items.js';
import { adoptStatements } from './assign-statements.js';
import { shareReconciliation } from './reconciliation-lock.js';
import { closedLinesInTheWay, periodClosed } from './ties/closed-lines.js';
import { bookOwnCredits } from './ties/own-credits.js';
import { type TiePlan, carryOutTies, planTies } from './ties/tie-payments.js';
import { tieFunding } from './ties/tie-references.js';

/** Brings the books and the ties in line with what is known. Its callers hold `lockReconciliation`. */
@Injectable()
export class Reconciler {
  constructor(
    private readonly writer: FileWriter,
    desk: FundingDesk,
    editor: BankAccountEditor,
  ) {
    desk.starting.on(shareReconciliation);
    desk.booked.on(tieFunding);
    editor.accountsChanged.on((tx, bankAccount) => adoptStatements(tx, this, bankAccount));
  }

  /** After a person has added or withdrawn evidence: stores it, books the difference, and ties that to lines. */
  async follow(tx: Transaction, author: Author, payments: LockedPayments): Promise<void> {
    await retryWaitingDebits(payments);
    const ties = await planTies(tx, author.tenantId, payments);
    const [closedLine] = closedLinesInTheWay(ties, payments).values();
    if (closedLine) throw periodClosed(closedLine);
    await this.carryOut(tx, author, payments, ties);
  }

  /** The same for the bank's word, which is never refused. Gives the payments that it leaves as they were, and flags, since a closed day is in the way. */
  async followBank(tx: Transaction, author: Author, payments: LockedPayments): Promise<Payment[]> {
    await retryWaitingDebits(payments);
    let ties = await planTies(tx, author.tenantId, payments);
    const barred = closedLinesInTheWay(ties, payments);
    for (const [id, lineId] of barred) {
      payments.revert(id);
      payments.add(id, { source: 'records', says: 'periodClosed', lineId });
      payments.touched.delete(id);
    }
    if (barred.size > 0) ties = await planTies(tx, author.tenantId, payments);
    await this.carryOut(tx, author, payments, ties);
    await bookOwnCredits(tx, author.tenantId, payments);
    return [...barred.keys()].map((id) => payments.require(id).payment);
  }

  private async carryOut(
    tx: Transaction,
    author: Author,
    payments: LockedPayments,
    ties: TiePlan,
  ): Promise<void> {
    const { tenantId } = author;
    await saveEvidence(tx, payments);
    for (const item of payments.waiting.fitted) forgetUnmatched(tx, tenantId, item);
    // Late, as this locks accounts, which executions may be waiting for.
    for (const files of inGroups(payments.files)) {
      await this.writer.save(tx, tenantId, files);
      noteRefunds(
        tx,
        author,
        files.flatMap(({ changes }) => changes),
      );
      await tx.catchUp();
    }
    await carryOutTies(tx, tenantId, ties);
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
