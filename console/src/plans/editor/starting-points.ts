import { api, bodyOf } from '../../api/client';
import { readPayment } from '../../api/lookups';
import type { BankAccount, Plan, Schemas, Step } from '../../api/types';
import { suggestFunding } from '../../cash/suggest-funding';
import { formatMoney } from '../../format/amounts';
import { formatDay, today } from '../../format/dates';
import { bankAccountTitle } from '../../format/text';
import { asTyped } from '../../format/typed-amount';
import { asTypedDay } from '../../format/typed-day';
import { asTypedParty } from '../../forms/party';
import type { Subject } from '../../forms/subject';
import { readReplacements } from '../../payments/paid-again';
import { bankReason, mayBePaidAgain, whereabouts } from '../../payments/payment-words';
import { soleAccountOf } from '../../reconciliation/kept-account-field';
import { PLAN_STATUSES, planTitle } from '../plan-words';
import { BLANK_TERMS, type Inherited, type Terms } from './plan-terms';
import { type TypedStep, asTypedStep, blankStep } from './typed-step';

/** What the form for a new plan starts with. */
export interface StartingPoint {
  /** Each has a draft of its own. */
  name: string;
  initial: Terms & { steps: TypedStep[] };
  /** What saving does, or what to look at first. */
  advice?: string;
  warning?: string;
  terms?: Inherited;
  /** The plan that is edited. Its status is the subject's version. */
  edits?: string;
  subject?: Subject;
}

export function blankPlan(): StartingPoint {
  return { name: 'plan', initial: { ...BLANK_TERMS, steps: [blankStep('pay')] } };
}

export async function editOf(planId: string): Promise<StartingPoint> {
  const plan = await readPlan(planId);
  const { status } = plan;
  const { metadata, maxLTV, categoryPurpose, reference = '' } = plan;
  return {
    name: `edit ${planId}`,
    initial: { ...termsOf(plan), reference, steps: plan.steps.map(asTypedStep) },
    terms: { metadata, maxLTV, categoryPurpose },
    edits: planId,
    subject: {
      version: status,
      facts: { 'The plan that you are editing': PLAN_STATUSES[status].label },
    },
    ...(status === 'draft'
      ? {
          advice: `A plan never changes, so saving makes a new draft and aborts ${planTitle(plan)}. The new one needs its own approvals.`,
        }
      : {
          warning: `${planTitle(plan)} has been ${status === 'aborted' ? 'aborted, or replaced with an edited one' : 'executed'}, so it can no longer be edited. Saving makes a further draft. Look under Plans first.`,
        }),
  };
}

/** A reference, notes, deals and spreadsheet rows belong to the one plan, and a day that has passed would mean "at once". */
export async function copyOf(planId: string): Promise<StartingPoint> {
  const plan = await readPlan(planId);
  const { maxLTV, categoryPurpose, executionDate = '' } = plan;
  const isAhead = executionDate > today();
  const steps = plan.steps
    .map((step) => ({ ...step, row: undefined }))
    .map(asTypedStep)
    .map((step) => ({ ...step, deal: '' }));
  return {
    name: `copy ${planId}`,
    initial: { ...termsOf(plan), ...(!isAhead && { executionDate: '' }), steps },
    terms: { maxLTV, categoryPurpose },
    advice: `This is a copy of ${planTitle(plan)}, which stays as it is. Check the day, the amounts and the messages, or it pays the same things again.`,
  };
}

export async function secondPaymentOf(paymentId: string): Promise<StartingPoint> {
  const payment = await readPayment(paymentId);
  if (!mayBePaidAgain(payment))
    throw new Error(
      'Only a payment that was rejected or returned, and needs no attention, can be paid again.',
    );
  const [plan, later] = await Promise.all([readPlan(payment.planId), readReplacements(paymentId)]);
  const step = { ...plan.steps[payment.step], amount: payment.amount, row: undefined } as Step;
  const reason = bankReason(payment) ?? 'The bank gave no reason.';
  return {
    name: `again ${paymentId}`,
    initial: {
      ...termsOf(plan),
      executionDate: '',
      batchBooking: plan.confidential && !payment.debit,
      steps: [asTypedStep(step, 0)],
    },
    terms: { categoryPurpose: plan.categoryPurpose },
    subject: {
      version: `later ${later.length}`,
      facts: { 'Later payments that seem to pay the same': String(later.length) },
    },
    warning:
      later[0] &&
      `It seems to have been paid again already, on ${formatDay(later[0].executionDate)}. Saving this could pay the same debt twice.`,
    advice: `${whereabouts(payment, false)} ${reason} Mend whatever caused that before you save.`,
  };
}

/** A payment to one of our own bank accounts, of what it lacks on its worst day. */
export async function fundingOf(bankAccountId: string): Promise<StartingPoint> {
  const bankAccount = await bodyOf(
    api.GET('/api/bank-accounts/{bankAccountId}', { params: { path: { bankAccountId } } }),
  );
  const { asset } = bankAccount;
  const { shortage, payer } = await suggestFunding(bankAccount);
  const step = {
    ...blankStep('pay', asset),
    fromAsset: payer && payer.asset !== asset ? payer.asset : '',
    amount: asTyped(shortage?.amount ?? ''),
    beneficiary: asTypedParty(partyOf(bankAccount)),
    remittance: 'Funding within the group',
  };
  const need = shortage
    ? `It is short from ${formatDay(shortage.date)}, by ${formatMoney({ asset, amount: shortage.amount })} at the most. `
    : '';
  return {
    name: `fund ${bankAccountId}`,
    initial: { ...BLANK_TERMS, ...(payer && { account: soleAccountOf(payer) }), steps: [step] },
    advice: `This pays ${bankAccountTitle(bankAccount)} through the bank. ${need}Check which account pays. If that keeps another currency, the bank must convert from it. The credit books itself when its statement comes.`,
  };
}

function partyOf({
  name,
  IBAN,
  BIC,
  accountNumber,
  sortCode,
  routingNumber,
  address,
}: BankAccount): Schemas['BeneficiaryView'] {
  const given = Object.entries({ IBAN, BIC, accountNumber, sortCode, routingNumber, address });
  return { name, ...Object.fromEntries(given.filter(([, value]) => value)) };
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
