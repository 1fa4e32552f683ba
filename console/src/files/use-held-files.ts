import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { api } from '../api/client';
import { readList } from '../api/lookups';
import type { BankFile } from '../api/types';

const POLL_INTERVAL_MS = 30_000;

/** A plan's held files. A payment does not say whether its own is among them. */
export function useHeldFiles(planId: string | undefined): UseQueryResult<BankFile[]> {
  return useQuery({
    queryKey: ['held-files', planId],
    enabled: planId !== undefined,
    refetchInterval: POLL_INTERVAL_MS,
    queryFn: () =>
      readList((page) =>
        api.GET('/api/bank/files', { params: { query: { ...page, planId, held: 'true' } } }),
      ),
  });
}
