import { notifications } from '@mantine/notifications';
import { useEffect, useRef, useState } from 'react';
import { queryClient } from '../api/client';
import { causeOf, problemIn } from '../api/errors';

const OVERTAKEN: (string | undefined)[] = ['item_dismissed', 'already_matched'];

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
  const unreadRefusal = useRef<Error>(undefined);
  useEffect(() => () => unreadRefusal.current && notify(causeOf(unreadRefusal.current), 'red'), []);

  async function run(work: () => Promise<string | undefined>): Promise<boolean> {
    if (isBusy.current) return false;
    isBusy.current = true;
    unreadRefusal.current = undefined;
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
      if (OVERTAKEN.includes(problemIn(error)?.error)) unreadRefusal.current = error as Error;
      return false;
    } finally {
      isBusy.current = false;
      // After a refusal too: it often means that someone else has changed what is shown.
      void queryClient.invalidateQueries();
    }
  }
  return { run, isRunning: state.isRunning, error: state.error };
}

function notify(message: string, color?: string): void {
  notifications.show({ message, color, closeButtonProps: { 'aria-label': 'Close' } });
}
