import type { Author } from '../../../history/actor.js';
import { describeMoney } from '../../../money/amounts.js';
import { isConverted } from '../../../payments/instructed.js';
import type { Payment } from '../../../payments/payment.entity.js';
import { versionOfPayment } from '../../../payments/payments.views.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { changedMeanwhile } from '../../../platform/http/version.js';
import { takeAsArrived } from '../../files/held-file-rules.js';
import { requireWithBank } from '../../files/lock-files.js';
import { lockPaymentsById, placeOnLine } from '../../matching/evidence-store.js';
import type { LockedPayments } from '../../matching/locked-payments.js';
import type { Line } from '../../statements/lines/line-store.js';
import type { Reconciler } from '../reconciler.js';
import { smaller } from '../ties/shares.js';
import { tiesOfPayments } from '../ties/ties.js';
import { bankAccountOfLine, findLine, mismatch } from './line-guards.js';

/** Settles the payments or, for a credit, returns one, and ties that to the line. */
export async function matchPayments(
  tx: Transaction,
  reconciler: Reconciler,
  author: Author,
  line: Line,
  paymentIds: string[],
  seenVersions: string[] | undefined,
): Promise<void> {
  const { tenantId } = author;
  const bankAccountId = bankAccountOfLine(line);
  const payments = await lockPaymentsById(tx, tenantId, paymentIds);
  if (seenVersions) {
    // A version covers its payment's id, so it can be no other's.
    const seen = new Set(seenVersions);
    if (!paymentIds.every((id) => seen.has(versionOfPayment(payments.require(id).payment))))
      throw changedMeanwhile('One of the payments');
  }
  const chosen = paymentIds.map((id) => {
    const { file } = payments.require(id);
    // A person says that the bank has booked it, so the bank has its file.
    takeAsArrived(file, 'resolve');
    return file.payment(id);
  });
  for (const payment of chosen) {
    if (payment.bankAccountId !== bankAccountId)
      throw mismatch('One of the payments is of another currency or bank account.', {
        paymentId: payment.id,
      });
    requireWithBank(payment);
  }
  for (const file of payments.files) file.stopOnWordOfPerson();

  if (BigInt(line.open) < 0n) {
    await requireRoom(tx, line, chosen);
    for (const { id } of chosen) matchDebit(payments, line, id);
  } else {
    const [payment, open] = [onlyReturnable(line, chosen), BigInt(line.open)];
    matchCredit(
      payments,
      line,
      payment.id,
      isConverted(payment) ? open : smaller(open, BigInt(payment.amount)),
    );
  }
  await reconciler.follow(tx, author, payments);
  if ((await findLine(tx, tenantId, line.id)).open === line.open)
    throw mismatch('Other lines explain all that this payment can have returned.');
}

export function matchDebit(payments: LockedPayments, line: Line, paymentId: string): void {
  payments.add(paymentId, { source: 'person', says: 'matchDebit', ...placeOnLine(line) });
  payments.waiting.removeFromLines(new Set([line.id]));
}

export function matchCredit(
  payments: LockedPayments,
  line: Line,
  paymentId: string,
  units: bigint,
): void {
  const explained = { reason: line.reason ?? undefined, reasonText: line.reasonText ?? undefined };
  const credit = { units: String(units), date: line.bookedOn };
  payments.add(paymentId, {
    source: 'person',
    says: 'return',
    ...placeOnLine(line),
    ...credit,
    ...explained,
  });
}

async function requireRoom(tx: Transaction, line: Line, chosen: Payment[]): Promise<void> {
  const ties = await tiesOfPayments(
    tx,
    chosen.map(({ id }) => id),
  );
  const tied = ties.find(({ kind }) => kind === 'settlement');
  if (tied)
    throw mismatch('One of the payments is tied to a line already. Reopen that line first.', {
      paymentId: tied.paymentId ?? undefined,
      lineId: tied.lineId,
    });
  // A converted payment may have cost anything, but not nothing.
  const exact = chosen.filter((payment) => !isConverted(payment));
  const units = exact.reduce((sum, { amount }) => sum + BigInt(amount), 0n);
  if (units + BigInt(chosen.length - exact.length) <= -BigInt(line.open)) return;
  const [total, open] = [units, -BigInt(line.open)].map((sum) =>
    describeMoney({ asset: line.asset, units: sum }),
  );
  throw mismatch(`The payments come to ${total}, and only ${open} of the line is open.`);
}

function onlyReturnable(line: Line, [payment, second]: Payment[]): Payment {
  if (!payment || second) throw mismatch('A credit is the return of one payment.');
  if (line.kind === 'opening') throw mismatch('An opening balance is no return.');
  if (BigInt(line.amount) < 0n)
    throw mismatch('What is open is the rest of a debit, and no return. Book it.');
  if (payment.status === 'rejected')
    throw mismatch('The payment was rejected, and has been refunded already.');
  return payment;
}
