import type { Schemas } from '../../api/types';

export type Duplicate = Schemas['RepeatedStep'];

/** A step that would pay something again, and whether the person wants it to. */
export type Repeat = Duplicate & { isConfirmed: boolean };

/** An answer is about one step and the one thing that was shown beside it. */
export function questionOf({ step, paymentId, repeatsStep }: Duplicate): string {
  return `${step} ${paymentId ?? repeatsStep}`;
}

/** The questions that `duplicates` raise, with the answers that were already given to them. */
export function withAnswers(duplicates: Duplicate[], earlier: Repeat[]): Repeat[] {
  const confirmed = new Set(earlier.filter(({ isConfirmed }) => isConfirmed).map(questionOf));
  return duplicates
    .map((duplicate) => ({ ...duplicate, isConfirmed: confirmed.has(questionOf(duplicate)) }))
    .sort((one, other) => one.step - other.step);
}

export function areAllConfirmed(repeats: Repeat[]): boolean {
  return repeats.every(({ isConfirmed }) => isConfirmed);
}
