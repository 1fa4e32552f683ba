import { api, bodyOf } from '../../api/client';
import type { Plan, Step } from '../../api/types';
import { asTypedDay } from '../../format/typed-day';
import { bankReason, mayBePaidAgain, whereabouts } from '../../payments/payment-words';
import { planTitle } from '../plan-words';
import { BLANK_TERMS, type Inherited, type Terms } from './plan-terms';
import { type TypedStep, asTypedStep, blankStep } from './typed-step';

/** What the form for a new plan starts with. */
export interface StartingPoint extends Inherited {
  /** Each has a draft of its own. */
  name: string;
  initial: Terms & { steps: TypedStep[] };
  /** What saving does, or what to look at first. */
  advice?: string;
}

export function blankPlan(): StartingPoint {
  return { name: 'plan', initial: { ...BLANK_TERMS, steps: [blankStep('pay')] } };
}

/** Throws if the plan can no longer be edited. */
export async function editOf(planId: string): Promise<StartingPoint> {
  const plan = await readPlan(planId);
  if (plan.status !== 'draft')
    throw new Error(
      'Only a draft can be edited. This plan has been executed or aborted, but it can be copied.',
    );
  const { metadata, maxLTV, categoryPurpose, reference = '' } = plan;
  return {
    name: `edit ${planId}`,
    initial: { ...termsOf(plan), reference, steps: plan.steps.map(asTypedStep) },
    terms: { metadata, maxLTV, categoryPurpose },
    replaces: planId,
    advice: `A plan never changes, so saving makes a new draft and aborts ${planTitle(plan)}. The new one needs its own approvals.`,
  };
}

/** A reference, notes and spreadsheet rows belong to the one plan, and a day that has passed would mean "at once". */
export async function copyOf(planId: string): Promise<StartingPoint> {
  const plan = await readPlan(planId);
  const { maxLTV, categoryPurpose, executionDate = '' } = plan;
  const isAhead = Date.parse(executionDate) > Date.now();
  const steps = plan.steps.map((step) => ({ ...step, row: undefined })).map(asTypedStep);
  return {
    name: `copy ${planId}`,
    initial: { ...termsOf(plan), ...(!isAhead && { executionDate: '' }), steps },
    terms: { maxLTV, categoryPurpose },
    advice: `This is a copy of ${planTitle(plan)}, which stays as it is. Check the day, the amounts and the messages, or it pays the same things again.`,
  };
}

export async function secondPaymentOf(paymentId: string): Promise<StartingPoint> {
  const payment = await bodyOf(
    api.GET('/api/payments/{paymentId}', { params: { path: { paymentId } } }),
  );
  if (!mayBePaidAgain(payment))
    throw new Error(
      'Only a payment that was rejected or returned, and needs no attention, can be paid again.',
    );
  const plan = await readPlan(payment.planId);
  const step = { ...plan.steps[payment.step], amount: payment.amount, row: undefined } as Step;
  const reason = bankReason(payment) ?? 'The bank gave no reason.';
  return {
    name: `again ${paymentId}`,
    initial: {
      ...termsOf(plan),
      executionDate: '',
      batchBooking: false,
      steps: [asTypedStep(step, 0)],
    },
    terms: { categoryPurpose: plan.categoryPurpose },
    advice: `${whereabouts(payment, false)} ${reason} Mend whatever caused that before you save.`,
  };
}

function readPlan(planId: string): Promise<Plan> {
  return bodyOf(api.GET('/api/plans/{planId}', { params: { path: { planId } } }));
}

function termsOf({ account, executionDate, categoryPurpose, batchBooking = false }: Plan): Terms {
  return {
    account,
    reference: '',
    executionDate: executionDate ? asTypedDay(executionDate) : '',
    isPayroll: categoryPurpose === 'SALA',
    batchBooking,
  };
}
