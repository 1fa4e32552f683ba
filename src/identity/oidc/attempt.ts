import { newToken } from '../tokens.js';

// One slash and then no other, since "//host" and "/\host" lead to another site.
const LOCAL_PATH = /^\/(?![/\\])[!-~]{0,1000}$/;
const COOKIE = /^(\w{64}) (\w{64}) (\w{64}) (.*)$/;

/** One visit to the provider. It waits in the browser's cookie, so any instance can finish it. */
export interface Attempt {
  state: string;
  nonce: string;
  codeVerifier: string;
  returnTo: string;
}

export function newAttempt(returnTo: unknown): Attempt {
  return {
    state: newToken(),
    nonce: newToken(),
    codeVerifier: newToken(),
    returnTo: localPath(returnTo),
  };
}

export function toCookie({ state, nonce, codeVerifier, returnTo }: Attempt): string {
  return `${state} ${nonce} ${codeVerifier} ${returnTo}`;
}

export function fromCookie(cookie: string = ''): Attempt | undefined {
  const [, state, nonce, codeVerifier, returnTo] = COOKIE.exec(cookie) ?? [];
  if (!state || !nonce || !codeVerifier) return undefined;
  return { state, nonce, codeVerifier, returnTo: localPath(returnTo) };
}

function localPath(given: unknown): string {
  return typeof given === 'string' && LOCAL_PATH.test(given) ? given : '/';
}
