import { NoAnswer, OtherPerson, readProblem } from './errors';
import {
  type OpenKey,
  closeKey,
  findOpenKey,
  keyOwner,
  listOpenKeys,
  newKey,
  saveOpenKey,
} from './open-keys';
import { isSomeoneElseSignedIn } from './same-person';

const WAITS_BEFORE_ATTEMPTS_MS = [0, 300, 1000];
// Long enough to upload a large statement; the service answers or gives up well before.
const ATTEMPT_TIMEOUT_MS = 60_000;
// These refusals come before the key is looked up, so they say nothing of an earlier attempt.
const SILENT_ON_EARLIER_ATTEMPTS = [401, 403, 413];

const keysUnderWay = new Set<string>();

/** Sends a write under one Idempotency-Key, which it keeps until the API has answered. */
export async function sendOnce(request: Request): Promise<Response> {
  const action = `${request.method} ${new URL(request.url).pathname}`;
  const owner = keyOwner();
  const earlier = findOpenKey(action);
  const key = earlier?.key ?? newKey();
  const open = { key, action, page: location.pathname, sentAt: new Date().toISOString() };
  saveOpenKey(open);
  request.headers.set('Idempotency-Key', key);

  let isInDoubt = earlier !== undefined;
  keysUnderWay.add(key);
  try {
    for (const waitMs of WAITS_BEFORE_ATTEMPTS_MS) {
      await new Promise((resolve) => setTimeout(resolve, waitMs));
      const answer = await attempt(request, owner).catch(() => undefined);
      if (answer instanceof OtherPerson) {
        if (!isInDoubt) closeKey(open);
        throw answer;
      }
      if (answer) {
        if (!isInDoubt || !SILENT_ON_EARLIER_ATTEMPTS.includes(answer.status)) closeKey(open);
        return answer;
      }
      isInDoubt = true;
    }
    throw new NoAnswer();
  } finally {
    keysUnderWay.delete(key);
  }
}

export function isWriteUnderWay(): boolean {
  return keysUnderWay.size > 0;
}

/** The actions whose answer this page no longer waits for. */
export function listUnanswered(): OpenKey[] {
  return listOpenKeys().filter(({ key, dismissed }) => !dismissed && !keysUnderWay.has(key));
}

/** The API's whole and final answer, if there is one. */
async function attempt(
  request: Request,
  owner: string | undefined,
): Promise<Response | OtherPerson | undefined> {
  const signal = AbortSignal.timeout(ATTEMPT_TIMEOUT_MS);
  if (await isSomeoneElseSignedIn(owner, signal)) return new OtherPerson();
  const response = await fetch(request.clone(), { signal });
  // An answer that breaks off half way is lost too.
  await response.clone().arrayBuffer();
  if (response.ok) return response;

  const problem = await readProblem(response);
  const isFinal =
    problem !== undefined &&
    problem.status < 500 &&
    !['idempotency_key_in_use', 'rate_limited', 'request_timeout'].includes(problem.error);
  return isFinal ? response : undefined;
}
