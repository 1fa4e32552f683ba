import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { api, bodyOf } from '../../api/client';
import type { Plan } from '../../api/types';
import { useMay } from '../../session/session';
import { useSearch } from '../../ui/use-search';
import type { Warning } from '../plan-words';
import type { StepResult } from '../step-amounts';
import type { PlanStatus } from './use-plan-status';

/** What a plan did, or what a trial run says that it would do now. */
export interface Review {
  plan: Plan;
  status: PlanStatus;
  results?: StepResult[];
  warnings?: Warning[];
  isChecking: boolean;
  /** Why the trial run gave nothing. */
  failure?: Error;
  checkAgain: () => void;
}

export function useReview(plan: Plan, status: PlanStatus): Review {
  const { planId } = plan;
  const isTried = useMay('simulate') && status.status === 'draft';
  // Each dialog gets a trial of its own: rates, funds and earlier payments change while a page is open.
  const [{ dialog }] = useSearch();
  const trial = useQuery({
    queryKey: ['simulation', planId, dialog],
    gcTime: 0,
    placeholderData: keepPreviousData,
    enabled: isTried,
    queryFn: () =>
      bodyOf(api.POST('/api/plans/{planId}/simulate', { params: { path: { planId } } })),
  });
  const simulation = isTried && !trial.error ? trial.data : undefined;
  return {
    plan,
    status,
    results: status.steps ?? simulation?.steps,
    warnings: simulation?.warnings,
    isChecking: isTried && (trial.isPending || trial.isPlaceholderData),
    failure: (isTried && trial.error) || undefined,
    checkAgain: () => void trial.refetch(),
  };
}
