import type { Caller } from '../../../identity/caller.js';
import type { OpenItem } from '../../../ledger/open-items/open-item.entity.js';
import { OPEN_ITEM_COLUMNS } from '../../../ledger/open-items/open-items.js';
import { statement } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { type Refusal, notFound } from '../../../platform/errors/refusal.js';
import { groupBy } from '../../../platform/group-by.js';
import { inPieces } from '../../../platform/threads/packed.js';
import { isUuid } from '../../../platform/validation/rules.js';
import { requireReach } from '../../../rights/rights.js';
import { keptNow } from '../../accounts/kept-accounts.js';
import { lockPaymentsById } from '../../matching/evidence-store.js';
import type { LockedPayments } from '../../matching/locked-payments.js';
import type { Line } from '../../statements/lines/line-store.js';
import type { Reconciler } from '../reconciler.js';
import { IS_OUTSTANDING } from '../report/outstanding.js';
import type { Tie } from '../ties/tie.entity.js';
import { addTies, tieOf } from '../ties/ties.js';
import { bankAccountOfLine, mismatch } from './line-guards.js';
import { matchCredit, matchDebit } from './match-payments.js';

const COLUMNS = `${OPEN_ITEM_COLUMNS}, (SELECT code FROM payments WHERE (tenant_id, id) = ($1, o.payment_id))`;
// A payment stays its bank account's, even once its ledger account is kept elsewhere.
const ITEMS = statement<OpenItem & Pick<Tie, 'code'>>(`
  SELECT ${COLUMNS} FROM open_items o
  WHERE tenant_id = $1 AND account = ANY ($2) AND asset = $3 AND booking_id = ANY ($4) AND ${IS_OUTSTANDING}
  UNION
  SELECT ${COLUMNS} FROM open_items o
  WHERE tenant_id = $1 AND payment_id IS NOT NULL AND booking_id = ANY ($4) AND $5 = (
    SELECT bank_account_id FROM payments WHERE (tenant_id, id) = ($1, o.payment_id))`);

const EXISTS = statement<object>('SELECT FROM bookings WHERE tenant_id = $1 AND id = $2 LIMIT 1');

/** Ties each booking's side at the line's bank account, whatever their sum. */
export async function matchBookings(
  tx: Transaction,
  reconciler: Reconciler,
  author: Caller,
  line: Line,
  bookingIds: string[],
): Promise<void> {
  const { tenantId } = author;
  if (!bookingIds.every(isUuid)) throw notFound('booking');
  const bankAccountId = bankAccountOfLine(line);
  const kept = await keptNow(tx, tenantId, bankAccountId);
  const items: (OpenItem & Pick<Tie, 'code'>)[] = [];
  for (const ids of inPieces(bookingIds)) {
    const found = await tx.query(ITEMS, [tenantId, kept, line.asset, ids, bankAccountId]);
    const foundIds = new Set(found.map(({ bookingId }) => bookingId));
    const missing = ids.find((id) => !foundIds.has(id));
    if (missing) throw await refusalOf(tx, tenantId, missing);
    for (const { account } of found) requireReach(author, account, 'booking');
    items.push(...found);
  }
  await addTies(
    tx,
    items.map((item) => tieOf(item, line, 'match', item.code)),
  );
  const ofPayments = items.filter(({ paymentId }) => paymentId !== null);
  if (line.kind === 'entry' && ofPayments.length > 0)
    await reconciler.follow(tx, author, await withEvidence(tx, tenantId, line, ofPayments));
}

/** The line is then these payments' own, just as if they had been matched to it. */
async function withEvidence(
  tx: Transaction,
  tenantId: string,
  line: Line,
  items: OpenItem[],
): Promise<LockedPayments> {
  const byPayment = groupBy(items, ({ paymentId }) => paymentId ?? '');
  const payments = await lockPaymentsById(tx, tenantId, [...byPayment.keys()]);
  for (const [id, own] of byPayment) {
    if (own.some(({ kind }) => kind === 'settlement')) matchDebit(payments, line, id);
    const units = own.reduce(
      (sum, { kind, amount }) => (kind === 'return' ? sum + BigInt(amount) : sum),
      0n,
    );
    // Tying credits nothing, and this would if other lines had told of the return already.
    const onLines = payments.trailOf(id).verdict.returns.totalIn(line.statementAccountId);
    const isUntold = onLines + units <= BigInt(payments.require(id).payment.returnedAmount);
    if (units > 0n && BigInt(line.amount) > 0n && isUntold) matchCredit(payments, line, id, units);
  }
  return payments;
}

async function refusalOf(tx: Transaction, tenantId: string, bookingId: string): Promise<Refusal> {
  if ((await tx.query(EXISTS, [tenantId, bookingId])).length === 0) return notFound('booking');
  return mismatch(
    'One of the bookings is not outstanding here: it is tied already, or of another currency or bank account.',
    { bookingId },
  );
}
