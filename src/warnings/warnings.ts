import { isMakerRemoved } from '../identity/actors.js';
import type { StoredPlan } from '../plans/plans.service.js';
import type { Queryable } from '../platform/database/statement.js';
import { type Hold, predatesHoldEnd } from '../platform/hold/hold.js';
import type { Rights } from '../rights/rights.js';
import { hiddenAmong } from '../rights/withhold.js';
import { FileChecks } from './file-warnings.js';
import { type KnownFacts, readKnownFacts } from './known-facts.js';
import { unknownPayee, unusualAmount } from './payee-warnings.js';
import type { PlannedPayment } from './planned-payment.js';
import { RepeatChecks } from './repeat-warnings.js';
import { type Finding, type WarningView, warningOf } from './warning.view.js';

/** What a person should look at before a plan runs. Those about the whole plan come first, and then each step's. */
export async function warningsFor(
  db: Queryable,
  rights: Rights,
  plan: StoredPlan,
  given: PlannedPayment[],
  hold: Hold | undefined,
): Promise<WarningView[]> {
  const planned = await withoutHiddenDuplicates(db, rights, given);
  const [isRemoved, known] = await Promise.all([
    isMakerRemoved(db, plan),
    hold && readKnownFacts(db, rights, plan, planned, hold.readAt),
  ]);
  const ofPlan = isRemoved ? [warningOf(null, MAKER_REMOVED)] : [];
  return hold && known ? ofPlan.concat(paymentWarnings(plan, planned, known, hold)) : ofPlan;
}

async function withoutHiddenDuplicates(
  db: Queryable,
  rights: Rights,
  planned: PlannedPayment[],
): Promise<PlannedPayment[]> {
  const repeated = ({ duplicate }: PlannedPayment): string =>
    duplicate && 'paymentId' in duplicate ? duplicate.paymentId : '';
  const hidden = await hiddenAmong(db, rights, planned.map(repeated).filter(Boolean));
  return planned.map((payment) =>
    hidden.has(repeated(payment)) ? { ...payment, duplicate: undefined } : payment,
  );
}

const MAKER_REMOVED: Finding = {
  code: 'maker_removed',
  message: 'Whoever made this plan has since been removed. Check that it is still wanted.',
};

// No check for repeats can find a payment that a restore has lost.
const DRAFTED_BEFORE_HOLD: Finding = {
  code: 'drafted_before_hold',
  message:
    "This plan dates from a hold or before it. If a backup was restored, the plan may have been paid since, with no record here. Look for its payments on the bank's statements first.",
};

/** Pure. What holds for all of the payments is said once, of the first. */
function paymentWarnings(
  { id, terms }: StoredPlan,
  planned: PlannedPayment[],
  known: KnownFacts[],
  hold: Hold,
): WarningView[] {
  const [repeats, files] = [new RepeatChecks(), new FileChecks(terms.executionDate, hold.readAt)];
  return planned.flatMap((payment, index) => {
    const [facts, isFirst] = [known[index] as KnownFacts, index === 0];
    const findings = [
      isFirst && predatesHoldEnd(id, hold) && DRAFTED_BEFORE_HOLD,
      unknownPayee(facts),
      repeats.possibleDuplicate(payment, facts),
      repeats.refundedBefore(payment, facts),
      unusualAmount(payment, facts),
      ...files.findings(payment),
    ];
    return findings.flatMap((finding) => (finding ? warningOf(payment.step, finding) : []));
  });
}
