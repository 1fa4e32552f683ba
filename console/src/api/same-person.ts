import type { Me } from './types';

/**
 * Tabs share one cookie, so a sign-in in another tab changes whom this one speaks for. The service
 * knows a key only as its owner's: sent by anyone else, it would act a second time.
 */
export async function isSomeoneElseSignedIn(
  owner: string | undefined,
  signal?: AbortSignal,
): Promise<boolean> {
  const response = await fetch('/api/me', { signal });
  if (response.status === 401) return false;
  if (!response.ok) throw new Error(`The service answered ${response.status}.`);
  return ((await response.json()) as Me).actor.id !== owner;
}
