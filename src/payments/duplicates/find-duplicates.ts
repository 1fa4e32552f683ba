import type { Money } from '../../money/amounts.js';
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

/** A live payment that was found under a key, within the days that count for that key. */
export interface LivePayment {
  key: string;
  paymentId: string;
  asset: string;
  amount: string;
  text: string;
}

interface Earlier {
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

/** At most one for each step, which names the newest payment that it repeats. `payments` are newest first, and `amounts` are by step. */
export function findDuplicates(
  steps: CheckedStep[],
  amounts: (Money | undefined)[],
  payments: LivePayment[],
): Duplicate[] {
  const byReference = new Map<string | undefined, Earlier['named']>();
  const texts = new Texts();
  const byText = new Map<string, Earlier[]>();
  for (const { key, paymentId, asset, amount, text } of payments) {
    if (!byReference.has(key)) byReference.set(key, { paymentId });
    addTo(byText, `${key} ${asset} ${amount}`, { named: { paymentId }, text });
  }

  return steps.flatMap((checked): Duplicate[] => {
    const { step, text, textKeysSought } = checked;
    const amount = `${amounts[step]?.asset} ${amounts[step]?.units}`;
    const repeated = [
      byReference.get(checked.byReference),
      ...checked.orderKeysSought.map((key) => byText.get(`${key} ${amount}`)?.[0]?.named),
      ...textKeysSought.map(
        (key) =>
          byText.get(`${key} ${amount}`)?.find((earlier) => texts.areAlike(earlier.text, text))
            ?.named,
      ),
    ].filter((named) => named !== undefined);

    const named = { repeatsStep: step };
    if (checked.byReference && !byReference.has(checked.byReference))
      byReference.set(checked.byReference, named);
    if (checked.byText && amounts[step])
      addTo(byText, `${checked.byText} ${amount}`, { named, text });
    const [newest] = repeated
      .filter((one) => 'paymentId' in one)
      .sort((one, other) => (one.paymentId < other.paymentId ? 1 : -1));
    const first = newest ?? repeated[0];
    return first ? [{ step, ...first }] : [];
  });
}
