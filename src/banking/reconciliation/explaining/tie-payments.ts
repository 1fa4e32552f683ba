import type { OpenItem } from '../../../ledger/open-items/open-item.entity.js';
import { openItemsOfPayments } from '../../../ledger/open-items/open-items.js';
import { WHEREABOUTS } from '../../../payments/payment-states.js';
import type { Payment } from '../../../payments/payment.entity.js';
import { mismatchedReturns } from '../../../payments/returns.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { groupBy } from '../../../platform/group-by.js';
import { type Line, readLines } from '../../messages/lines/line-store.js';
import type { Mention } from '../hearing/mention.entity.js';
import type { Tie } from './tie.entity.js';
import { addTies, dropTies, tieOf, tiesOfPayments, undoTies } from './ties.js';

/** A line that names a payment, and for how much if it is a return. */
interface Claim {
  line: Line;
  units: bigint;
}

/**
 * Ties the payments' settlements and returns to the lines that name them. It works from how things
 * stand, not from what has just changed, so the order in which they came makes no difference.
 */
export async function tiePayments(
  tx: Transaction,
  tenantId: string,
  payments: Payment[],
  mentionsOf: (paymentId: string) => Mention[],
): Promise<void> {
  const ids = payments.map(({ id }) => id);
  const lineIds = new Set(ids.flatMap(mentionsOf).flatMap(({ lineId }) => lineId ?? []));
  const [items, ties, lines] = await Promise.all([
    openItemsOfPayments(tx, tenantId, ids),
    tiesOfPayments(tx, ids),
    readLines(tx, tenantId, [...lineIds]),
  ]);
  const plan = new TiePlan(lines);
  const [itemsOf, tiesOf] = [
    groupBy(items, (item) => item.paymentId),
    groupBy(ties, (tie) => tie.paymentId),
  ];
  for (const payment of payments) {
    const own = { items: itemsOf.get(payment.id) ?? [], ties: tiesOf.get(payment.id) ?? [] };
    plan.tieSettlement(payment, mentionsOf(payment.id), own.items, own.ties);
    plan.tieReturns(payment, mentionsOf(payment.id), own.items, own.ties);
  }
  await dropTies(tx, plan.dropped);
  await undoTies(tx, plan.undone);
  await addTies(tx, plan.added);
}

class TiePlan {
  readonly added: Tie[] = [];
  readonly undone: Tie[] = [];
  readonly dropped: Tie[] = [];
  private readonly lines: Map<string | null, Line>;

  constructor(lines: Line[]) {
    this.lines = new Map(lines.map((line) => [line.id, line]));
  }

  /** Of two debits, the earlier is the payment's, and the other stays open. */
  tieSettlement(payment: Payment, mentions: Mention[], items: OpenItem[], ties: Tie[]): void {
    const tie = ties.find(({ kind }) => kind === 'settlement');
    if (tie && WHEREABOUTS[payment.status] === 'refunded') return void this.dropped.push(tie);
    const item = tie ?? items.find(({ kind }) => kind === 'settlement');
    const isFixed = tie && (tie.madeBy !== 'ids' || this.lines.get(tie.lineId)?.fundings !== 0);
    if (!item || isFixed) return;
    const first = this.claims(payment, mentions, 'debit').find(
      ({ line }) => line.id === tie?.lineId || BigInt(line.open) <= BigInt(item.amount),
    );
    if (!first || first.line.id === tie?.lineId) return;
    if (tie) this.undo(tie);
    this.add(item, first.line, BigInt(item.amount));
  }

  /** Deals what was credited out to the lines, earliest first, each for what it booked. */
  tieReturns(payment: Payment, mentions: Mention[], items: OpenItem[], ties: Tie[]): void {
    // A credit that is not marked as a return moves no money, but it may be one that was credited.
    const claims = [
      ...this.claims(payment, mentions, 'return'),
      ...this.claims(payment, mentions, 'unclear'),
    ];
    const loose = ties.filter(
      ({ kind, madeBy, lineId }) =>
        kind === 'return' && madeBy === 'ids' && claims.some(({ line }) => line.id === lineId),
    );
    const credits = [...items.filter(({ kind }) => kind === 'return'), ...loose];
    const pool = [...groupBy(credits, ({ bookingId }) => bookingId).values()].flatMap((parts) =>
      parts.slice(0, 1).map((item) => ({
        item,
        left: parts.reduce((sum, { amount }) => sum + BigInt(amount), 0n),
      })),
    );
    for (const tie of loose) this.undo(tie);
    const mismatched = mismatchedReturns(payment.returns).map(({ units }) => BigInt(units));
    for (const claim of claims) {
      const { line, units } = claim;
      let room = smaller(units, BigInt(line.open));
      // No other line will explain what a pacs.004 credited beyond this one, so it shows as open here.
      if (claim === claims.at(-1) && mismatched.includes(units) && room > 0n)
        room = BigInt(payment.amount);
      for (const credit of pool.toSorted(
        (a, b) => Number(b.left === units) - Number(a.left === units),
      )) {
        const part = smaller(room, credit.left);
        if (part <= 0n) continue;
        this.add(credit.item, line, part);
        [room, credit.left] = [room - part, credit.left - part];
      }
    }
  }

  private claims({ bankAccountId }: Payment, mentions: Mention[], role: Mention['role']): Claim[] {
    const claims = mentions.flatMap((mention) => {
      const line = mention.role === role ? this.lines.get(mention.lineId) : undefined;
      const isFree = line?.bankAccountId === bankAccountId && !line.dismissed && !line.byHand;
      return isFree ? { line, units: BigInt(mention.units ?? 0) } : [];
    });
    const rank = ({ line }: Claim): string => line.bookedOn + line.key;
    return claims.sort((a, b) => rank(a).localeCompare(rank(b)) || a.line.ordinal - b.line.ordinal);
  }

  private add(item: OpenItem, line: Line, units: bigint): void {
    line.open = String(BigInt(line.open) - units);
    this.added.push({ ...tieOf(item, line, 'ids'), amount: String(units) });
  }

  private undo(tie: Tie): void {
    const line = this.lines.get(tie.lineId);
    if (line) line.open = String(BigInt(line.open) + BigInt(tie.amount));
    this.undone.push(tie);
  }
}

function smaller(a: bigint, b: bigint): bigint {
  return a < b ? a : b;
}
