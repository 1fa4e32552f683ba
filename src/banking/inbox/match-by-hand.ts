import { Injectable } from '@nestjs/common';
import type { Author } from '../../history/actor.js';
import { recordHistory } from '../../history/history-log.js';
import { instructedOf } from '../../payments/instructed.js';
import type { Payment } from '../../payments/payment.entity.js';
import { viewPayment } from '../../payments/payments.views.js';
import { hasProgressed } from '../../payments/transition.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { findBankAccount } from '../accounts/bank-accounts.js';
import { takeAsArrived } from '../files/held-file-rules.js';
import { requireWithBank } from '../files/lock-files.js';
import { type ReportItem, exactMoney } from '../formats/bank-report.js';
import { EntryEvidence } from '../matching/entry-evidence.js';
import { lockPaymentsById } from '../matching/evidence-store.js';
import { meaningOfEntry } from '../matching/interpret-item.js';
import { addBanksWord, evidenceOfReport } from '../matching/match-report.js';
import { markMatched, markUnmatched } from '../matching/unmatched-items.js';
import { mismatch } from '../reconciliation/lines/line-guards.js';
import { Reconciler } from '../reconciliation/reconciler.js';
import { lockReconciliation } from '../reconciliation/reconciliation-lock.js';
import { type MatchView, type UnmatchedView, viewUnmatched } from './messages.views.js';

/** Applies an item that named no payment to the one that a person says it is about, or takes that back. */
@Injectable()
export class MatchByHand {
  constructor(private readonly reconciler: Reconciler) {}

  async match(
    tx: Transaction,
    author: Author,
    itemId: string,
    paymentId: string,
  ): Promise<MatchView> {
    const { tenantId } = author;
    lockReconciliation(tx, tenantId);
    const payments = await lockPaymentsById(tx, tenantId, [paymentId]);
    const { type, item: given } = await markMatched(tx, tenantId, itemId, paymentId);
    const { file } = payments.require(paymentId);
    takeAsArrived(file, 'report');
    const target = payments.require(paymentId);
    const before = target.payment;
    requireWithBank(before);

    const item: ReportItem = { ...given, scope: 'transaction' };
    const { IBAN } = (await findBankAccount(tx, tenantId, before.bankAccountId)).holder;
    const origin = {
      series: type,
      reference: item.returnId,
      itemId,
      numbers: IBAN ? [IBAN] : [],
      bankAccountIds: undefined,
    };
    const evidence = type.startsWith('camt') ? undefined : evidenceOfReport(item, target);
    const says = (type.startsWith('camt') ? meaningOfEntry(item, before, origin) : evidence)?.says;
    if (
      item.kind === 'other' ||
      says === 'debitMismatch' ||
      says === 'returnMismatch' ||
      isStatusOfAnother(item, before)
    )
      throw mismatch(
        "The item is no status, debit or return of the payment's amount and currency.",
      );

    if (type.startsWith('camt')) new EntryEvidence(payments, origin).addItem(item, target);
    else addBanksWord(payments, target, evidence && { ...evidence, itemId });
    await this.reconciler.follow(tx, author, payments);
    const after = file.payment(paymentId);
    const outcome = hasProgressed({ before, after }) ? 'applied' : 'ignored';
    recordHistory(tx, author, {
      action: 'payment.matched',
      subject: paymentId,
      detail: { itemId, outcome },
    });
    return { outcome, payment: viewPayment(after) };
  }

  /** The payment goes back to what its other evidence makes it, and the item is listed again. */
  async unmatch(tx: Transaction, author: Author, itemId: string): Promise<UnmatchedView> {
    const { tenantId } = author;
    lockReconciliation(tx, tenantId);
    const { matchedPaymentId: paymentId, ...kept } = await markUnmatched(tx, tenantId, itemId);
    if (!paymentId) return viewUnmatched(kept);
    const payments = await lockPaymentsById(tx, tenantId, [paymentId]);
    payments.withdraw(paymentId, (evidence) => evidence.itemId === itemId);
    await this.reconciler.follow(tx, author, payments);
    const { status } = payments.require(paymentId).payment;
    recordHistory(tx, author, {
      action: 'payment.unmatched',
      subject: paymentId,
      detail: { itemId, status },
    });
    return viewUnmatched(kept);
  }
}

/** A status need not give an amount, but one that does must give the payment's. */
function isStatusOfAnother({ kind, amount }: ReportItem, payment: Payment): boolean {
  if (kind !== 'status' || !amount) return false;
  const { asset, units } = instructedOf(payment);
  const money = exactMoney({ value: amount.value, currency: amount.currency ?? asset });
  return money?.asset !== asset || money.units !== units;
}
