import { notifications } from '@mantine/notifications';
import { useEffect, useRef, useState } from 'react';
import { queryClient } from '../api/client';
import { causeOf, problemIn } from '../api/errors';

// The page is read again after a refusal. A form that this takes away goes within so long of it.
const REDRAWN_WITHIN_MS = 200;

export interface Action {
  /** Runs the work unless some is running, and resolves to whether it succeeded. */
  run: (work: () => Promise<string | undefined>) => Promise<boolean>;
  isRunning: boolean;
  error: Error | undefined;
}

/** Runs writes one at a time. The work gives the words that tell the person what was done. */
export function useAction(): Action {
  const [state, setState] = useState<{ isRunning: boolean; error?: Error }>({ isRunning: false });
  // State changes only at the next render, which a second key press may come before.
  const isBusy = useRef(false);
  // What someone else has done may take the form away as the page is read again, and the refusal with it.
  const unreadFailure = useRef<Error>(undefined);
  const isShown = useRef(true);
  useEffect(() => {
    isShown.current = true;
    return () => {
      isShown.current = false;
      if (unreadFailure.current) notifyFailure(unreadFailure.current);
    };
  }, []);

  async function run(work: () => Promise<string | undefined>): Promise<boolean> {
    if (isBusy.current) return false;
    isBusy.current = true;
    unreadFailure.current = undefined;
    setState({ isRunning: true });
    // "No money has moved" must not stay on show beside an action that moves some.
    notifications.clean();
    try {
      const message = await work();
      if (message) notify(message);
      setState({ isRunning: false });
      return true;
    } catch (error) {
      setState({ isRunning: false, error: error as Error });
      if (!isShown.current) notifyFailure(error as Error);
      else if (problemIn(error)?.status === 409) unreadFailure.current = error as Error;
      return false;
    } finally {
      isBusy.current = false;
      // After a refusal too: it often means that someone else has changed what is shown.
      const failure = unreadFailure.current;
      void queryClient
        .invalidateQueries()
        .then(() => setTimeout(markRead, REDRAWN_WITHIN_MS, failure));
    }
  }

  function markRead(failure: Error | undefined): void {
    if (unreadFailure.current === failure) unreadFailure.current = undefined;
  }
  return { run, isRunning: state.isRunning, error: state.error };
}

function notifyFailure(error: Error): void {
  notify(causeOf(error), 'red');
}

function notify(message: string, color?: string): void {
  notifications.show({ message, color, closeButtonProps: { 'aria-label': 'Close' } });
}
