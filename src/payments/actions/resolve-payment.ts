import { Injectable } from '@nestjs/common';
import { FileWriter } from '../../banking/files/file-writer.js';
import { takeAsArrived } from '../../banking/files/held-file-rules.js';
import { lockFileOfPayment, requireWithBank } from '../../banking/files/lock-files.js';
import { lockReconciliation } from '../../banking/reconciliation/explaining/reconciliation-lock.js';
import { Reconciler } from '../../banking/reconciliation/reconciler.js';
import type { Author } from '../../history/actor.js';
import { oldAndNew, recordHistory } from '../../history/history-log.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { Field } from '../../platform/validation/field.js';
import { oneOf, text } from '../../platform/validation/rules.js';
import { Payment } from '../payment.entity.js';
import { PaymentView, viewPayment } from '../payments.views.js';

export class ResolveDto {
  @Field(oneOf(['settled', 'rejected'])) status!: 'settled' | 'rejected';
  @Field(text(1000), { example: 'Confirmed by the bank, case 4711' }) note!: string;
}

/** Records the outcome that a person has had from the bank. */
@Injectable()
export class ResolvePayment {
  constructor(
    private readonly writer: FileWriter,
    private readonly reconciler: Reconciler,
  ) {}

  async resolve(
    tx: Transaction,
    author: Author,
    paymentId: string,
    { status, note }: ResolveDto,
  ): Promise<PaymentView> {
    const { tenantId } = author;
    lockReconciliation(tx, tenantId);
    const working = await lockFileOfPayment(tx, tenantId, paymentId);
    const before = working.payment(paymentId);
    const isCancelled = before.status === 'cancelled';
    if (!isCancelled) takeAsArrived(working, 'resolve');
    // A debit can flag a cancelled payment, and an operator must be able to clear that.
    const mayHaveLeft =
      status === 'rejected' || working.file.cancelledWhileHeld.includes(paymentId);
    const clearsCancelled = isCancelled && before.attention && mayHaveLeft;
    if (!clearsCancelled) requireWithBank(working.payment(paymentId));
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
    await this.reconciler.review(tx, { before, after });
    const changed = oldAndNew(resolvedState(before), resolvedState(after));
    if (changed) {
      recordHistory(tx, author, {
        action: 'payment.resolved',
        subject: paymentId,
        detail: { status, note, ...changed },
      });
    }
    // The review may have flagged it anew.
    return viewPayment((await lockFileOfPayment(tx, tenantId, paymentId)).payment(paymentId));
  }
}

function resolvedState({ status, attention, note }: Payment): object {
  return { status, attentionReason: attention, note };
}
