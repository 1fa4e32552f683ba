import type { Book } from '../ledger/book/book.js';
import type { Cause } from '../ledger/book/booking.js';
import { lockBook } from '../ledger/book/open-book.js';
import { type Pocket, SYSTEM, available, inFlight } from '../ledger/book/pockets.js';
import { postBook } from '../ledger/book/post-book.js';
import { dropOpenSettlement } from '../ledger/open-items/open-items.js';
import { statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { toBankId } from './bank-ids.js';
import { WHEREABOUTS } from './payment-states.js';
import type { Payment } from './payment.entity.js';
import type { PaymentChange } from './transition.js';

const CORRECTIONS = statement<{ count: number }>(`
  SELECT count(*)::int FROM bookings WHERE tenant_id = $1 AND cause = 'correction' AND cause_id = $2`);

/** Brings the ledger in line with the payments' new states. */
export async function bookChanges(
  tx: Transaction,
  tenantId: string,
  changes: PaymentChange[],
): Promise<void> {
  const moving = changes.filter(
    ({ before, after }) =>
      WHEREABOUTS[before.status] !== WHEREABOUTS[after.status] ||
      before.returnedAmount !== after.returnedAmount,
  );
  if (moving.length === 0) return;
  const book = await lockBook(tx, {
    tenantId,
    accounts: new Set(moving.map(({ after }) => after.account)),
  });
  for (const change of moving) {
    const [from, to] = [WHEREABOUTS[change.before.status], WHEREABOUTS[change.after.status]];
    if (from === 'inFlight') bookOutcome(book, change, { type: 'outcome', part: 0 });
    else if (from !== to) await bookCorrection(tx, book, change);
    bookReturn(book, change);
  }
  postBook(tx, book);
}

type Occasion = Pick<Cause, 'type' | 'part' | 'isExplained'>;

function causeOf({ id, planId }: Payment, occasion: Occasion): Cause {
  return { ...occasion, id, planId, paymentId: id, reference: toBankId(id) };
}

function bookOutcome(book: Book, { before, after }: PaymentChange, occasion: Occasion): void {
  const money = { asset: after.asset, units: BigInt(after.amount) };
  const kind = WHEREABOUTS[after.status] === 'paid' ? 'settlement' : 'refund';
  book.record(causeOf(after, occasion), () =>
    book.move(money, pocketOf(before), pocketOf(after), kind),
  );
}

/** Only an operator turns an outcome, one payment at a time, so the query is not in a long loop. */
async function bookCorrection(tx: Transaction, book: Book, change: PaymentChange): Promise<void> {
  const { tenantId, id, status } = change.after;
  const [earlier] = await tx.query(CORRECTIONS, [tenantId, id]);
  const undoesSettlement = WHEREABOUTS[status] === 'refunded';
  if (undoesSettlement) dropOpenSettlement(tx, tenantId, id);
  const part = (earlier?.count ?? 0) + 1;
  bookOutcome(book, change, { type: 'correction', part, isExplained: undoesSettlement });
}

function bookReturn(book: Book, { before, after }: PaymentChange): void {
  const { asset, account, returnedAmount } = after;
  const units = BigInt(returnedAmount) - BigInt(before.returnedAmount);
  if (units <= 0n) return;
  book.record(causeOf(after, { type: 'return', part: returnedAmount }), () =>
    book.move({ asset, units }, SYSTEM.payouts, available(account), 'return'),
  );
}

function pocketOf({ status, account }: Payment): Pocket {
  return { inFlight: inFlight(account), paid: SYSTEM.payouts, refunded: available(account) }[
    WHEREABOUTS[status]
  ];
}
