import { ApiProperty } from '@nestjs/swagger';
import { FileView } from '../banking/files/files.views.js';
import { Actor } from '../history/actor.js';
import { PaymentView } from '../payments/payments.views.js';
import type { StepType } from '../plans/dto/steps.dto.js';
import { NULLABLE_TEXT, TEXT_MAP } from '../platform/http/operation.js';

export class WaitingPlan {
  @ApiProperty() planId!: string;
  @ApiProperty(NULLABLE_TEXT) reference!: string | null;
  @ApiProperty() account!: string;
  @ApiProperty({ type: Actor }) createdBy!: Actor;
  @ApiProperty({
    type: 'object',
    additionalProperties: { type: 'integer' },
    description: 'How many steps it has of each type.',
  })
  stepCounts!: Partial<Record<StepType, number>>;
  @ApiProperty({
    ...TEXT_MAP,
    description: "What it would pay out, by currency, at today's rates.",
  })
  payouts!: Record<string, string>;
  @ApiProperty({ description: 'Payments that `payouts` leaves out, for want of a rate.' })
  unpricedCount!: number;
}

export class TurnedDownPlan extends WaitingPlan {
  @ApiProperty({ type: Actor }) abortedBy!: Actor;
  @ApiProperty(NULLABLE_TEXT) reason!: string | null;
}

class Counted {
  @ApiProperty({ description: 'Of all of them.' }) count!: number;
}

class WaitingPlans extends Counted {
  @ApiProperty({ type: [WaitingPlan] }) first!: WaitingPlan[];
}

class TurnedDownPlans extends Counted {
  @ApiProperty({ type: [TurnedDownPlan] }) first!: TurnedDownPlan[];
}

class WaitingPayments extends Counted {
  @ApiProperty({ type: [PaymentView] }) first!: PaymentView[];
}

class WaitingFiles extends Counted {
  @ApiProperty({ type: [FileView] }) first!: FileView[];
}

class HeldFiles extends Counted {
  @ApiProperty(TEXT_MAP) totals!: Record<string, string>;
}

/** Each kind has its count, and most have the first few. */
export class WaitingView {
  @ApiProperty({ description: "Drafts that lack the caller's approval, oldest first." })
  toApprove!: WaitingPlans;
  @ApiProperty({ description: 'Drafts that the caller can execute, oldest first.' })
  toExecute!: WaitingPlans;
  @ApiProperty({ description: "The caller's other drafts, newest first." })
  ownDrafts!: WaitingPlans;
  @ApiProperty({
    description: "The caller's plans that somebody else has aborted in the last 14 days.",
  })
  turnedDown!: TurnedDownPlans;
  @ApiProperty({
    description:
      "Payments of the caller's plans that were rejected or returned in the last 14 days, and are not paid again.",
  })
  cameBack!: WaitingPayments;
  @ApiProperty({
    description: 'Queued files that no connection will send, or that one has failed to.',
  })
  toRelease!: WaitingFiles;
  @ApiProperty() held!: HeldFiles;
  @ApiProperty() needingAttention!: WaitingPayments;
  @ApiProperty() openLines!: Counted;
  @ApiProperty() unmatchedItems!: Counted;
  @ApiProperty() unassignedStatements!: Counted;
}

export const FIRST_FEW = 4;
export const RECENT_DAYS = 14;

/** For rows that each have the count of all. */
export function counted<Row extends Counted, View>(
  rows: Row[],
  view: (row: Row) => View,
): Counted & { first: View[] } {
  return { count: rows[0]?.count ?? 0, first: rows.map(view) };
}
