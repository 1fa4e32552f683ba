import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { SESSION_QUERY, api, bodyOf, queryClient } from '../api/client';
import { problemIn } from '../api/errors';
import { keepKeysFor, keyOwner } from '../api/open-keys';
import type { Me, Scope } from '../api/types';
import { dropAllDrafts } from '../forms/drafts';
import { warn } from '../ui/toasts';

export const MeContext = createContext<Me | null>(null);

// So that an open tab learns of a hold, and of its end.
const POLL_INTERVAL_MS = 15_000;

const WAS_SIGNED_IN = 'was-signed-in';

/** Null when nobody is signed in. It is also read again when the tab is returned to. */
export function useSession(): UseQueryResult<Me | null> {
  return useQuery({
    queryKey: SESSION_QUERY,
    staleTime: 0,
    refetchInterval: POLL_INTERVAL_MS,
    async queryFn() {
      try {
        const me = await bodyOf(api.GET('/api/me'));
        if (![undefined, me.actor.id].includes(keyOwner())) changePerson(me);
        keepKeysFor(me.actor.id);
        sessionStorage.setItem(WAS_SIGNED_IN, 'true');
        return me;
      } catch (error) {
        if (problemIn(error)?.status === 401) return null;
        throw error;
      }
    },
  });
}

/** Someone else has signed in, in another tab. They see nothing that was read for the last person. */
function changePerson({ actor }: Me): void {
  const kept: unknown[] = [...SESSION_QUERY, 'sign-in'];
  queryClient.removeQueries({ predicate: ({ queryKey }) => !kept.includes(queryKey[0]) });
  warn(
    `${actor.name} has signed in to this browser`,
    'This tab is now theirs, and sends nothing that was begun before.',
    'yellow',
  );
}

/** Whether this tab had a session, and was not the one to end it. */
export function wasSignedIn(): boolean {
  return sessionStorage.getItem(WAS_SIGNED_IN) !== null;
}

export function useMe(): Me {
  return use(MeContext) as Me;
}

/** The scopes that the API accepts for each thing that a page may offer. */
const SCOPES_FOR = {
  prepare: ['plans'],
  simulate: ['plans', 'approve'],
  stop: ['plans', 'approve'],
  approve: ['approve'],
  execute: ['execute'],
  release: ['release', 'admin'],
  upload: ['bank'],
  reconcile: ['reconcile', 'admin'],
  administer: ['admin'],
  seeAll: ['read'],
  administerAll: ['admin'],
} satisfies Record<string, Scope[]>;

type Deed = keyof typeof SCOPES_FOR;

const FOR_ALL_ACCOUNTS: Deed[] = ['seeAll', 'administerAll'];

export function may({ scopes, accounts }: Me, deed: Deed): boolean {
  if (accounts && FOR_ALL_ACCOUNTS.includes(deed)) return false;
  return SCOPES_FOR[deed].some((scope) => scopes.includes(scope));
}

export function useMay(deed: Deed): boolean {
  return may(useMe(), deed);
}

export async function signOut(): Promise<undefined> {
  await api.POST('/auth/sign-out');
  dropAllDrafts();
  sessionStorage.removeItem(WAS_SIGNED_IN);
  // A new page load leaves nothing of this person's in memory.
  location.assign('/sign-in');
}
