import { type PaymentStatus, WHEREABOUTS } from '../payments/payment-states.js';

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

/** An executed plan's status follows from its payments alone. A returned one counts as settled. */
export function statusOfPayments(statuses: PaymentStatus[]): Exclude<PlanStatus, 'draft'> {
  const whereabouts = new Set(statuses.map((status) => WHEREABOUTS[status]));
  if (whereabouts.has('inFlight')) return 'pending';
  if (!whereabouts.has('refunded')) return 'completed';
  if (whereabouts.has('paid')) return 'partially_completed';
  return statuses.every((status) => status === 'cancelled') ? 'aborted' : 'failed';
}
