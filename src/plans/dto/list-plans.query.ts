import { PageQuery } from '../../platform/http/paging.js';
import { Field } from '../../platform/validation/field.js';
import { oneOf } from '../../platform/validation/rules.js';
import { PLAN_STATUSES, type PlanStatus } from '../plan-status.js';
import { planLabel } from './create-plan.dto.js';

export class ListPlansQuery extends PageQuery {
  @Field(oneOf(PLAN_STATUSES), { optional: true }) status?: PlanStatus;
  @Field(planLabel, { optional: true }) creator?: string;
  @Field(planLabel, { optional: true }) reference?: string;

  @Field(oneOf(['true', 'false']), {
    optional: true,
    description: 'Whether it is a draft with too few approvals.',
  })
  awaitingApproval?: 'true' | 'false';
}
