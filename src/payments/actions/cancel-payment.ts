import { Injectable } from '@nestjs/common';
import { FileWriter } from '../../banking/files/file-writer.js';
import { lockFileOfPayment } from '../../banking/files/lock-files.js';
import type { Author } from '../../history/actor.js';
import { recordHistory } from '../../history/history-log.js';
import { ReasonDto } from '../../history/reason.dto.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { VersionField, changedMeanwhile, isStale } from '../../platform/http/version.js';
import { isWithBank } from '../payment-states.js';
import { type PaymentView, versionOfPayment, viewPayment } from '../payments.views.js';

export class CancelDto extends ReasonDto {
  @VersionField('the payment') version?: string;
}

/** Refunds a queued payment, and takes it out of its file. */
@Injectable()
export class CancelPayment {
  constructor(private readonly writer: FileWriter) {}

  async cancel(
    tx: Transaction,
    author: Author,
    paymentId: string,
    { reason, version }: CancelDto,
  ): Promise<PaymentView> {
    const working = await lockFileOfPayment(tx, author.tenantId, paymentId);
    const payment = working.payment(paymentId);
    const { status } = payment;
    if (status !== 'cancelled' && isStale(version, versionOfPayment(payment)))
      throw changedMeanwhile('The payment');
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
