import { formatTotals, totalsByAsset } from '../../format/amounts';
import { accountNumberOf, firstFewOf, shortId } from '../../format/text';
import type { Subject } from '../../forms/subject';
import { WARNINGS, type Warning } from '../plan-words';
import { payoutsOf } from '../step-amounts';
import { bookTotalsOf } from './book-totals';
import type { Review } from './use-review';

const MOST_WARNINGS_NAMED = 6;

/** What a person approves or executes, once the dialog's own trial run has shown it. */
export function subjectOfPlan(review: Review): Subject | undefined {
  const { trial, isChecking } = review;
  if (!trial || isChecking) return undefined;
  const facts: Subject['facts'] = bookTotalsOf(review);
  for (const payer of trial.bankAccounts)
    facts[`${payer.asset} paid from`] = `${payer.name}, ${accountNumberOf(payer)}`;
  facts['Paid out'] = formatTotals(payoutsOf(review.plan.steps, trial.steps).totals);
  facts['Set aside for the bank to convert'] = formatTotals(
    totalsByAsset(trial.steps.flatMap(({ type, input }) => (type === 'pay' && input) || [])),
  );
  facts['Grave warnings'] = firstFewOf(
    trial.warnings.filter(({ grave }) => grave).map(warningInBrief),
    MOST_WARNINGS_NAMED,
  );
  return { version: trial.version, facts };
}

/** A warning is a new one if it repeats something else than before. */
function warningInBrief({ code, step, repeatsPaymentId, repeatsPlanId }: Warning): string {
  const repeated = [
    repeatsPaymentId && `payment ${shortId(repeatsPaymentId)}`,
    repeatsPlanId && `plan ${shortId(repeatsPlanId)}`,
  ];
  const of = repeated.filter(Boolean).join(' and ');
  return `${WARNINGS[code].label.toLowerCase()} in step ${(step ?? 0) + 1}${of && ` (${of})`}`;
}
