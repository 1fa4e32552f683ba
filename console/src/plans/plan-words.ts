import type { Plan, Schemas, Step } from '../api/types';
import { counted, shortId } from '../format/text';
import type { StatusWords } from '../ui/status';

export const PLAN_STATUSES: Record<Plan['status'], StatusWords> = {
  draft: { label: 'Draft' },
  pending: { label: 'In progress', tone: 'busy' },
  completed: { label: 'Completed', tone: 'good' },
  partially_completed: { label: 'Partly paid', tone: 'warning' },
  failed: { label: 'Failed', tone: 'bad' },
  aborted: { label: 'Aborted' },
};

export const STEP_TYPES: Record<Step['type'], { label: string; noun: string; effect: string }> = {
  pay: { label: 'Pay', noun: 'payment', effect: 'Sends money out through the bank.' },
  transfer: {
    label: 'Transfer',
    noun: 'transfer',
    effect: 'Moves money to another account in the books. The bank is not told.',
  },
  swap: {
    label: 'Swap',
    noun: 'swap',
    effect: 'Books a conversion at the loaded rates. Nothing is traded.',
  },
  borrow: { label: 'Borrow', noun: 'loan', effect: "Draws on another account's funds." },
  repay: { label: 'Repay', noun: 'repayment', effect: 'Pays a lender back.' },
};

export type Warning = Schemas['WarningView'];

/** The graver ones come first. */
export const WARNINGS: Record<Warning['code'], StatusWords> = {
  beneficiary_changed: { label: 'Account number changed', tone: 'bad' },
  possible_duplicate: { label: 'Possible duplicate', tone: 'bad' },
  drafted_before_hold: { label: 'May be paid already', tone: 'bad' },
  unusual_amount: { label: 'Unusual amount', tone: 'warning' },
  new_beneficiary: { label: 'New beneficiary', tone: 'warning' },
  address_missing: { label: 'Address missing' },
  name_guessed: { label: 'Spelling guessed' },
  name_shortened: { label: 'Name shortened' },
  date_moved: { label: 'Date moved' },
};

export function planTitle(plan: { planId: string; reference?: string | null }): string {
  return plan.reference ?? `Plan ${shortId(plan.planId)}`;
}

/** Such as "1 swap, 12 payments". */
export function stepsInWords(steps: Step[]): string {
  const types = steps.map(({ type }) => type);
  return [...new Set(types)]
    .map((type) => counted(types.filter((other) => other === type).length, STEP_TYPES[type].noun))
    .join(', ');
}
