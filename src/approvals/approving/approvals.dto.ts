import { ApiProperty } from '@nestjs/swagger';
import { planHashRule } from '../../execution/execute.dto.js';
import { Actor } from '../../history/actor.js';
import { TIME } from '../../platform/http/operation.js';
import { VersionField } from '../../platform/http/version.js';
import { Field } from '../../platform/validation/field.js';
import { idList } from '../../platform/validation/rules.js';
import { LAPSES } from '../approvals.js';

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
}

class ApprovalView {
  @ApiProperty({ type: Actor }) actor!: Actor;
  @ApiProperty(TIME) approvedAt!: Date;
}

class LapsedApprovalView {
  @ApiProperty({ type: Actor }) actor!: Actor;
  @ApiProperty({ type: String, enum: LAPSES }) why!: (typeof LAPSES)[number];
}

export class ApprovalsView {
  @ApiProperty({ description: 'How many the tenant requires now.' }) required!: number;
  @ApiProperty({ type: Actor }) createdBy!: Actor;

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
