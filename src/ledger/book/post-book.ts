import { rowSet } from '../../platform/database/row-set.js';
import { prepared } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import type { Holding } from './book.js';
import { type NewBooking, type NewEntry, leavesOpenItem } from './booking.js';
import type { LockedBook } from './open-book.js';

const BOOKINGS = rowSet<NewBooking>(3, {
  id: ['uuid', ({ id }) => id],
  cause: ['text', ({ cause }) => cause.type],
  cause_id: ['text', ({ cause }) => cause.id],
  part: ['numeric', ({ cause }) => String(cause.part)],
});

const BALANCES = rowSet<Holding>(7, {
  account: ['text', ({ account }) => account],
  asset: ['text', ({ asset }) => asset],
  available: ['numeric', ({ available }) => String(available)],
  in_flight: ['numeric', ({ inFlight }) => String(inFlight)],
  pledged: ['numeric', ({ pledged }) => String(pledged)],
  owed: ['numeric', ({ owed }) => String(owed)],
});

const ENTRIES = rowSet<NewEntry>(13, {
  booking_id: ['uuid', ({ booking }) => booking.id],
  account: ['text', ({ pocket }) => pocket.account],
  bucket: ['text', ({ pocket }) => pocket.bucket],
  asset: ['text', ({ asset }) => asset],
  amount: ['numeric', ({ units }) => String(units)],
  balance_after: ['numeric', ({ balanceAfter }) => balanceAfter?.toString()],
  overdraft: ['numeric', ({ overdraft }) => overdraft?.toString()],
  kind: ['text', ({ kind }) => kind],
  plan_id: ['uuid', ({ booking }) => booking.cause.planId],
  payment_id: ['uuid', ({ booking }) => booking.cause.paymentId],
  reference: ['text', ({ booking }) => booking.cause.reference],
  open_against: ['text', (entry) => (leavesOpenItem(entry) ? entry.other.account : null)],
});

// Entries take their ids in the order in which they were made, which statements rely on.
const POST = prepared(`
  WITH e AS ${ENTRIES.sql},
  new_bookings AS (
    INSERT INTO bookings (tenant_id, id, cause, cause_id, part) SELECT $1, b.* FROM ${BOOKINGS.sql} AS b),
  new_entries AS (
    INSERT INTO entries (tenant_id, created_at, booking_id, account, bucket, asset, amount, balance_after, overdraft, kind, plan_id, reference)
    SELECT $1, $2, booking_id, account, bucket, asset, amount, balance_after, overdraft, kind, plan_id, reference FROM e),
  new_open_items AS (
    INSERT INTO open_items (tenant_id, created_at, booking_id, account, asset, amount, kind,
                            other_account, plan_id, payment_id, reference)
    SELECT $1, $2, booking_id, account, asset, amount, kind,
           open_against, plan_id, payment_id, reference FROM e WHERE open_against IS NOT NULL)
  INSERT INTO balances (tenant_id, updated_at, account, asset, available, in_flight, pledged, owed)
  SELECT $1, $2, b.* FROM ${BALANCES.sql} AS b
  ON CONFLICT (tenant_id, account, asset) DO UPDATE SET
    available = excluded.available, in_flight = excluded.in_flight,
    pledged = excluded.pledged, owed = excluded.owed, updated_at = excluded.updated_at`);

const POST_DEBTS = prepared(`
  INSERT INTO debts (tenant_id, borrower, lender, asset, amount)
  SELECT $1, d.* FROM json_to_recordset($2) AS d (borrower text, lender text, asset text, amount numeric)
  ON CONFLICT (tenant_id, borrower, lender, asset) DO UPDATE SET amount = excluded.amount`);

/** Writes all that was booked. It adds no round trip, whatever the book's size. */
export function postBook(tx: Transaction, book: LockedBook): void {
  if (!book.isLockedIn(tx)) throw new Error('The book was locked in another transaction');
  book.requireWhole();
  if (book.bookings.length === 0) return;
  tx.send(POST, [
    book.tenantId,
    book.time,
    ...BOOKINGS.values(book.bookings),
    ...BALANCES.values([...book.changedHoldings.values()]),
    ...ENTRIES.values(book.entries),
  ]);

  if (book.changedLoans.size === 0) return;
  const debts = [...book.changedLoans.values()].map(({ units, ...parties }) => ({
    ...parties,
    amount: String(units),
  }));
  tx.send(POST_DEBTS, [book.tenantId, JSON.stringify(debts)]);
}
