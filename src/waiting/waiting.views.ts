import { ApiProperty } from '@nestjs/swagger';
import { ProposalView } from '../approvals/proposals/proposals.views.js';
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
  @ApiProperty({ description: 'One of its payments is urgent or instant.' }) urgent!: boolean;
  @ApiProperty({ ...NULLABLE_TEXT, format: 'date' }) executionDate!: string | null;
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

class WaitingProposals extends Counted {
  @ApiProperty({ type: [ProposalView] }) first!: ProposalView[];
}

class HeldFiles extends Counted {
  @ApiProperty(TEXT_MAP) totals!: Record<string, string>;
}

/** Each kind has its count, and most have the first few. */
export class WaitingView {
  @ApiProperty({
    description:
      "Drafts that the caller's approval would help: urgent ones first, and then by execution date.",
  })
  toApprove!: WaitingPlans;
  @ApiProperty({ description: "Proposals that the caller's approval would help, oldest first." })
  proposals!: WaitingProposals;
  @ApiProperty({ description: "The caller's own that are pending." })
  ownProposals!: WaitingProposals;
  @ApiProperty({ description: 'Beneficiaries that the caller can verify.' }) toVerify!: Counted;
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
