import { useDocumentVisibility } from '@mantine/hooks';
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { api, bodyOf, queryClient } from '../../api/client';
import type { Schemas } from '../../api/types';
import { parseAnswer } from '../../api/withheld';

export type PlanStatus = Schemas['StatusView'];

const keyOf = (planId: string): string[] => ['plan-status', planId];
// For a proxy that holds the stream back, and to notice a session that has ended.
const POLL_INTERVAL_MS = 30_000;

/** The plan's status, kept up to date by its stream until it is final. */
export function usePlanStatus(planId: string): UseQueryResult<PlanStatus> {
  const query = useQuery({
    queryKey: keyOf(planId),
    queryFn: () => bodyOf(api.GET('/api/plans/{planId}/status', { params: { path: { planId } } })),
    refetchInterval: POLL_INTERVAL_MS,
  });
  const mayChange = query.data?.status === 'draft' || query.data?.status === 'pending';
  // A browser opens six connections to a host, so streams in hidden tabs would starve this one.
  const isWatched = useDocumentVisibility() === 'visible' && mayChange;

  useEffect(() => {
    if (!isWatched) return undefined;
    const stream = new EventSource(`/api/plans/${encodeURIComponent(planId)}/status/stream`);
    stream.onmessage = ({ data }: MessageEvent<string>) => {
      const status = parseAnswer(data) as PlanStatus;
      const shown = queryClient.getQueryData<PlanStatus>(keyOf(planId));
      queryClient.setQueryData(keyOf(planId), status);
      if (shown?.status !== status.status) void queryClient.invalidateQueries();
    };
    return () => stream.close();
  }, [planId, isWatched]);

  return query;
}
