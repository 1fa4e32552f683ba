import type { Payment, Plan, Schemas, Step } from '../api/types';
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
    effect:
      'Books a conversion at the loaded rates, or a deal that was made with the bank. Nothing is traded.',
  },
  borrow: { label: 'Borrow', noun: 'loan', effect: "Draws on another account's funds." },
  repay: { label: 'Repay', noun: 'repayment', effect: 'Pays a lender back.' },
};

export type Warning = Schemas['WarningView'];

/** The graver ones come first. */
export const WARNINGS: Record<Warning['code'], StatusWords> = {
  beneficiary_changed: { label: 'Account number changed', tone: 'bad' },
  possible_duplicate: { label: 'Possible duplicate', tone: 'bad' },
  refunded_before: { label: 'Refunded before', tone: 'bad' },
  drafted_before_hold: { label: 'May be paid already', tone: 'bad' },
  maker_removed: { label: 'Maker removed', tone: 'warning' },
  unusual_amount: { label: 'Unusual amount', tone: 'warning' },
  bank_short: { label: 'Short at the bank', tone: 'warning' },
  book_only: { label: 'In the books only', tone: 'warning' },
  new_beneficiary: { label: 'New beneficiary', tone: 'warning' },
  address_missing: { label: 'Address missing' },
  name_guessed: { label: 'Spelling guessed' },
  name_shortened: { label: 'Name shortened' },
  text_shortened: { label: 'Message shortened' },
  date_not_working_day: { label: 'No working day' },
  date_moved: { label: 'Date moved' },
};

export function planTitle(plan: { planId: string; reference?: string | null }): string {
  return plan.reference ?? `Plan ${shortId(plan.planId)}`;
}

function tally(kinds: string[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const kind of kinds) counts[kind] = (counts[kind] ?? 0) + 1;
  return counts;
}

/** Such as "1 swap, 12 payments". */
export function stepsInWords(steps: Step[]): string {
  return stepCountsInWords(tally(steps.map(({ type }) => type)));
}

export function stepCountsInWords(counts: Record<string, number>): string {
  return Object.entries(counts)
    .map(([type, count]) => counted(count, STEP_TYPES[type as Step['type']].noun))
    .join(', ');
}

/** To the API a payment that came back was paid, and so completes its plan. `counts` are of its payments, by status. */
export function statusOfPlan(
  status: Plan['status'],
  counts: Record<string, number> = {},
): StatusWords {
  if (!counts.returned || status === 'pending') return PLAN_STATUSES[status];
  return { label: counts.settled ? 'Partly returned' : 'Returned', tone: 'warning' };
}

export function countByStatus(payments: Payment[]): Record<string, number> {
  return tally(payments.map(({ status }) => status));
}

/** Such as "1 cancelled, 2 returned": the payments whose money is back, and so in no total. */
export function unpaidInWords(counts: Record<string, number>): string {
  return ['cancelled', 'rejected', 'returned']
    .flatMap((status) => (counts[status] ? `${counts[status]} ${status}` : []))
    .join(', ');
}
