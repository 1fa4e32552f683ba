import { QueryClient } from '@tanstack/react-query';
import createClient from 'openapi-fetch';
import createQueryHooks from 'openapi-react-query';
import { Refused, readProblem } from './errors';
import { sendOnce } from './send-once';
import type { Me, Routes } from './types';

export const SESSION_QUERY = ['session'];
const NEEDS_NO_KEY = /^\/auth\/|^\/api\/plans\/(import|[^/]+\/simulate)$/;

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      staleTime: 2000,
      networkMode: 'always',
      refetchOnReconnect: true,
      retry: (failures, error) => failures < 1 && !(error instanceof Refused),
    },
  },
});

/** Every write gets a key here, so no page can forget one. A refusal is thrown. */
export const api = createClient<Routes>({
  fetch(request) {
    const isWrite = request.method !== 'GET' && !NEEDS_NO_KEY.test(new URL(request.url).pathname);
    return isWrite ? sendOnce(request) : fetch(request);
  },
});

api.use({
  async onResponse({ response, schemaPath }) {
    if (response.ok) return;
    if (response.status === 401 && schemaPath.startsWith('/api/')) {
      queryClient.setQueryData(SESSION_QUERY, null);
    }
    const problem = await readProblem(response);
    if (problem?.error === 'on_hold') {
      queryClient.setQueryData<Me | null>(SESSION_QUERY, (me) => me && { ...me, onHold: true });
    }
    throw problem ? new Refused(problem) : new Error(`The service answered ${response.status}.`);
  },
});

export const { useQuery: useApi, queryOptions: apiQuery } = createQueryHooks(api);

/** The body of an answer, which is there because a refusal would have been thrown. */
export async function bodyOf<Body>(call: Promise<{ data?: Body }>): Promise<Body> {
  return (await call).data as Body;
}

/** Options that send a file as it is, where the generated types expect a string. */
export function fileBody(
  file: Blob,
  type: string,
): { body: string; bodySerializer: () => Blob; headers: Record<string, string> } {
  return { body: '', bodySerializer: () => file, headers: { 'Content-Type': type } };
}
