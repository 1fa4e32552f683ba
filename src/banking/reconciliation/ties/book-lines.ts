import { SYSTEM_ACTOR } from '../../../history/actor.js';
import { type Change, recordHistory } from '../../../history/history-log.js';
import { bookExplainedFundings } from '../../../ledger/fundings/fundings.js';
import type { OpenItem } from '../../../ledger/open-items/open-item.entity.js';
import { formatUnits } from '../../../money/amounts.js';
import type { Queryable } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import type { Line } from '../../statements/lines/line-store.js';
import type { Tie } from './tie.entity.js';
import { addTies, dropTies, tieOf, tiesOfLines } from './ties.js';

export interface LineOrder extends Partial<
  Pick<Tie, 'ruleId' | 'paymentId' | 'expectedId' | 'code' | 'parts'>
> {
  line: Line;
  account: string;
  units: bigint;
  madeBy: 'book' | 'reversal';
}

/** Books each order as a deposit or withdrawal, and ties it to its line. The bank has done it, so it needs no funds. */
export async function bookLines(
  tx: Transaction,
  tenantId: string,
  orders: LineOrder[],
): Promise<void> {
  if (orders.length === 0) return;
  const fundings = orders.map(({ line, account, units }) => ({
    account,
    asset: line.asset,
    units,
    reference: nextReference(line),
  }));
  const items = await bookExplainedFundings(tx, tenantId, fundings);
  const ties = orders.map(
    (
      { line, madeBy, code, ruleId = null, paymentId = null, expectedId = null, parts = null },
      index,
    ) => ({
      ...tieOf(items[index] as OpenItem, line, madeBy, code),
      ruleId,
      paymentId,
      expectedId,
      parts,
    }),
  );
  await addTies(tx, ties);
}

/** The same for lines that book themselves, each for all of its amount. The history says by what. */
export async function bookLinesUnasked(
  tx: Transaction,
  tenantId: string,
  orders: (Pick<LineOrder, 'line' | 'account' | 'ruleId' | 'expectedId' | 'code'> & {
    cause: object;
  })[],
): Promise<void> {
  await bookLines(
    tx,
    tenantId,
    orders.map((order) => ({ ...order, units: BigInt(order.line.amount), madeBy: 'book' })),
  );
  recordHistory(
    tx,
    { tenantId, actor: SYSTEM_ACTOR },
    orders.map(({ line: { id, asset, amount }, account, code, cause }): Change => ({
      action: 'line.booked',
      subject: id,
      detail: {
        account,
        asset,
        amount: formatUnits(amount, asset),
        code: code ?? undefined,
        ...cause,
      },
    })),
  );
}

/** Takes back what was booked for lines. */
export async function reverseBookings(
  tx: Transaction,
  tenantId: string,
  booked: { line: Line; tie: Tie }[],
): Promise<void> {
  if (booked.length === 0) return;
  const reversals = booked.map(({ line, tie: { account, asset, amount } }) => ({
    account,
    asset,
    units: -BigInt(amount),
    reference: `${nextReference(line)}/reversal`,
  }));
  await bookExplainedFundings(tx, tenantId, reversals);
  await dropTies(
    tx,
    booked.map(({ tie }) => tie),
  );
}

/** Those that may be reversed, which a closed day's may not. */
export async function ruleBookingsOf(
  db: Queryable,
  lines: Line[],
): Promise<{ line: Line; tie: Tie }[]> {
  const booked = new Map(
    lines.flatMap((line) =>
      line.fundings > 0 && !line.isClosed ? [[line.id, line] as const] : [],
    ),
  );
  const ties = booked.size > 0 ? await tiesOfLines(db, [...booked.keys()]) : [];
  return ties.flatMap((tie) => {
    const line = booked.get(tie.lineId);
    return line && tie.ruleId ? { line, tie } : [];
  });
}

/** For lines that have proved to be something else. */
export async function reverseRuleBookings(
  tx: Transaction,
  tenantId: string,
  booked: { line: Line; tie: Tie }[],
  provedToBe: 'payment' | 'funding' | 'expected' | 'repeat',
): Promise<void> {
  await reverseBookings(tx, tenantId, booked);
  recordHistory(
    tx,
    { tenantId, actor: SYSTEM_ACTOR },
    booked.map(({ tie: { lineId, ruleId, expectedId, account, asset, amount } }): Change => ({
      action: 'line.unbooked',
      subject: lineId,
      detail: {
        account,
        asset,
        amount: formatUnits(amount, asset),
        ...(expectedId ? { expectedId } : { ruleId }),
        provedToBe,
      },
    })),
  );
}

/** A reference counts once, so the database itself refuses to book a line twice from one state. */
function nextReference(line: Line): string {
  return `line/${line.id}/${++line.fundings}`;
}
