import type { Schemas } from '../../api/types';
import type { Warning } from '../plan-words';

type Duplicate = Schemas['RepeatedStep'];

/** A step that would pay something again, and whether the person wants it to. */
export type Repeat = Duplicate & {
  /** What the step's warning named when this was asked. */
  warnedOf: string;
  isConfirmed: boolean;
};

export function questionOf({ step, paymentId, repeatsStep }: Duplicate): string {
  return `${step} ${paymentId ?? repeatsStep}`;
}

function warnedOf(warnings: Warning[]): (step: number) => string {
  const byStep = new Map(
    warnings
      .filter(({ code }) => code === 'possible_duplicate')
      .map((warning) => [warning.step, warning]),
  );
  return (step) => `${byStep.get(step)?.repeatsPaymentId} ${byStep.get(step)?.repeatsStep}`;
}

/** An answer is about one step and the one thing that was shown beside it, so it ends once the step repeats something else. */
export function stillAsked(repeats: Repeat[], warnings: Warning[]): Repeat[] {
  const now = warnedOf(warnings);
  return repeats.filter((repeat) => repeat.warnedOf === now(repeat.step));
}

/** A refusal names only the steps that still need an answer, so the other answers stand. */
export function withQuestions(
  answers: Repeat[],
  refused: Duplicate[],
  warnings: Warning[],
): Repeat[] {
  const now = warnedOf(warnings);
  const asked = refused.map((duplicate) => ({
    ...duplicate,
    warnedOf: now(duplicate.step),
    isConfirmed: false,
  }));
  const byStep = new Map([...answers, ...asked].map((repeat) => [repeat.step, repeat]));
  return [...byStep.values()].sort((one, other) => one.step - other.step);
}
