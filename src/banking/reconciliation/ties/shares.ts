import { type Evidence, isDebit } from '../../../payments/evidence.js';
import { isConverted } from '../../../payments/instructed.js';
import { WHEREABOUTS } from '../../../payments/payment-states.js';
import type { Payment } from '../../../payments/payment.entity.js';
import type { EvidenceTrail } from '../../matching/evidence-trail.js';
import type { Line } from '../../statements/lines/line-store.js';
import type { Tie } from './tie.entity.js';

/** The part of a line that is a payment's. */
export interface Share extends Pick<Tie, 'lineId' | 'madeBy'> {
  /** A `reversal` is a second debit, or the credit that cancels it. */
  kind: 'settlement' | 'return' | 'reversal';
  units: bigint;
}

export type SharedLine = Pick<
  Line,
  'id' | 'bankAccountId' | 'bookedOn' | 'dismissed' | 'byHand' | 'fundings' | 'isClosed'
> & {
  /** What is open, or will be once a rule's booking is reversed. `LineShares` keeps it up to date. */
  room: bigint;
  /** Converted payments have taken from it what they were expected to cost, so its room says little. */
  holdsEstimates?: boolean;
};

export function shareOf({ lineId, madeBy, kind, amount }: Tie): Share {
  const ofPayment = kind === 'settlement' || kind === 'return' ? kind : 'reversal';
  return { lineId, madeBy, kind: ofPayment, units: BigInt(amount) };
}

/**
 * Works out which lines explain one payment's bookings. It is pure, and works from how things stand, not
 * from what has just changed, so the order in which they came makes no difference.
 */
export class LineShares {
  readonly shares: Share[] = [];
  /** Bank evidence on lines that were explained in another way before they proved to be the payment's. */
  readonly withoutRoom: Evidence[] = [];
  /** What has been credited, and no line shows. */
  unshownReturn: bigint;
  private readonly amount: bigint;
  private readonly evidence: Evidence[];

  constructor(
    private readonly payment: Payment,
    private readonly trail: EvidenceTrail,
    private readonly earlier: Share[],
    private readonly lines: ReadonlyMap<string | undefined, SharedLine>,
  ) {
    this.amount = BigInt(payment.amount);
    this.unshownReturn = BigInt(payment.returnedAmount);
    const rank = ({ lineId }: Evidence): string => `${lines.get(lineId)?.bookedOn} ${lineId}`;
    this.evidence = trail.evidence
      .filter(
        ({ lineId }) =>
          lines.get(lineId)?.bankAccountId === payment.bankAccountId &&
          !lines.get(lineId)?.dismissed,
      )
      .sort((a, b) => rank(a).localeCompare(rank(b)));

    for (const { lineId, units } of earlier) this.addRoom(lineId, units);
    if (WHEREABOUTS[payment.status] === 'paid') this.shareSettlement();
    this.shareReversals();
    this.shareReturns();
  }

  /** Of two debits the earlier is the payment's, unless a person has said otherwise or has worked on the rest of the line. */
  private shareSettlement(): void {
    const tied = this.earlier.find(({ kind }) => kind === 'settlement');
    const matched = this.evidence.filter(({ says }) => says === 'matchDebit');
    const debits = this.clearDebits().sort(
      (a, b) => Number(this.wasReversed(a)) - Number(this.wasReversed(b)),
    );
    const tiedLine = this.lines.get(tied?.lineId);
    const staysTied =
      tied &&
      (isConverted(this.payment) || tiedLine?.isClosed || tiedLine?.fundings !== 0) &&
      debits.some(({ lineId }) => lineId === tied.lineId);
    if (tied && (tied.madeBy === 'match' || staysTied)) return this.take(tied);

    const chosen = [...matched, ...debits.filter((one) => this.isFree(one))].find((one) =>
      this.hasRoom(one),
    );
    if (chosen?.lineId) {
      const madeBy = chosen.source === 'person' ? 'match' : 'ids';
      this.take({ lineId: chosen.lineId, kind: 'settlement', units: -this.amount, madeBy });
    } else this.withoutRoom.push(...debits.filter((one) => !this.hasRoom(one)));
  }

  /** The bank's rate is not ours, so a converted payment takes what it reserved, and leaves the difference open with either sign. */
  private hasRoom(debit: Evidence): boolean {
    if (!isConverted(this.payment)) return this.roomOf(debit) <= -this.amount;
    return this.roomOf(debit) < 0n || this.lines.get(debit.lineId)?.holdsEstimates === true;
  }

