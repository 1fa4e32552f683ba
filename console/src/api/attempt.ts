import type { Client } from 'openapi-fetch';
import { retireDraft } from '../forms/drafts';
import { clientWith } from './client';
import { MadeBefore, NoAnswer, OtherPerson, readProblem } from './errors';
import { type OpenKey, closeKey, keyOwner, listOpenKeys, randomId, saveOpenKey } from './open-keys';
import { isSomeoneElseSignedIn } from './same-person';
import type { Routes } from './types';

const WAITS_BEFORE_TRIES_MS = [0, 300, 1000];
// Long enough to upload a large statement; the service answers or gives up well before.
const TRY_TIMEOUT_MS = 60_000;
// These refusals come before the key is looked up, so they say nothing of an earlier try.
const SILENT_ON_EARLIER_TRIES = [401, 403, 413];
const OBJECT_ID = /[\da-f]{8}-[\da-f-]{27}/;

export type Write = Pick<Client<Routes>, 'POST' | 'PUT' | 'PATCH' | 'DELETE'>;

const underWay = new Set<Attempt>();

/**
 * One press of a form's button. Each of its writes goes under the Idempotency-Key that the form used
 * for it before, if the person has not seen that result, and otherwise under a new one.
 */
export class Attempt {
  readonly write: Write = clientWith<Routes>((request) => this.send(request));
  /** A write was taken only as a proposal, and has changed nothing yet. */
  wasProposed = false;
  /** How many of its writes have gone through. A later failure does not undo them. */
  doneCount = 0;
  private readonly owner = keyOwner();
  private readonly earlier: OpenKey[];
  private readonly answered: OpenKey[] = [];
  private replays = 0;

  constructor(readonly formId: string) {
    this.earlier = listOpenKeys().filter((open) => open.formId === formId);
    underWay.add(this);
  }

  /** Whether all that it sent had been done by an earlier press. */
  get wasDoneBefore(): boolean {
    return this.replays > 0 && this.replays === this.answered.length;
  }

  /** Call it once the result is on show. Until then, a reload still finds out what happened. */
  end(): void {
    this.answered.forEach(closeKey);
    underWay.delete(this);
  }

  private async send(request: Request): Promise<Response> {
    const action = `${request.method} ${new URL(request.url).pathname}`;
    const earlier = this.earlier.find((open) => open.action === action);
    const key = earlier?.key ?? `console-${randomId()}`;
    const page = location.pathname + location.search;
    // The service's record expires from the try that landed, which may be the first.
    const sentAt = earlier?.sentAt ?? new Date().toISOString();
    const open = { key, formId: this.formId, action, page, sentAt };
    saveOpenKey(open);
    request.headers.set('Idempotency-Key', key);

    let isInDoubt = earlier !== undefined;
    for (const waitMs of WAITS_BEFORE_TRIES_MS) {
      await new Promise((resolve) => setTimeout(resolve, waitMs));
      const answer = await tryToSend(request, this.owner).catch(() => undefined);
      if (answer instanceof OtherPerson) {
        if (!isInDoubt) closeKey(open);
        throw answer;
      }
      if (answer && (await readProblem(answer))?.error === 'idempotency_key_reused')
        throw new MadeBefore(open);
      if (answer) {
        if (!isInDoubt || !SILENT_ON_EARLIER_TRIES.includes(answer.status))
          this.answered.push(open);
        if (earlier && answer.headers.has('Idempotent-Replayed')) this.replays += 1;
        else if (answer.ok) closeOvertakenKeys(open);
        if (answer.ok) this.doneCount += 1;
        this.wasProposed ||= answer.status === 202;
        return answer;
      }
      isInDoubt = true;
    }
    throw new NoAnswer();
  }
}

/** Whoever has reopened a line has seen that it was booked, and booking it again is a new action. */
function closeOvertakenKeys({ action, formId }: OpenKey): void {
  const id = OBJECT_ID.exec(action)?.[0];
  for (const open of listOpenKeys()) {
    if (!id || open.formId === formId || !open.action.includes(id)) continue;
    closeKey(open);
    retireDraft(open.formId);
  }
}

export function isWriteUnderWay(): boolean {
  return underWay.size > 0;
}

/** The writes whose answer this page no longer waits for. */
export function listUnanswered(): OpenKey[] {
  const awaited = [...underWay].map(({ formId }) => formId);
  return listOpenKeys().filter(({ formId, dismissed }) => !dismissed && !awaited.includes(formId));
}

/** The API's whole and final answer, if there is one. */
async function tryToSend(
  request: Request,
  owner: string | undefined,
): Promise<Response | OtherPerson | undefined> {
  const signal = AbortSignal.timeout(TRY_TIMEOUT_MS);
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
