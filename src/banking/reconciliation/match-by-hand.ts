import { Injectable } from '@nestjs/common';
import type { Payment } from '../../payments/payment.entity.js';
import { viewPayment } from '../../payments/payments.views.js';
import { hasProgressed } from '../../payments/transition.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { notFound } from '../../platform/errors/refusal.js';
import { FileWriter } from '../files/file-writer.js';
import { lockFileOfPayment, requireWithBank } from '../files/lock-files.js';
import { type ReportItem, type ReportType, exactMoney } from '../formats/bank-report.js';
import { contextOf, interpretItem } from '../messages/interpret-item.js';
import type { MatchView } from '../messages/messages.views.js';
import { claimUnmatched } from '../messages/unmatched-items.js';
import { lockReconciliation } from './explaining/reconciliation-lock.js';
import { hearWaiting } from './hearing/batch-debits.js';
import { EntryHearing } from './hearing/entry-hearing.js';
import type { Origin } from './hearing/mention.entity.js';
import { mismatch } from './lines/line-guards.js';
import { hearOf } from './lines/match-payments.js';

/** Applies an item that named no payment to the one that a person says it is about. */
@Injectable()
export class MatchByHand {
  constructor(private readonly writer: FileWriter) {}

  async match(
    tx: Transaction,
    tenantId: string,
    itemId: string,
    paymentId: string,
  ): Promise<MatchView> {
    lockReconciliation(tx, tenantId);
    const unmatched = await claimUnmatched(tx, tenantId, itemId, paymentId);
    const {
      hearing,
      targets: [target],
    } = await hearOf(tx, tenantId, [paymentId]);
    if (!target) throw notFound('payment');
    const before = target.payment;
    requireWithBank(before);
    const item: ReportItem = { ...unmatched.item, scope: 'transaction' };
    const meaning = interpretItem(item, before, contextOf(target.file, unmatched.type));
    const isMismatch = meaning?.signal === 'debitMismatch' || meaning?.signal === 'returnMismatch';
    if (item.kind === 'other' || isMismatch || isStatusOfAnother(item, before)) {
      throw mismatch(
        "The item is no status, debit or return of the payment's amount and currency.",
      );
    }

    if (unmatched.type.startsWith('camt'))
      new EntryHearing(hearing, adviceOf(unmatched), false).hear(item, target);
    else hearing.apply(target, meaning);
    await hearWaiting(hearing);
    await hearing.save(tx, this.writer);
    const after = (await lockFileOfPayment(tx, tenantId, paymentId)).payment(paymentId);
    return {
      outcome: hasProgressed({ before, after }) ? 'applied' : 'ignored',
      payment: viewPayment(after),
    };
  }
}

/** So that a later debit under another reference is known for a second. */
function adviceOf({ type, item }: { type: ReportType; item: ReportItem }): Origin {
  return { type, source: type, reference: item.returnId };
}

/** A status need not give an amount, but one that does must give the payment's. */
function isStatusOfAnother({ kind, amount }: ReportItem, payment: Payment): boolean {
  if (kind !== 'status' || !amount) return false;
  const money = exactMoney({ value: amount.value, currency: amount.currency ?? payment.asset });
  return money?.asset !== payment.asset || money.units !== BigInt(payment.amount);
}
