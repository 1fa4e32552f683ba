import type { OpenItem } from '../../../ledger/open-items/open-item.entity.js';
import { openItemsOfPayments } from '../../../ledger/open-items/open-items.js';
import { describeMoney } from '../../../money/amounts.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { notFound } from '../../../platform/errors/refusal.js';
import { isUuid } from '../../../platform/validation/rules.js';
import type { FileWriter } from '../../files/file-writer.js';
import { takeAsArrived } from '../../files/held-file-rules.js';
import { filesOfPayments, requireWithBank } from '../../files/lock-files.js';
import type { Line } from '../../messages/lines/line-store.js';
import type { Target } from '../../messages/payment-finder.js';
import { tiePayments } from '../explaining/tie-payments.js';
import { addTies, tieOf, tiesOfPayments } from '../explaining/ties.js';
import { isDoubtedOnlyBy } from '../hearing/batch-debits.js';
import { EntryHearing } from '../hearing/entry-hearing.js';
import { Hearing } from '../hearing/hearing.js';
import type { Origin } from '../hearing/mention.entity.js';
import { bankAccountOfLine, mismatch } from './line-guards.js';

/** Settles the payments or, for a credit, returns one, and ties that to the line. */
export async function matchPayments(
  tx: Transaction,
  writer: FileWriter,
  tenantId: string,
  line: Line,
  paymentIds: string[],
): Promise<void> {
  const bankAccountId = bankAccountOfLine(line);
  const { hearing, targets } = await hearOf(tx, tenantId, paymentIds);
  for (const { payment } of targets) {
    if (payment.bankAccountId !== bankAccountId)
      throw mismatch(`Payment ${payment.id} is of another currency or bank account.`);
    requireWithBank(payment);
  }
  const [first, second] = targets;
  const isDebit = BigInt(line.open) < 0n;
  if (!first || (second && !isDebit)) throw mismatch('A credit is the return of one payment.');
  if (isDebit) await settle(tx, hearing, line, targets);
  else giveBack(hearing, line, first);
  await hearing.save(tx, writer, { tiesByItself: false });

  const items = (await openItemsOfPayments(tx, tenantId, paymentIds)).filter(
    ({ kind }) => kind === (isDebit ? 'settlement' : 'return'),
  );
  const parts = isDebit ? items : upTo(BigInt(line.open), items);
  if (parts.length === 0)
    throw mismatch('Other lines explain all that this payment can have returned.');
  await addTies(
    tx,
    parts.map((item) => tieOf(item, line, 'match')),
  );
  // A return that came after the refund counts now, and its own line explains it.
  const returned = targets
    .map(({ file, payment }) => file.payment(payment.id))
    .filter(({ returns }) => returns.length > 0);
  if (isDebit && returned.length > 0)
    await tiePayments(tx, tenantId, returned, (id) => hearing.mentions.of(id));
}

/** Locks the payments' files. */
export async function hearOf(
  tx: Transaction,
  tenantId: string,
  paymentIds: string[],
): Promise<{ hearing: Hearing; targets: Target[] }> {
  if (!paymentIds.every(isUuid)) throw notFound('payment');
  const hearing = await Hearing.open(tx, {
    tenantId,
    fileIds: await filesOfPayments(tx, tenantId, paymentIds, []),
  });
  // A person says that the bank speaks of these, so it has their files.
  for (const target of paymentIds.map((id) => hearing.finder.byId(id)))
    if (target) takeAsArrived(target.file, 'report');
  const targets = paymentIds.flatMap((id) => hearing.finder.byId(id) ?? []);
  if (targets.length < paymentIds.length) throw notFound('payment');
  return { hearing, targets };
}

/** From now on the line is these payments' debit, so that another will be known for a second. */
export function noteDebits(hearing: Hearing, line: Line, targets: Target[]): void {
  if (line.kind !== 'entry' || BigInt(line.amount) >= 0n) return;
  const origin = originOf(line);
  for (const target of targets) {
    const { id: paymentId, fileId } = target.payment;
    if (hearing.mentions.from(origin, paymentId).some(({ role }) => role === 'debit')) continue;
    if (new EntryHearing(hearing, origin, false).isDebitedElsewhere(target.payment))
      hearing.apply(target, { signal: 'debitAgain' });
    hearing.mentions.add(origin, { fileId, paymentId, role: 'debit', isByHand: true });
  }
  for (const waiting of hearing.mentions.waiting())
    if (waiting.lineId === line.id) hearing.mentions.remove(waiting);
}

/** The line counts among the returns that lines tell of: once, even if it is reopened and matched again. */
export function noteReturn(hearing: Hearing, line: Line, target: Target, units: bigint): void {
  const { id: paymentId, fileId } = target.payment;
  const origin = originOf(line);
  if (hearing.mentions.from(origin, paymentId).some(({ role }) => role === 'return')) return;
  const returned = { type: line.type, id: line.id, units: String(units), date: line.bookedOn };
  const { reasons = [], reasonText } = line.item ?? {};
  hearing.apply(target, { signal: 'return', returned, reason: reasons[0]?.code, reasonText });
  hearing.mentions.add(origin, {
    fileId,
    paymentId,
    role: 'return',
    units: returned.units,
    isByHand: true,
  });
}

function originOf({ id, type }: Line): Origin {
  return { type, source: 'line', lineId: id };
}

async function settle(
  tx: Transaction,
  hearing: Hearing,
  line: Line,
  targets: Target[],
): Promise<void> {
  const ties = await tiesOfPayments(
    tx,
    targets.map(({ payment }) => payment.id),
  );
  const tied = ties.find(({ kind }) => kind === 'settlement');
  if (tied) throw mismatch(`Payment ${tied.paymentId} is tied to line ${tied.lineId} already.`);
  const units = targets.reduce((sum, { payment }) => sum + BigInt(payment.amount), 0n);
  if (units > -BigInt(line.open)) {
    const [total, open] = [units, -BigInt(line.open)].map((sum) =>
      describeMoney({ asset: line.asset, units: sum }),
    );
    throw mismatch(`The payments come to ${total}, and only ${open} of the line is open.`);
  }
  for (const target of targets) {
    // Otherwise a fee on top of a payroll would leave every one of its payments to be resolved.
    const isAnswered = isDoubtedOnlyBy(hearing, line.id, target.payment);
    hearing.apply(target, { signal: isAnswered ? 'confirmSettled' : 'matchDebit' });
    if (target.payment.status === 'rejected' && hearing.isPaidTwice(target.payment))
      hearing.apply(target, { signal: 'debitAgain' });
  }
  noteDebits(hearing, line, targets);
}

function giveBack(hearing: Hearing, line: Line, target: Target): void {
  const { status, amount } = target.payment;
  if (line.kind === 'opening') throw mismatch('An opening balance is no return.');
  if (status === 'rejected')
    throw mismatch('The payment was rejected, and has been refunded already.');
  noteReturn(
    hearing,
    line,
    target,
    BigInt(BigInt(line.open) < BigInt(amount) ? line.open : amount),
  );
}

function upTo(room: bigint, items: OpenItem[]): OpenItem[] {
  let left = room;
  return items.flatMap((item) => {
    const units = BigInt(item.amount) < left ? BigInt(item.amount) : left;
    left -= units;
    return units > 0n ? { ...item, amount: String(units) } : [];
  });
}
