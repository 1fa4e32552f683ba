import type { Book } from '../ledger/book/book.js';
import type { Cause } from '../ledger/book/booking.js';
import { lockBook } from '../ledger/book/open-book.js';
import {
  type EntryKind,
  type Pocket,
  SYSTEM,
  available,
  inFlight,
} from '../ledger/book/pockets.js';
import { postBook } from '../ledger/book/post-book.js';
import { prepared } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { endToEndIdOf } from './bank-ids.js';
import { WHEREABOUTS } from './payment-states.js';
import type { Payment } from './payment.entity.js';
import type { PaymentChange } from './transition.js';

type Occasion = Pick<Cause, 'type' | 'part'>;

const KIND_OF_MOVE = { paid: 'settlement', refunded: 'refund', inFlight: 'reversal' } as const;

const CORRECTIONS = prepared<{ id: string; count: number }>(`
  SELECT wanted AS id, count::int FROM unnest($2::text[]) AS wanted, LATERAL (
    SELECT count(*) FROM bookings WHERE tenant_id = $1 AND cause = 'correction' AND cause_id = wanted) AS b
  WHERE count > 0`);

/** Books the difference between each payment's states. What it takes back, the caller takes off the open items. */
export async function bookChanges(
  tx: Transaction,
  tenantId: string,
  changes: PaymentChange[],
): Promise<void> {
  const moving = changes.filter(movesMoney);
  if (moving.length === 0) return;
  const [counts, book] = await Promise.all([
    tx.query(CORRECTIONS, [tenantId, moving.map(({ after }) => after.id)]),
    lockBook(tx, { tenantId, accounts: new Set(moving.map(({ after }) => after.account)) }),
  ]);
  const corrections = new Map(counts.map(({ id, count }) => [id, count]));
  for (const change of moving) bookChange(book, change, corrections.get(change.after.id) ?? 0);
  postBook(tx, book);
}

function movesMoney({ before, after }: PaymentChange): boolean {
  return (
    WHEREABOUTS[before.status] !== WHEREABOUTS[after.status] ||
    before.returnedAmount !== after.returnedAmount
  );
}

/** An outcome and each return are booked once. Whatever turns one, and all that follows, is a numbered correction. */
function bookChange(book: Book, { before, after }: PaymentChange, earlier: number): void {
  const { id, planId, asset, account, amount, returnedAmount } = after;
  const [from, to] = [WHEREABOUTS[before.status], WHEREABOUTS[after.status]];
  const returned = BigInt(returnedAmount) - BigInt(before.returnedAmount);
  let corrections = earlier;
  const record = (
    kind: EntryKind,
    units: bigint,
    pockets: [Pocket, Pocket],
    first?: Occasion,
  ): void => {
    const occasion: Occasion =
      first && corrections === 0 ? first : { type: 'correction', part: ++corrections };
    const isExplained = kind !== 'settlement' && kind !== 'return';
    const cause = {
      ...occasion,
      id,
      planId,
      paymentId: id,
      reference: endToEndIdOf(after),
      isExplained,
    };
    book.record(cause, () => book.move({ asset, units }, ...pockets, kind));
  };

  if (from !== to) {
    const first = from === 'inFlight' ? ({ type: 'outcome', part: 0 } as const) : undefined;
    record(KIND_OF_MOVE[to], BigInt(amount), [pocketOf(before), pocketOf(after)], first);
  }
  if (returned < 0n) record('reversal', -returned, [available(account), SYSTEM.payouts]);
  if (returned > 0n) {
    const first = { type: 'return', part: returnedAmount } as const;
    record('return', returned, [SYSTEM.payouts, available(account)], first);
  }
}

function pocketOf({ status, account }: Payment): Pocket {
  return { inFlight: inFlight(account), paid: SYSTEM.payouts, refunded: available(account) }[
    WHEREABOUTS[status]
  ];
}
