import { Injectable } from '@nestjs/common';
import type { Proposable } from '../../approvals/proposals/proposals.js';
import { takeAsArrived } from '../../banking/files/held-file-rules.js';
import { requireWithBank } from '../../banking/files/lock-files.js';
import type { WorkingFile } from '../../banking/files/working-file.js';
import { lockPaymentsById } from '../../banking/matching/evidence-store.js';
import { Reconciler } from '../../banking/reconciliation/reconciler.js';
import { lockReconciliation } from '../../banking/reconciliation/reconciliation-lock.js';
import type { Author } from '../../history/actor.js';
import { oldAndNew, recordHistory } from '../../history/history-log.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { VersionField, changedMeanwhile, isStale } from '../../platform/http/version.js';
import { Field } from '../../platform/validation/field.js';
import { oneOf, text } from '../../platform/validation/rules.js';
import { ATTENTION_REASONS } from '../payment-states.js';
import type { Payment } from '../payment.entity.js';
import { type PaymentView, versionOfPayment, viewPayment } from '../payments.views.js';

const RESOLUTIONS = ['settled', 'rejected', 'unchanged'] as const;

export class ResolveDto {
  @Field(oneOf(RESOLUTIONS), { description: '`unchanged` only clears the flag.' })
  status!: (typeof RESOLUTIONS)[number];
  @Field(text(1000), { example: 'Confirmed by the bank, case 4711' }) note!: string;
  @VersionField('the payment') version?: string;
}

/** Records the outcome that a person has had from the bank. */
@Injectable()
export class ResolvePayment {
  constructor(private readonly reconciler: Reconciler) {}

  /** The same request, for where it needs a second person. */
  get proposable(): Proposable<ResolveDto & { paymentId: string }, PaymentView> {
    return {
      action: 'payment.resolve',
      async lock(tx, tenantId, { paymentId, status, note }) {
        lockReconciliation(tx, tenantId);
        const { payment } = (await lockPaymentsById(tx, tenantId, [paymentId])).require(paymentId);
        const {
          version,
          account,
          asset,
          amount,
          debit,
          beneficiary,
          remittance,
          creditorReference,
          executionDate,
        } = viewPayment(payment);
        const old = { status: payment.status, attentionReason: payment.attention };
        return {
          subject: paymentId,
          within: account,
          version,
          detail: {
            status,
            note,
            account,
            asset,
            amount,
            debit,
            beneficiary,
            remittance,
            creditorReference,
            executionDate,
            old,
          },
        };
      },
      perform: (tx, author, request) => this.resolve(tx, author, request.paymentId, request),
    };
  }

  private async resolve(
    tx: Transaction,
    author: Author,
    paymentId: string,
    { status, note, version }: ResolveDto,
  ): Promise<PaymentView> {
    const { tenantId } = author;
    lockReconciliation(tx, tenantId);
    const payments = await lockPaymentsById(tx, tenantId, [paymentId]);
    const { file, payment: before } = payments.require(paymentId);
    if (isStale(version, versionOfPayment(before)) && !isDoneAlready(before, status, version))
      throw changedMeanwhile('The payment');
    if (status === 'unchanged') {
      const state = { status: before.status, returnedAmount: before.returnedAmount };
      payments.add(paymentId, {
        source: 'person',
        says: 'state',
        state: { ...state, attention: null, note },
      });
    } else {
      prepareOutcome(file, before, status);
      const says = status === 'settled' ? 'confirmSettled' : 'confirmRejected';
      payments.add(paymentId, { source: 'person', says, state: { note } });
    }
    await this.reconciler.follow(tx, author, payments);

    const after = file.payment(paymentId);
    const changed = oldAndNew(resolvedState(before), resolvedState(after));
    if (changed) {
      recordHistory(tx, author, {
        action: 'payment.resolved',
        subject: paymentId,
        detail: { status, note, ...changed },
      });
    }
    return viewPayment(after);
  }
}

/** `unchanged` is meant for the status that was seen, so it is done only if nothing but the flag has changed. */
function isDoneAlready(
  payment: Payment,
  asked: ResolveDto['status'],
  seen: string | undefined,
): boolean {
  if (payment.attention !== null) return false;
  if (asked === payment.status) return true;
  const keepsStatus =
    asked === 'unchanged' || (asked === 'rejected' && payment.status === 'cancelled');
  return (
    keepsStatus &&
    ATTENTION_REASONS.some((attention) => versionOfPayment({ ...payment, attention }) === seen)
  );
}

/** Refuses an outcome that the payment cannot have, and otherwise ends the sending of its file. */
function prepareOutcome(
  file: WorkingFile,
  payment: Payment,
  outcome: 'settled' | 'rejected',
): void {
  const { id, status, attention } = payment;
  const isCancelled = status === 'cancelled';
  if (!isCancelled) takeAsArrived(file, 'resolve');
  // A debit can flag a cancelled payment, and a person must be able to answer that.
  const mayHaveLeft = outcome === 'rejected' || file.file.cancelledWhileHeld.includes(id);
  const answersCancelled = isCancelled && attention && mayHaveLeft;
  if (!answersCancelled) requireWithBank(file.payment(id));
  if (file.isBeingSent)
    throw new Refusal(
      'send_in_progress',
      "The payment's file is being sent, which may yet pay it.",
    );
  if (status === 'returned') {
    throw new Refusal(
      'payment_returned',
      'What came back has been credited. If a line was matched to the payment by mistake, reopen that line.',
    );
  }
  if (!answersCancelled) file.stopOnWordOfPerson();
}

function resolvedState({ status, attention, note }: Payment): object {
  return { status, attentionReason: attention, note };
}
