import type { OpenItem } from '../../../ledger/open-items/open-item.entity.js';
import { closeOpenItems, openItemsOfPayments } from '../../../ledger/open-items/open-items.js';
import { isConverted } from '../../../payments/instructed.js';
import { WHEREABOUTS } from '../../../payments/payment-states.js';
import type { Payment } from '../../../payments/payment.entity.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { groupBy } from '../../../platform/group-by.js';
import { inPieces, takeTurns } from '../../../platform/threads/packed.js';
import type { LockedPayments } from '../../matching/locked-payments.js';
import { type Line, readLines } from '../../statements/lines/line-store.js';
import { bookLines, reverseBookings, reverseRuleBookings, ruleBookingsOf } from './book-lines.js';
import { flagIfCountedTwice, ruleCreditsLike } from './counted-twice.js';
import { LineShares, type Share, shareOf, smaller } from './shares.js';
import type { Tie } from './tie.entity.js';
import { addTies, tieOf, tiesOfPayments, undoTies } from './ties.js';

/** What lines explain of some payments, worked out before their money moves. */
export interface TiePlan {
  payments: { payment: Payment; ties: Tie[]; shares: Share[] }[];
  lines: Map<string, Line>;
  /** On lines that have just proved to be a payment's. */
  ruleBookings: { line: Line; tie: Tie }[];
}

/** Those that lines speak of, and those whose money changes in a way that may concern a line. */
export function paymentsToTie(payments: LockedPayments): string[] {
  return [...payments.touched].filter((id) => {
    const { file, payment } = payments.require(id);
    const before = file.originalOf(id);
    const isTakenBack =
      WHEREABOUTS[before.status] === 'paid' && WHEREABOUTS[payment.status] !== 'paid';
    return (
      isTakenBack ||
      before.returnedAmount !== payment.returnedAmount ||
      payments.trailOf(id).restsOnLines
    );
  });
}

/** It may flag a payment, so call it before the evidence is saved. */
export async function planTies(
  tx: Transaction,
  tenantId: string,
  payments: LockedPayments,
): Promise<TiePlan> {
  // Those whose debit is known exactly take their room first.
  const rank = (id: string): number => Number(isConverted(payments.require(id).payment));
  const ids = paymentsToTie(payments).sort((a, b) => rank(a) - rank(b));
  const ties: Tie[][] = [];
  for (const piece of inPieces(ids)) ties.push(await tiesOfPayments(tx, piece));
  const evidence = ids.flatMap((id) => payments.trailOf(id).evidence);
  const newlyNamed = newlyNamedLines(payments);
  const lineIds = new Set([
    ...[...evidence, ...ties.flat()].flatMap(({ lineId }) => lineId ?? []),
    ...newlyNamed,
  ]);
  const lines = await readLines(tx, tenantId, [...lineIds]);
  const ruleBookings = await ruleBookingsOf(
    tx,
    lines.filter(({ id }) => newlyNamed.has(id)),
  );
  const ruleCredits = await ruleCreditsLike(tx, tenantId, payments, ids);

  const freed = new Map(ruleBookings.map(({ tie }) => [tie.lineId, BigInt(tie.amount)]));
  const shared = new Map(
    lines.map((line) => [
      line.id,
      { ...line, room: BigInt(line.open) + (freed.get(line.id) ?? 0n) },
    ]),
  );
  const [tiesOf, today] = [
    groupBy(ties.flat(), ({ paymentId }) => paymentId),
    new Date().toISOString().slice(0, 10),
  ];
  const plan: TiePlan = {
    payments: [],
    lines: new Map(lines.map((line) => [line.id, line])),
    ruleBookings,
  };
  for (const id of ids) {
    const [{ payment }, own] = [payments.require(id), tiesOf.get(id) ?? []];
    const shares = new LineShares(payment, payments.trailOf(id), own.map(shareOf), shared);
    flagIfCountedTwice(
      payments,
      id,
      shares,
      ruleCredits.filter(({ lineId }) => !freed.has(lineId)),
      today,
    );
    plan.payments.push({ payment, ties: own, shares: shares.shares });
    await takeTurns();
  }
  return plan;
}

export function newlyNamedLines(payments: LockedPayments): Set<string> {
  const named = payments.evidenceChanges.added.filter(({ evidence }) => evidence.source === 'line');
  return new Set(
    [...named, ...payments.waiting.changes.added].flatMap(({ lineId }) => lineId ?? []),
  );
}

