import type { OpenItem } from '../../../ledger/open-items/open-item.entity.js';
import { OPEN_ITEM_COLUMNS } from '../../../ledger/open-items/open-items.js';
import { sumOfKind } from '../../../payments/returns.js';
import { statement } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { type Refusal, notFound } from '../../../platform/errors/refusal.js';
import { groupBy } from '../../../platform/group-by.js';
import { inPieces } from '../../../platform/threads/packed.js';
import { isUuid } from '../../../platform/validation/rules.js';
import { keptNow } from '../../accounts/kept-accounts.js';
import type { FileWriter } from '../../files/file-writer.js';
import type { Line } from '../../messages/lines/line-store.js';
import type { Target } from '../../messages/payment-finder.js';
import { addTies, tieOf } from '../explaining/ties.js';
import { IS_OUTSTANDING } from '../report/outstanding.js';
import { bankAccountOfLine, mismatch } from './line-guards.js';
import { hearOf, noteDebits, noteReturn } from './match-payments.js';

// A payment stays its bank account's, even once its ledger account is kept elsewhere.
const ITEMS = statement<OpenItem>(`
  SELECT ${OPEN_ITEM_COLUMNS} FROM open_items o
  WHERE tenant_id = $1 AND account = ANY ($2) AND asset = $3 AND booking_id = ANY ($4) AND ${IS_OUTSTANDING}
  UNION
  SELECT ${OPEN_ITEM_COLUMNS} FROM open_items o
  WHERE tenant_id = $1 AND payment_id IS NOT NULL AND booking_id = ANY ($4) AND $5 = (
    SELECT bank_account_id FROM payments WHERE (tenant_id, id) = ($1, o.payment_id))`);

const EXISTS = statement<object>('SELECT FROM bookings WHERE tenant_id = $1 AND id = $2 LIMIT 1');

/** Ties each booking's side at the line's bank account, whatever their sum. */
export async function matchBookings(
  tx: Transaction,
  writer: FileWriter,
  tenantId: string,
  line: Line,
  bookingIds: string[],
): Promise<void> {
  if (!bookingIds.every(isUuid)) throw notFound('booking');
  const bankAccountId = bankAccountOfLine(line);
  const kept = await keptNow(tx, tenantId, bankAccountId);
  const items: OpenItem[] = [];
  for (const ids of inPieces(bookingIds)) {
    const found = await tx.query(ITEMS, [tenantId, kept, line.asset, ids, bankAccountId]);
    const foundIds = new Set(found.map(({ bookingId }) => bookingId));
    const missing = ids.find((id) => !foundIds.has(id));
    if (missing) throw await refusalOf(tx, tenantId, missing);
    items.push(...found);
  }
  if (line.kind === 'entry') await notePayments(tx, writer, tenantId, line, items);
  await addTies(
    tx,
    items.map((item) => tieOf(item, line, 'match')),
  );
}

/** The line is then these payments' own, just as if they had been matched to it. */
async function notePayments(
  tx: Transaction,
  writer: FileWriter,
  tenantId: string,
  line: Line,
  items: OpenItem[],
): Promise<void> {
  const byPayment = groupBy(items, ({ paymentId }) => paymentId);
  const paymentIds = [...byPayment.keys()].filter((id) => id !== null);
  if (paymentIds.length === 0) return;
  const { hearing, targets } = await hearOf(tx, tenantId, paymentIds);
  const unitsOf = ({ payment }: Target, wanted: OpenItem['kind']): bigint =>
    (byPayment.get(payment.id) ?? []).reduce(
      (sum, { kind, amount }) => (kind === wanted ? sum + BigInt(amount) : sum),
      0n,
    );
  noteDebits(
    hearing,
    line,
    targets.filter((target) => unitsOf(target, 'settlement') !== 0n),
  );
  for (const target of targets) {
    const units = unitsOf(target, 'return');
    // Tying credits nothing, and this would if lines had told of the return already.
    const isUntold =
      sumOfKind(target.payment.returns, line.type) + units <= BigInt(target.payment.returnedAmount);
    if (units > 0n && BigInt(line.amount) > 0n && isUntold)
      noteReturn(hearing, line, target, units);
  }
  await hearing.save(tx, writer, { tiesByItself: false });
}

async function refusalOf(tx: Transaction, tenantId: string, bookingId: string): Promise<Refusal> {
  if ((await tx.query(EXISTS, [tenantId, bookingId])).length === 0) return notFound('booking');
  return mismatch(
    `Booking ${bookingId} is not outstanding here: it is tied already, or of another currency or bank account.`,
  );
}
