import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { api, bodyOf } from '../../api/client';
import { problemIn } from '../../api/errors';
import type { Plan, Problem, Schemas } from '../../api/types';
import { useMay } from '../../session/session';
import { useSearch } from '../../ui/use-search';
import type { Warning } from '../plan-words';
import type { StepResult } from '../step-amounts';
import type { PlanStatus } from './use-plan-status';

export type Shortfall = Schemas['ShortfallView'];

/** What a draft would do now, if it had the funds. */
type Trial = Schemas['SimulationView'] & { shortfalls: Shortfall[] };

/** What a plan did, or what a trial run says that it would do now. */
export interface Review {
  plan: Plan;
  status: PlanStatus;
  results?: StepResult[];
  /** Absent if the plan cannot run, or could not be checked. It can then be neither approved nor executed. */
  trial?: Trial;
  warnings?: Warning[];
  isChecking: boolean;
  /** Why the plan cannot run. It still has its warnings. */
  refusal?: Problem;
  /** Why nothing is known. */
  failure?: Error;
  checkAgain: () => void;
}

async function tryPlan(planId: string): Promise<Pick<Review, 'trial' | 'warnings' | 'refusal'>> {
  try {
    const simulation = await bodyOf(
      api.POST('/api/plans/{planId}/simulate', { params: { path: { planId } } }),
    );
    return { trial: { ...simulation, shortfalls: [] }, warnings: simulation.warnings };
  } catch (error) {
    const refusal = problemIn(error);
    if (!refusal?.warnings) throw error;
    const { warnings, version, steps = [], bankAccounts = [], shortfalls = [] } = refusal;
    return version
      ? { trial: { steps, bankAccounts, warnings, version, shortfalls }, warnings }
      : { refusal, warnings };
  }
}

export function useReview(plan: Plan, status: PlanStatus): Review {
  const { planId } = plan;
  const isTried = useMay('simulate') && status.status === 'draft';
  // Each dialog gets a trial of its own: rates, funds and earlier payments change while a page is open.
  const [{ dialog }] = useSearch();
  const query = useQuery({
    queryKey: ['simulation', planId, dialog],
    gcTime: 0,
    placeholderData: keepPreviousData,
    enabled: isTried,
    queryFn: () => tryPlan(planId),
  });
  const found = isTried && !query.error ? query.data : undefined;
  return {
    plan,
    status,
    ...found,
    results: status.steps ?? found?.trial?.steps,
    isChecking: isTried && (query.isPending || query.isPlaceholderData),
    failure: (isTried && query.error) || undefined,
    checkAgain: () => void query.refetch(),
  };
}
