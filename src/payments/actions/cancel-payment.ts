import { Injectable } from '@nestjs/common';
import { FileWriter } from '../../banking/files/file-writer.js';
import { lockFileOfPayment } from '../../banking/files/lock-files.js';
import type { Author } from '../../history/actor.js';
import { recordHistory } from '../../history/history-log.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { isWithBank } from '../payment-states.js';
import { PaymentView, viewPayment } from '../payments.views.js';

/** Refunds a queued payment, and takes it out of its file. */
@Injectable()
export class CancelPayment {
  constructor(private readonly writer: FileWriter) {}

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
}
