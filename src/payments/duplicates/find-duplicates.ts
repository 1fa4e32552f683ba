import type { Money } from '../../money/amounts.js';
import { daysBetween } from '../../platform/days.js';
import { addTo } from '../../platform/group-by.js';
import { type Instruction, textOf } from '../instruction.js';
import { accountKeyOf } from '../lookups/lookup-keys.js';
import { Texts } from './alike.js';
import {
  type DuplicateKeys,
  duplicateKeysOf,
  orderKeysSought,
  textKeyOf,
} from './duplicate-keys.js';

export const WITHIN_DAYS = 20;
// The same sum with the same text is normal for these.
const REGULAR_PURPOSES: (string | undefined)[] = ['SALA', 'PENS'];

/** A step that repeats a live payment, or else an earlier step. */
export type Duplicate = { step: number; paymentId: string } | { step: number; repeatsStep: number };

/** A `pay` step, with the keys that it would be stored under and those that it is compared under. */
export interface CheckedStep extends DuplicateKeys {
  step: number;
  accountKey: string;
  text: string;
  textKeysSought: string[];
  orderKeysSought: string[];
}

/** A live payment that was found under a key. */
export interface LivePayment {
  key: string;
  paymentId: string;
  asset: string;
  amount: string;
  text: string;
  executionDate: string;
  /** Its bank account's time zone, while it is queued and so can leave no earlier than today. */
  queuedIn: string | null;
}

/** What a step would pay, and on which day. */
export interface Due {
  money: Money | undefined;
  day: string;
}

interface Earlier {
  day: string;
  named: { paymentId: string } | { repeatsStep: number };
  text: string;
}

export function checkedStep(
  tenantId: string,
  step: number,
  instruction: Instruction,
  categoryPurpose?: string,
): CheckedStep {
  const accountKey = accountKeyOf(tenantId, instruction.beneficiary);
  const isRegular =
    REGULAR_PURPOSES.includes(instruction.purpose) || REGULAR_PURPOSES.includes(categoryPurpose);
  // Where both have a reference, that alone decides.
  const haveReferences = instruction.reference === undefined ? [false, true] : [false];
  const textKeysSought = isRegular
    ? []
    : haveReferences.flatMap((has) => textKeyOf(accountKey, instruction, has) ?? []);
  return {
    step,
    accountKey,
    text: textOf(instruction),
    textKeysSought,
    orderKeysSought: orderKeysSought(accountKey, instruction),
    ...duplicateKeysOf(accountKey, instruction),
  };
}

export function keysSought(step: CheckedStep): string[] {
  return step.byReference
    ? [step.byReference, ...step.textKeysSought, ...step.orderKeysSought]
    : step.textKeysSought;
}

/** At most one for each step, which names the newest payment that it repeats. `payments` are newest first. */
export function findDuplicates(
  steps: CheckedStep[],
  dueAt: (step: number) => Due,
  payments: LivePayment[],
  todayIn: (timeZone: string) => string,
): Duplicate[] {
  const byReference = new Map<string | undefined, Earlier['named']>();
  const texts = new Texts();
  const byText = new Map<string, Earlier[]>();
  for (const { key, paymentId, asset, amount, text, executionDate, queuedIn } of payments) {
    const today = queuedIn ? todayIn(queuedIn) : executionDate;
    const day = executionDate > today ? executionDate : today;
    if (!byReference.has(key)) byReference.set(key, { paymentId });
    addTo(byText, `${key} ${asset} ${amount}`, { named: { paymentId }, text, day });
  }

  return steps.flatMap((checked): Duplicate[] => {
    const { step, text, textKeysSought } = checked;
    const { money, day } = dueAt(step);
    const amount = `${money?.asset} ${money?.units}`;
    const repeatedUnder = (
      key: string,
      fits: (text: string) => boolean,
    ): Earlier['named'] | undefined =>
      byText
        .get(`${key} ${amount}`)
        ?.find(
          (earlier) => Math.abs(daysBetween(earlier.day, day)) <= WITHIN_DAYS && fits(earlier.text),
        )?.named;
    const repeated = [
      byReference.get(checked.byReference),
      ...checked.orderKeysSought.map((key) => repeatedUnder(key, () => true)),
      ...textKeysSought.map((key) => repeatedUnder(key, (other) => texts.areAlike(other, text))),
    ].filter((named) => named !== undefined);

    const named = { repeatsStep: step };
    if (checked.byReference && !byReference.has(checked.byReference))
      byReference.set(checked.byReference, named);
    if (checked.byText && money) addTo(byText, `${checked.byText} ${amount}`, { named, text, day });
    const [newest] = repeated
      .filter((one) => 'paymentId' in one)
      .sort((one, other) => (one.paymentId < other.paymentId ? 1 : -1));
    const first = newest ?? repeated[0];
    return first ? [{ step, ...first }] : [];
  });
}
