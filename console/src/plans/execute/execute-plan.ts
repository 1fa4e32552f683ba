import { api, bodyOf } from '../../api/client';
import { problemIn } from '../../api/errors';
import { findOpenKey } from '../../api/open-keys';
import type { Plan, Schemas } from '../../api/types';
import { type Repeat, areAllConfirmed, withAnswers } from './repeats';

type Execution = Schemas['ExecutionView'];

/**
 * Executes the plan if every repeat in it is among the confirmed `answers`. Otherwise it throws the
 * refusal. `ask` is told the questions whenever the API has named them anew.
 */
export async function executePlan(
  { planId, planHash }: Plan,
  answers: Repeat[],
  ask: (repeats: Repeat[]) => void,
): Promise<Execution> {
  async function attempt(allowed: Repeat[]): Promise<Execution> {
    const allowDuplicateSteps = allowed.length > 0 ? allowed.map(({ step }) => step) : undefined;
    const body = { planHash, allowDuplicateSteps };
    try {
      return await bodyOf(
        api.POST('/api/plans/{planId}/execute', { params: { path: { planId } }, body }),
      );
    } catch (error) {
      const duplicates = problemIn(error)?.duplicates;
      if (!duplicates) throw error;
      // A refusal leaves out the steps that were allowed.
      const repeats = withAnswers([...allowed, ...duplicates], answers);
      ask(repeats);
      if (allowed.length > 0 || !areAllConfirmed(repeats)) throw error;
      return attempt(repeats);
    }
  }

  // The API allows a step whatever it repeats, which by now may be a payment that nobody was shown.
  // So nothing is allowed at first, unless an answer was lost: its key needs the same body again.
  const isResent = findOpenKey(`POST /api/plans/${planId}/execute`) !== undefined;
  return attempt(isResent ? answers.filter(({ isConfirmed }) => isConfirmed) : []);
}
