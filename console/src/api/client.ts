import { QueryClient } from '@tanstack/react-query';
import createClient, { type Client, type Middleware } from 'openapi-fetch';
import createQueryHooks from 'openapi-react-query';
import { Refused, readProblem } from './errors';
import type { Me, Routes } from './types';
import { STAND_IN_PAYEES } from './withheld';

export const SESSION_QUERY = ['session'];

/** These change nothing that a second request could double. */
type Unkeyed =
  | '/auth/email'
  | '/auth/link'
  | '/auth/sign-out'
  | '/api/plans/import'
  | '/api/policy/simulate'
  | '/api/plans/{planId}/simulate';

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

const THROW_REFUSALS: Middleware = {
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
};

/** A refusal is thrown. */
export function clientWith<Paths extends object>(
  send: (request: Request) => Promise<Response>,
): Client<Paths> {
  const client = createClient<Paths>({ fetch: send });
  client.use(STAND_IN_PAYEES, THROW_REFUSALS);
  return client;
}

const reader = clientWith<Routes>((request) => fetch(request));

/** It cannot write. That takes an action's own client, so no page can send a write without a key. */
export const api = {
  GET: reader.GET,
  POST: clientWith<Pick<Routes, Unkeyed>>((request) => fetch(request)).POST,
};

export const { useQuery: useApi, queryOptions: apiQuery } = createQueryHooks(reader);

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
