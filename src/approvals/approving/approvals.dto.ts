import { ApiProperty, ApiPropertyOptional, IntersectionType } from '@nestjs/swagger';
import { planHashRule } from '../../execution/execute.dto.js';
import { Actor } from '../../history/actor.js';
import { PlanEventData } from '../../plans/plan-event.js';
import { VersionField } from '../../platform/http/version.js';
import { Field } from '../../platform/validation/field.js';
import { idList, text } from '../../platform/validation/rules.js';
import { LAPSES, type Lapse } from '../coverage.js';
import { ProgressView } from '../policy/progress.js';
import { ApprovalView } from '../proposals/proposals.views.js';

// A plan cannot be paid by more bank accounts than it has steps.
const MAX_BANK_ACCOUNTS = 1000;

export class ApproveDto {
  @Field(planHashRule, { description: 'The hash of the plan that the approver has read.' })
  planHash!: string;

  @Field(idList(0, MAX_BANK_ACCOUNTS), {
    optional: true,
    description: 'The bank accounts that `simulate` showed. It is refused if others would pay now.',
  })
  bankAccountIds?: string[];

  @VersionField("the plan's simulation") version?: string;

  @Field(text(1000), { optional: true, description: 'What was checked. The history keeps it.' })
  note?: string;
}

class LapsedApprovalView {
  @ApiProperty({ type: Actor }) actor!: Actor;
  @ApiProperty({ type: String, enum: LAPSES }) why!: Lapse;
}

export class ApprovalsView extends ProgressView {
  @ApiProperty({ description: 'Whether the policy lets it pay only verified beneficiaries.' })
  verifiedOnly!: boolean;
  @ApiProperty({ type: Actor }) createdBy!: Actor;
  @ApiPropertyOptional({
    type: Actor,
    description: 'The owner of the API key that made it, who counts as its maker too.',
  })
  ownedBy?: Actor;

  @ApiProperty({
    type: [ApprovalView],
    description: 'Those that count, oldest first. For an executed plan, those that counted then.',
  })
  approvals!: ApprovalView[];
  @ApiProperty({
    type: [LapsedApprovalView],
    description: "A draft's approvals that no longer count.",
  })
  lapsed!: LapsedApprovalView[];
}

export class PlanApprovedData extends IntersectionType(PlanEventData, ApprovalsView) {
  @ApiProperty({ type: Actor, description: 'Who approved.' }) actor!: Actor;
}
