import { bookExplainedFundings } from '../../../ledger/fundings/fundings.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { Refusal } from '../../../platform/errors/refusal.js';
import type { Line } from '../../messages/lines/line-store.js';
import type { Tie } from './tie.entity.js';
import { addTies, dropTies, tieOf } from './ties.js';

/** Books each line's open part as a deposit or withdrawal, and ties it. Returns the tie, or why there is none. */
export async function bookLines(
  tx: Transaction,
  tenantId: string,
  orders: { line: Line; account: string }[],
): Promise<(Tie | Refusal)[]> {
  const fundings = orders.map(({ line, account }) => ({
    account,
    asset: line.asset,
    units: BigInt(line.open),
    reference: referenceOf(line, 0),
  }));
  const items = await bookExplainedFundings(tx, tenantId, fundings);
  const results = orders.flatMap(({ line }, index) => {
    const item = items[index];
    return !item ? [] : item instanceof Refusal ? item : tieOf(item, line, 'book');
  });
  await addTies(
    tx,
    results.filter((result): result is Tie => !(result instanceof Refusal)),
  );
  return results;
}

/** Takes back what was booked for the line, or refuses if an account no longer has it. */
export async function reverseBookings(
  tx: Transaction,
  tenantId: string,
  line: Line,
  ties: Tie[],
): Promise<void> {
  if (ties.length === 0) return;
  // What goes back in comes first, as it may be needed for what comes out.
  const ordered = ties.toSorted(
    (a, b) => Number(BigInt(a.amount) > 0n) - Number(BigInt(b.amount) > 0n),
  );
  const reversals = ordered.map(({ account, asset, amount }, index) => ({
    account,
    asset,
    units: -BigInt(amount),
    reference: `${referenceOf(line, index)}/reversal`,
  }));
  const refusal = (await bookExplainedFundings(tx, tenantId, reversals)).find(
    (result) => result instanceof Refusal,
  );
  if (refusal) throw refusal;
  await dropTies(tx, ties);
}

/** A reference counts once, so the database itself refuses to book a line twice from one state. */
function referenceOf({ id, fundings }: Line, offset: number): string {
  return `line/${id}/${fundings + offset + 1}`;
}
