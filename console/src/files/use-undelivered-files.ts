import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { api } from '../api/client';
import { readList } from '../api/lookups';
import type { BankFile, Payment } from '../api/types';

/** Those of the payments' files that would be sent again, until a person gives one of their payments an outcome. */
export function useUndeliveredFiles(payments: Payment[]): UseQueryResult<BankFile[]> {
  const unanswered = payments.filter(({ status }) => status === 'submitted');
  const planIds = [...new Set(unanswered.map(({ planId }) => planId))];
  const fileIds = [...new Set(unanswered.map(({ fileId }) => fileId))];
  const ofPlan = (planId: string): Promise<BankFile[]> =>
    readList((page) => api.GET('/api/bank/files', { params: { query: { ...page, planId } } }), {
      fits: ({ fileId, undelivered }) => undelivered && fileIds.includes(fileId),
    });
  return useQuery({
    queryKey: ['undelivered-files', fileIds],
    queryFn: async () => (await Promise.all(planIds.map(ofPlan))).flat(),
  });
}
