import { useRouter } from '@tanstack/react-router';
import { type RefObject, useEffect, useEffectEvent, useRef, useState } from 'react';
import { Attempt, type Write } from '../api/attempt';
import { SESSION_QUERY, queryClient } from '../api/client';
import { NoAnswer, problemIn } from '../api/errors';
import { randomId } from '../api/open-keys';
import { causeOf } from '../api/refusal-words';
import type { Me } from '../api/types';
import { announce, clearAnnouncements, warn } from '../ui/toasts';
import { type Failure, doneInWords, failureTitle } from './failure';

/** Makes the writes, and gives the words that tell the person what was done. */
type Work = (write: Write) => Promise<string | undefined>;

interface Action {
  /** Runs the work unless some is running. A form gives the same `formId` each time that it is sent. */
  run: (work: Work, formId?: string) => Promise<void>;
  isRunning: boolean;
  failure: Failure | undefined;
}

type State = { phase: 'idle' | 'running' | 'done' } | { phase: 'failed'; failure: Failure };

/** Runs writes one at a time. `onVanish` is called if its form is taken off the page by a change that the person did not make. */
export function useAction(onVanish?: () => void): Action {
  const [state, setState] = useState<State>({ phase: 'idle' });
  // State changes only at the next render, which a second key press may come before.
  const latest = useRef(state);
  const isShown = useVanishing(() => {
    const now = latest.current;
    if (now.phase === 'running' || now.phase === 'done') return;
    const failure = now.phase === 'failed' ? now.failure : undefined;
    // What became of a write with no answer is told at the top of the page.
    if (failure?.error instanceof NoAnswer) return;
    if (failure && (failure.doneCount > 0 || problemIn(failure.error)?.status === 409))
      warnOf(failure);
    else onVanish?.();
  });

  function enter(next: State): void {
    latest.current = next;
    setState(next);
  }

  async function run(work: Work, formId = randomId()): Promise<void> {
    if (latest.current.phase === 'running') return;
    enter({ phase: 'running' });
    // "No money has moved" must not stay on show beside an action that moves some.
    clearAnnouncements();
    const attempt = new Attempt(formId);
    try {
      const message = await work(attempt.write);
      if (attempt.wasProposed)
        warn(
          'This waits for a second person',
          'Nothing has changed yet. It is done once it has been approved, under Approvals.',
          'yellow',
        );
      else if (message && attempt.wasDoneBefore)
        warn(
          'Your earlier attempt had gone through',
          `It was not done a second time. Its answer was: ${message}`,
          'yellow',
        );
      else if (message) announce(message);
      enter({ phase: 'done' });
    } catch (error) {
      const failure = { error: error as Error, doneCount: attempt.doneCount };
      enter({ phase: 'failed', failure });
      if (!isShown.current && !(error instanceof NoAnswer)) warnOf(failure);
    } finally {
      attempt.end();
      // After a refusal too: it often means that someone else has changed what is shown.
      void queryClient.invalidateQueries();
    }
  }

  return {
    run,
    isRunning: state.phase === 'running',
    failure: state.phase === 'failed' ? state.failure : undefined,
  };
}

function warnOf(failure: Failure): void {
  warn(failureTitle(failure), doneInWords(failure) + causeOf(failure.error));
}

/** Calls back if the component goes although the person has stayed at its address, and is still signed in. */
function useVanishing(onVanish: () => void): RefObject<boolean> {
  const { history } = useRouter();
  const isShown = useRef(true);
  const vanish = useEffectEvent(onVanish);
  useEffect(() => {
    const place = (): string =>
      `${queryClient.getQueryData<Me | null>(SESSION_QUERY)?.actor.id} ${history.location.href}`;
    const shownAt = place();
    isShown.current = true;
    return () => {
      isShown.current = false;
      if (place() === shownAt) queueMicrotask(() => isShown.current || vanish());
    };
  }, [history]);
  return isShown;
}
