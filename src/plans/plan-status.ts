export const PLAN_STATUSES = [
  'draft',
  'pending',
  'completed',
  'partially_completed',
  'failed',
  'aborted',
] as const;

export type PlanStatus = (typeof PLAN_STATUSES)[number];

export const PLAN_STATUS_SCHEMA = { type: String, enum: PLAN_STATUSES, enumName: 'PlanStatus' };

export function isFinal(status: PlanStatus): boolean {
  return status !== 'draft' && status !== 'pending';
}
