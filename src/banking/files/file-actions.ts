import { Injectable } from '@nestjs/common';
import type { Author } from '../../history/actor.js';
import { oldAndNew, recordHistory } from '../../history/history-log.js';
import type { PaymentChange } from '../../payments/payment-change.js';
import { isWithBank } from '../../payments/payment-states.js';
import type { Payment } from '../../payments/payment.entity.js';
import { type PaymentView, viewPayment } from '../../payments/payments.views.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { BankFile } from './bank-file.entity.js';
import { FileWriter } from './file-writer.js';
import { readFileXml } from './file-xml.js';
import type { ResolveDto } from './files.dto.js';
import type { ReleasedFileView } from './files.views.js';
import { lockFile, lockFileOfPayment, lockFiles, requireWithBank } from './lock-files.js';

/** Takes part in the transaction of each `resolve`. */
export interface ResolveWatcher {
  /** Before the file is locked, for locks that come earlier in the order. */
  prepare(tx: Transaction, tenantId: string): void;
  resolved(tx: Transaction, change: PaymentChange): Promise<void>;
}

/** What people do to payments, as opposed to what the bank and the worker do. */
@Injectable()
export class FileActions {
  private readonly watchers: ResolveWatcher[] = [];

  constructor(private readonly writer: FileWriter) {}

  watchResolves(watcher: ResolveWatcher): void {
    this.watchers.push(watcher);
  }

  async release(tx: Transaction, tenantId: string, fileId: string): Promise<ReleasedFileView> {
    const working = await lockFile(tx, tenantId, fileId);
    if (working.file.status !== 'queued') {
      throw new Refusal(
        'file_not_queued',
        `The file is ${working.file.status}, so it cannot be released.`,
      );
    }
    working.submit();
    working.stopSending('release');
    await this.writer.save(tx, tenantId, [working]);
    return { fileId, xml: await readFileXml(tx, tenantId, fileId) };
  }

  /** Cancels and refunds the plan's payments, unless the bank may have them. False if it did not. */
  async cancelIfQueued(tx: Transaction, tenantId: string, planId: string): Promise<boolean> {
    const fileIds = (await tx.find(BankFile, { where: { tenantId, planId } })).map(({ id }) => id);
    const files = await lockFiles(tx, tenantId, fileIds);
    const statuses = files.map(({ file }) => file.status);
    if (statuses.includes('submitted') || !statuses.includes('queued')) return false;
    for (const working of files) working.cancel(working.paymentsIn().map(({ id }) => id));
    await this.writer.save(tx, tenantId, files);
    return true;
  }

  async cancel(
    tx: Transaction,
    author: Author,
    paymentId: string,
    reason?: string,
  ): Promise<PaymentView> {
    const working = await lockFileOfPayment(tx, author.tenantId, paymentId);
    const { status } = working.payment(paymentId);
    if (isWithBank(status)) {
      throw new Refusal(
        'too_late_to_cancel',
        `The payment is ${status}. Its file has been submitted, so only the bank can stop it.`,
      );
    }
    if (status === 'queued') {
      working.cancel([paymentId]);
      await this.writer.save(tx, author.tenantId, [working]);
      recordHistory(tx, author, {
        action: 'payment.cancelled',
        subject: paymentId,
        detail: { reason },
      });
    }
    return viewPayment(working.payment(paymentId));
  }

  async resolve(
    tx: Transaction,
    author: Author,
    paymentId: string,
    { status, note }: ResolveDto,
  ): Promise<PaymentView> {
    const { tenantId } = author;
    for (const watcher of this.watchers) watcher.prepare(tx, tenantId);
    const working = await lockFileOfPayment(tx, tenantId, paymentId);
    const before = working.payment(paymentId);
    // A debit can flag a cancelled payment, and an operator must be able to clear that.
    const clearsCancelled =
      before.status === 'cancelled' && before.attention && status === 'rejected';
    if (!clearsCancelled) requireWithBank(before);
    if (working.isBeingSent) {
      throw new Refusal(
        'send_in_progress',
        "The payment's file is being sent, which may yet pay it.",
      );
    }
    if (status === 'rejected' && working.payment(paymentId).status === 'returned') {
      throw new Refusal(
        'payment_returned',
        'What came back has been credited. Book any more as a deposit.',
      );
    }
    // Sending stops here, so the file's other payments may never reach the bank.
    if (!clearsCancelled && working.file.stoppedBy === null) {
      working.flagOpenPayments('delivery_unconfirmed');
      working.stopSending('resolve');
    }
    working.apply(paymentId, {
      signal: status === 'settled' ? 'confirmSettled' : 'confirmRejected',
      note,
    });
    await this.writer.save(tx, tenantId, [working]);
    const after = working.payment(paymentId);
    for (const watcher of this.watchers) await watcher.resolved(tx, { before, after });
    const changed = oldAndNew(resolvedState(before), resolvedState(after));
    if (changed) {
      recordHistory(tx, author, {
        action: 'payment.resolved',
        subject: paymentId,
        detail: { status, note, ...changed },
      });
    }
    // A watcher may have flagged it anew.
    return viewPayment((await lockFileOfPayment(tx, tenantId, paymentId)).payment(paymentId));
  }
}

function resolvedState({ status, attention, note }: Payment): object {
  return { status, attentionReason: attention, note };
}
