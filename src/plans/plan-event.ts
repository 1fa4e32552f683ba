import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { NULLABLE_TEXT, TEXT_MAP } from '../platform/http/operation.js';
import type { PlanTerms } from './dto/create-plan.dto.js';
import { PLAN_STATUS_SCHEMA, type PlanStatus } from './plan-status.js';

const SINCE = 'Absent from the events of versions before 0.3.0.';

export type PlanLabels = Pick<PlanTerms, 'reference' | 'account' | 'metadata'>;

export class PlanEventData {
  @ApiProperty() planId!: string;
  @ApiProperty(PLAN_STATUS_SCHEMA) status!: PlanStatus;
  @ApiPropertyOptional({ ...NULLABLE_TEXT, description: SINCE }) reference!: string | null;
  @ApiPropertyOptional({ description: SINCE }) account!: string;
  @ApiPropertyOptional({ ...TEXT_MAP, nullable: true, description: SINCE }) metadata!:
    PlanTerms['metadata'] | null;
}

/** With what a program needs to tell which of its own orders the plan is. */
export function planEventData(
  planId: string,
  status: PlanStatus,
  { reference, account, metadata }: PlanLabels,
): PlanEventData {
  return { planId, status, reference: reference ?? null, account, metadata: metadata ?? null };
}
