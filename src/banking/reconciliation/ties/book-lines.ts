import { SYSTEM_ACTOR } from '../../../history/actor.js';
import { type Change, recordHistory } from '../../../history/history-log.js';
import { bookExplainedFundings } from '../../../ledger/fundings/fundings.js';
import { formatUnits } from '../../../money/amounts.js';
import type { Queryable } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { Refusal } from '../../../platform/errors/refusal.js';
import type { Line } from '../../statements/lines/line-store.js';
import type { Tie } from './tie.entity.js';
import { addTies, dropTies, tieOf, tiesOfLines } from './ties.js';

export interface LineOrder extends Partial<Pick<Tie, 'ruleId' | 'paymentId'>> {
  line: Line;
  account: string;
  units: bigint;
  madeBy: 'book' | 'reversal';
}

/** Books each order as a deposit or withdrawal, in turn, and ties it to its line. Returns why any was refused. */
export async function bookLines(
  tx: Transaction,
  tenantId: string,
  orders: LineOrder[],
): Promise<(Refusal | undefined)[]> {
  if (orders.length === 0) return [];
  const fundings = orders.map(({ line, account, units }) => ({
    account,
    asset: line.asset,
    units,
    reference: nextReference(line),
  }));
  const results = await bookExplainedFundings(tx, tenantId, fundings);
  const ties = orders.flatMap(({ line, madeBy, ruleId = null, paymentId = null }, index) => {
    const item = results[index];
    return !item || item instanceof Refusal
      ? []
      : { ...tieOf(item, line, madeBy), ruleId, paymentId };
  });
  await addTies(tx, ties);
  return results.map((result) => (result instanceof Refusal ? result : undefined));
}

/** Takes back what was booked for lines. Returns the ties that stay, as an account no longer has the money, each with its refusal. */
export async function reverseBookings(
  tx: Transaction,
  tenantId: string,
  booked: { line: Line; tie: Tie }[],
): Promise<Map<Tie, Refusal>> {
  if (booked.length === 0) return new Map();
  // What goes back in comes first, as it may be needed for what comes out.
  const ordered = booked.toSorted(
    (a, b) => Number(BigInt(a.tie.amount) > 0n) - Number(BigInt(b.tie.amount) > 0n),
  );
  const reversals = ordered.map(({ line, tie: { account, asset, amount } }) => ({
    account,
    asset,
    units: -BigInt(amount),
    reference: `${nextReference(line)}/reversal`,
  }));
  const results = await bookExplainedFundings(tx, tenantId, reversals);
  const refused = new Map<Tie, Refusal>();
  for (const [index, { line, tie }] of ordered.entries()) {
    const result = results[index];
    if (!(result instanceof Refusal)) continue;
    refused.set(tie, result);
    line.fundings -= 1;
  }
  await dropTies(
    tx,
    ordered.flatMap(({ tie }) => (refused.has(tie) ? [] : tie)),
  );
  return refused;
}

export async function ruleBookingsOf(
  db: Queryable,
  lines: Line[],
): Promise<{ line: Line; tie: Tie }[]> {
  const booked = new Map(
    lines.flatMap((line) => (line.fundings > 0 ? [[line.id, line] as const] : [])),
  );
  const ties = booked.size > 0 ? await tiesOfLines(db, [...booked.keys()]) : [];
  return ties.flatMap((tie) => {
    const line = booked.get(tie.lineId);
    return line && tie.ruleId ? { line, tie } : [];
  });
}

/** For lines that have proved to be something else. Returns the ties that stay for want of funds. */
export async function reverseRuleBookings(
  tx: Transaction,
  tenantId: string,
  booked: { line: Line; tie: Tie }[],
  provedToBe: 'payment' | 'funding' | 'repeat',
): Promise<Set<Tie>> {
  const refused = await reverseBookings(tx, tenantId, booked);
  recordHistory(
    tx,
    { tenantId, actor: SYSTEM_ACTOR },
    booked
      .filter(({ tie }) => !refused.has(tie))
      .map(({ tie: { lineId, ruleId, account, asset, amount } }): Change => ({
        action: 'line.unbooked',
        subject: lineId,
        detail: { account, asset, amount: formatUnits(amount, asset), ruleId, provedToBe },
      })),
  );
  return new Set(refused.keys());
}

/** A reference counts once, so the database itself refuses to book a line twice from one state. */
function nextReference(line: Line): string {
  return `line/${line.id}/${++line.fundings}`;
}
