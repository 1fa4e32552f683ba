import { api, bodyOf } from '../../api/client';
import { problemIn } from '../../api/errors';
import type { Plan, Schemas } from '../../api/types';
import { type Repeat, withQuestions } from './repeats';

/**
 * Executes the plan if every repeat in it is among the confirmed `answers`. Otherwise it tells
 * `ask` the questions as they now stand, and throws the refusal.
 */
export async function executePlan(
  { planId, planHash }: Plan,
  answers: Repeat[],
  ask: (repeats: Repeat[]) => void,
): Promise<Schemas['ExecutionView']> {
  const confirmed = answers.filter(({ isConfirmed }) => isConfirmed);
  const body = {
    planHash,
    allowDuplicateSteps: confirmed.map(({ step }) => step),
    seenPaymentIds: confirmed.flatMap(({ paymentId }) => paymentId ?? []),
  };
  try {
    return await bodyOf(
      api.POST('/api/plans/{planId}/execute', { params: { path: { planId } }, body }),
    );
  } catch (error) {
    const duplicates = problemIn(error)?.duplicates;
    if (duplicates) ask(withQuestions(confirmed, duplicates));
    throw error;
  }
}
