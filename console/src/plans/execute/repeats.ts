import type { Schemas } from '../../api/types';

export type Duplicate = Schemas['RepeatedStep'];

/** A step that would pay something again, and whether the person wants it to. */
export type Repeat = Duplicate & { isConfirmed: boolean };

/** An answer is about one step and the one thing that was shown beside it. */
export function questionOf({ step, paymentId, repeatsStep }: Duplicate): string {
  return `${step} ${paymentId ?? repeatsStep}`;
}

/** A refusal names only the steps that still need an answer, so the other answers stand. */
export function withQuestions(answers: Repeat[], refused: Duplicate[]): Repeat[] {
  const asked = refused.map((duplicate) => ({ ...duplicate, isConfirmed: false }));
  const byStep = new Map([...answers, ...asked].map((repeat) => [repeat.step, repeat]));
  return [...byStep.values()].sort((one, other) => one.step - other.step);
}

export function areAllConfirmed(repeats: Repeat[]): boolean {
  return repeats.every(({ isConfirmed }) => isConfirmed);
}
