import type { Payout } from '../banking/files/drafting/group-payouts.js';
import { describeMoney } from '../money/amounts.js';
import { numberOf } from '../parties/party.js';
import type { Duplicate } from '../payments/duplicates/find-duplicates.js';
import { type EarlierPayments, earlierPayments } from '../payments/lookups/earlier-payments.js';
import { payeeKeys } from '../payments/lookups/lookup-keys.js';
import type { Queryable } from '../platform/database/statement.js';
import type { WarningView } from './warning.view.js';

const UNUSUAL_MULTIPLE = 5n;
const DAY_MS = 86_400_000;
const DUPLICATE_WITHIN_DAYS = 14;
// A text with a digit is likely an invoice's number, which is rarely paid twice on purpose.
const NUMBERED_DUPLICATE_WITHIN_DAYS = 365;
const SHOWN_DIGITS = 4;

/** Where a payout does not look like what the tenant has paid before. One query, however many there are. */
export async function historyWarnings(
  db: Queryable,
  tenantId: string,
  payouts: Payout[],
  duplicates: Duplicate[],
  now: Date,
): Promise<WarningView[]> {
  if (payouts.length === 0) return [];
  const planned = payouts.map(({ asset, units, instruction }) => ({
    ...payeeKeys(tenantId, instruction),
    asset,
    amount: String(units),
  }));
  const histories = await earlierPayments(db, tenantId, planned);
  const duplicateAt = new Map(duplicates.map((duplicate) => [duplicate.step, duplicate]));
  const firstSteps = new Map<string, number>();

  return payouts.flatMap((payout, index) => {
    const [keys, earlier] = [planned[index], histories[index]];
    if (!keys || !earlier) throw new Error('A payout has no history');
    const identity = [keys.accountKey, keys.asset, keys.amount, keys.textKey].join();
    const firstStep = firstSteps.get(identity) ?? payout.step;
    firstSteps.set(identity, firstStep);
    const warnings = [
      unknownAccount(earlier),
      repeatedStep(payout, firstStep) ??
        repeatedInvoice(duplicateAt.get(payout.step)) ??
        repeatedPayment(payout, earlier, now),
      unusualAmount(payout, earlier),
    ];
    return warnings.flatMap((warning) => (warning ? [{ step: payout.step, ...warning }] : []));
  });
}

type Finding = Omit<WarningView, 'step'> | undefined;

function unknownAccount({ isAccountKnown, namesake }: EarlierPayments): Finding {
  if (isAccountKnown) return undefined;
  if (!namesake) return { code: 'new_beneficiary', message: 'This account has never been paid.' };
  const ending = numberOf(namesake.beneficiary).slice(-SHOWN_DIGITS);
  const message = `This name was last paid at another account, ending in ${ending}; that payment is ${namesake.status}. Confirm the change with a contact that you already have.`;
  return { code: 'beneficiary_changed', message };
}

function repeatedStep({ step }: Payout, firstStep: number): Finding {
  if (step === firstStep) return undefined;
  return {
    code: 'possible_duplicate',
    message: `Step ${firstStep} has the same account, amount and text.`,
    repeatsStep: firstStep,
  };
}

function repeatedInvoice(duplicate: Duplicate | undefined): Finding {
  if (!duplicate) return undefined;
  const [earlier, named] =
    'paymentId' in duplicate
      ? ['An earlier payment', { repeatsPaymentId: duplicate.paymentId }]
      : ['An earlier step', { repeatsStep: duplicate.repeatsStep }];
  const message = `${earlier} to this account seems to be for the same invoice. This one is paid only if that is confirmed.`;
  return { code: 'possible_duplicate', message, ...named };
}

function repeatedPayment({ instruction }: Payout, { twin }: EarlierPayments, now: Date): Finding {
  if (!twin) return undefined;
  const isNumbered = /\d/.test(instruction.creditorReference ?? instruction.remittance ?? '');
  const days = isNumbered ? NUMBERED_DUPLICATE_WITHIN_DAYS : DUPLICATE_WITHIN_DAYS;
  const paidAt = new Date(twin.createdAt);
  if (now.getTime() - paidAt.getTime() > days * DAY_MS) return undefined;
  const message = `Payment ${twin.id} of ${paidAt.toISOString().slice(0, 10)} had the same account, amount and text.`;
  return { code: 'possible_duplicate', message, repeatsPaymentId: twin.id };
}

function unusualAmount({ asset, units }: Payout, { largestAmount }: EarlierPayments): Finding {
  if (largestAmount === null || units <= UNUSUAL_MULTIPLE * BigInt(largestAmount)) return undefined;
  const largest = describeMoney({ asset, units: BigInt(largestAmount) });
  return {
    code: 'unusual_amount',
    message: `This is over ${UNUSUAL_MULTIPLE} times the most ever paid to the account, ${largest}.`,
  };
}