/** Once the payments' money has moved. */
export async function carryOutTies(
  tx: Transaction,
  tenantId: string,
  plan: TiePlan,
): Promise<void> {
  await reverseRuleBookings(tx, tenantId, plan.ruleBookings, 'payment');
  for (const piece of inPieces(plan.payments)) {
    const items = await openItemsOfPayments(
      tx,
      tenantId,
      piece.map(({ payment }) => payment.id),
    );
    const itemsOf = groupBy(items, ({ paymentId }) => paymentId);
    const changes: TieChanges = { undone: [], closed: [], added: [] };
    for (const planned of piece) {
      for (const kind of ['settlement', 'return'] as const)
        retie(planned, kind, itemsOf.get(planned.payment.id) ?? [], plan.lines, changes);
    }
    await undoTies(tx, changes.undone);
    closeOpenItems(tx, changes.closed);
    await addTies(tx, changes.added);
    await bookReversals(tx, tenantId, piece, plan.lines);
  }
}

interface TieChanges {
  undone: Tie[];
  /** Of money that has been taken back, so that no line is to show it. */
  closed: OpenItem[];
  added: Tie[];
}

/** Where the ties of one kind differ from the shares, it undoes them all and deals the bookings out anew. */
function retie(
  { payment, ties, shares }: TiePlan['payments'][number],
  kind: 'settlement' | 'return',
  items: OpenItem[],
  lines: Map<string, Line>,
  changes: TieChanges,
): void {
  const ofKind = <Item extends { kind: string }>(all: Item[]): Item[] =>
    all.filter((one) => one.kind === kind);
  const [tied, wanted] = [ofKind(ties), ofKind(shares)];
  const sign = kind === 'settlement' ? -1n : 1n;
  const bookings = [
    ...groupBy([...ofKind(items), ...tied], ({ bookingId }) => bookingId).values(),
  ].flatMap((parts) =>
    parts.slice(0, 1).map((item) => ({
      item,
      left: sign * parts.reduce((sum, { amount }) => sum + BigInt(amount), 0n),
    })),
  );
  const paid = WHEREABOUTS[payment.status] === 'paid' ? payment.amount : '0';
  const excess = bookings.reduce(
    (sum, { left }) => sum + left,
    -BigInt(kind === 'settlement' ? paid : payment.returnedAmount),
  );
  if (excess <= 0n && areSameShares(tied.map(shareOf), wanted)) return;

  changes.undone.push(...tied);
  const deal = (units: bigint, from: typeof bookings, use: (item: OpenItem) => void): void => {
    let room = units;
    for (const booking of from.toSorted(
      (a, b) => Number(b.left === units) - Number(a.left === units),
    )) {
      const part = smaller(room, booking.left);
      if (part <= 0n) continue;
      use({ ...booking.item, amount: String(sign * part) });
      [room, booking.left] = [room - part, booking.left - part];
    }
  };
  deal(
    excess,
    bookings.toSorted((a, b) => b.item.bookingId.localeCompare(a.item.bookingId)),
    (item) => changes.closed.push(item),
  );
  for (const { lineId, units, madeBy } of wanted) {
    const line = lines.get(lineId);
    const { code } = tied.find((tie) => tie.lineId === lineId) ?? payment;
    if (line)
      deal(sign * units, bookings, (item) => changes.added.push(tieOf(item, line, madeBy, code)));
  }
}

/** A cancelled second debit is a withdrawal and a deposit, so the books show what the bank did. */
async function bookReversals(
  tx: Transaction,
  tenantId: string,
  planned: TiePlan['payments'],
  lines: Map<string, Line>,
): Promise<void> {
  for (const { payment, ties, shares } of planned) {
    const [booked, wanted] = [
      ties.filter(({ madeBy }) => madeBy === 'reversal'),
      shares.filter(({ kind }) => kind === 'reversal'),
    ];
    if (areSameShares(booked.map(shareOf), wanted)) continue;
    const onLines = <Item extends { lineId: string }>(items: Item[]): (Item & { line: Line })[] =>
      items.flatMap((item) =>
        [lines.get(item.lineId) ?? []].flat().map((line) => ({ ...item, line })),
      );
    await reverseBookings(
      tx,
      tenantId,
      onLines(booked).map(({ line, ...tie }) => ({ line, tie })),
    );
    const { id: paymentId, account } = payment;
    const orders = onLines(wanted).map(({ line, units }) => ({
      line,
      units,
      account,
      paymentId,
      code: payment.code,
      madeBy: 'reversal' as const,
    }));
    await bookLines(tx, tenantId, orders);
  }
}

export function areSameShares(a: Share[], b: Share[]): boolean {
  const totals = (shares: Share[]): string[] =>
    [...groupBy(shares, ({ lineId, madeBy }) => `${lineId} ${madeBy}`)]
      .map(([name, parts]) => `${name} ${parts.reduce((sum, { units }) => sum + units, 0n)}`)
      .sort();
  return totals(a).join() === totals(b).join();
}
