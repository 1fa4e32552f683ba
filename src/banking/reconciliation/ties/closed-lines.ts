import type { Evidence } from '../../../payments/evidence.js';
import { Refusal } from '../../../platform/errors/refusal.js';
import type { LockedPayments } from '../../matching/locked-payments.js';
import { type Share, shareOf } from './shares.js';
import { type TiePlan, areSameShares } from './tie-payments.js';

/**
 * By payment, the closed line that stands in the way of what has just been said of it. Either the line's
 * ties would change, or it proves to be the payment's and has been explained as something else.
 */
export function closedLinesInTheWay(
  { payments: planned, lines }: TiePlan,
  payments: LockedPayments,
): Map<string, string> {
  const inTheWay = new Map<string, string>();
  for (const { payment, ties, shares } of planned) {
    const { added, removed } = payments.trailOf(payment.id).changes;
    const isNews = ({ source, says, lineId }: Evidence): boolean =>
      source === 'line' &&
      says !== 'named' &&
      !ties.some((tie) => tie.lineId === lineId) &&
      !removed.some(({ evidence }) => evidence.lineId === lineId);
    const isRetied = ({ lineId }: Share): boolean =>
      !areSameShares(
        ties.map(shareOf).filter((one) => one.lineId === lineId),
        shares.filter((one) => one.lineId === lineId),
      );
    const isClosed = ({ lineId = '' }: { lineId?: string }): boolean =>
      lines.get(lineId)?.isClosed === true;
    const found =
      [...ties.map(shareOf), ...shares].filter(isClosed).find(isRetied) ??
      added
        .map(({ evidence }) => evidence)
        .filter(isClosed)
        .find(isNews);
    if (found?.lineId) inTheWay.set(payment.id, found.lineId);
  }
  return inTheWay;
}

export function periodClosed(lineId: string): Refusal {
  return new Refusal(
    'period_closed',
    'This would change the journal of a day that is closed. Reopen that period first.',
    { lineId },
  );
}
