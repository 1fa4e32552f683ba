import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { PaymentSummary } from '../payments/payment-summaries.js';
import { TIME } from '../platform/http/operation.js';
import { PlanTerms } from './dto/create-plan.dto.js';
import { isPayroll } from './plan-rights.js';
import { PLAN_STATUS_SCHEMA, type PlanStatus } from './plan-status.js';
import type { Plan } from './plan.entity.js';

export class PlanView extends PlanTerms {
  @ApiProperty() planId!: string;
  @ApiProperty({ description: 'Whose money the plan moves.', required: true })
  declare account: string;
  @ApiProperty({ description: '`0x` and the SHA-256 of the normalised plan.' }) planHash!: string;
  @ApiProperty(PLAN_STATUS_SCHEMA) status!: PlanStatus;
  @ApiProperty({
    description:
      'It is a payroll. For a person who may not see its payees, all that names them is null.',
  })
  confidential!: boolean;
  @ApiProperty(TIME) createdAt!: string;
}

export class ListedPlanView extends PlanView {
  @ApiPropertyOptional({ description: 'With `expand=payments`, for a plan that has any.' })
  payments?: PaymentSummary;
}

export function viewPlan(
  plan: Pick<Plan, 'id' | 'hash' | 'status' | 'createdAt' | 'terms'>,
): PlanView {
  const { id: planId, hash: planHash, status } = plan;
  const createdAt = plan.createdAt.toISOString();
  return Object.assign(
    { planId, planHash, status, confidential: isPayroll(plan.terms), createdAt },
    plan.terms,
  );
}