  /** A second debit and the credit that cancels it explain each other. */
  private shareReversals(): void {
    const credits = this.evidence.filter(
      (one) => this.trail.verdict.cancellations.has(one) && this.isFree(one),
    );
    if (credits.length === 0) return;
    const debits = this.evidence
      .filter((one) => one.source === 'line' && isDebit(one) && this.isFree(one))
      .reverse()
      .sort((a, b) => Number(this.wasReversed(b)) - Number(this.wasReversed(a)));
    for (const credit of credits) {
      const units = unitsOf(credit);
      const debit = debits.find((one) => this.roomOf(one) <= -units && this.hasSpareDebit(one));
      if (!debit?.lineId || !credit.lineId || this.roomOf(credit) < units) continue;
      this.take({
        lineId: credit.lineId,
        kind: 'reversal',
        units,
        madeBy: 'reversal',
      });
      this.take({
        lineId: debit.lineId,
        kind: 'reversal',
        units: -units,
        madeBy: 'reversal',
      });
    }
  }

  /** Deals what was credited out to the lines, earliest first, each for what it booked. */
  private shareReturns(): void {
    for (const share of this.earlier) {
      if (share.kind === 'return' && share.madeBy === 'match')
        this.takeReturn(share.lineId, share.units, 'match');
    }
    const { returns, cancellations } = this.trail.verdict;
    const largestFirst = (a: Evidence, b: Evidence): number =>
      a.lineId === b.lineId ? Number(unitsOf(b) - unitsOf(a)) : 0;
    const of = (source: Evidence['source'], ...wanted: Evidence['says'][]): Evidence[] =>
      this.evidence
        .filter(
          (one) => one.source === source && wanted.includes(one.says) && !cancellations.has(one),
        )
        .sort(largestFirst);
    const booked = of('line', 'return', 'reverse');
    this.withoutRoom.push(
      ...booked.filter((one) => this.unshownReturn > 0n && this.roomOf(one) < unitsOf(one)),
    );

    // A credit that is not marked as a return moves no money, but it may be one that was credited.
    const unmarked = of('line', 'returnMismatch');
    const credits = [
      ...booked.filter((one) => this.isFree(one)),
      ...of('person', 'return'),
      ...unmarked.filter((one) => this.isFree(one)),
    ];
    const mismatched = returns.mismatched.map(unitsOf);
    for (const credit of credits) {
      const { lineId = '', source } = credit;
      if (this.shares.some((share) => share.kind === 'return' && share.lineId === lineId)) continue;
      const units = smaller(unitsOf(credit), this.roomOf(credit));
      // No other line will explain what a pacs.004 credited beyond this one, so it shows as open here.
      const takesRest =
        source === 'line' &&
        lineId === credits.at(-1)?.lineId &&
        mismatched.includes(unitsOf(credit));
      if (units > 0n)
        this.takeReturn(
          lineId,
          takesRest ? this.unshownReturn : units,
          source === 'person' ? 'match' : 'ids',
        );
    }
  }

  /** A debit to another account is the payment's only once a person has answered for it. */
  private clearDebits(): Evidence[] {
    const doubted = [...this.trail.verdict.misdirected].flatMap(([{ lineId }, { isAnswered }]) =>
      isAnswered ? [] : [lineId],
    );
    const debits = this.evidence.filter((one) => one.source === 'line' && isDebit(one));
    // What only an advice has said, it has said of the first line.
    const isOnNoLine = doubted.length > 0 && doubted.every((lineId) => lineId === undefined);
    const doubtedLines = new Set(isOnNoLine ? [debits[0]?.lineId] : doubted);
    return debits.filter(({ lineId }) => !doubtedLines.has(lineId));
  }

  /** The line debits the payment more often than it has been counted so far. */
  private hasSpareDebit({ lineId, repeat = 0 }: Evidence): boolean {
    return this.shares.filter((share) => share.lineId === lineId).length <= repeat;
  }

  private wasReversed({ lineId }: Evidence): boolean {
    return this.earlier.some((share) => share.kind === 'reversal' && share.lineId === lineId);
  }

  private isFree({ lineId }: Evidence): boolean {
    return this.lines.get(lineId)?.byHand === false;
  }

  private roomOf({ lineId }: Evidence): bigint {
    return this.lines.get(lineId)?.room ?? 0n;
  }

  private takeReturn(lineId: string, most: bigint, madeBy: Share['madeBy']): void {
    const units = smaller(most, this.unshownReturn);
    this.unshownReturn -= units;
    if (units > 0n) this.take({ lineId, kind: 'return', units, madeBy });
  }

  private take(share: Share): void {
    this.shares.push(share);
    this.addRoom(share.lineId, -share.units);
    const line = this.lines.get(share.lineId);
    if (line && share.kind === 'settlement' && isConverted(this.payment))
      line.holdsEstimates = true;
  }

  private addRoom(lineId: string, units: bigint): void {
    const line = this.lines.get(lineId);
    if (line) line.room += units;
  }
}

function unitsOf({ units = '0' }: Evidence): bigint {
  return BigInt(units);
}

export function smaller(a: bigint, b: bigint): bigint {
  return a < b ? a : b;
}
