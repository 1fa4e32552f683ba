import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { NoAnswer } from '../api/errors';
import { Notice } from '../ui/notice';
import { ActionError } from './action-error';
import type { Change } from './subject';
import type { ActionForm } from './use-action-form';

type Action = Omit<ActionForm<unknown>, 'form'>;

/** The change may be an unanswered write of the form's own, and sending that again finds out. */
export function isOutdated({ changed, failure }: Action): boolean {
  return changed !== undefined && !(failure?.error instanceof NoAnswer);
}

/** Above a form's fields. */
export function RestoredNotice({ action: { startAgain } }: { action: Action }): ReactNode {
  if (!startAgain) return null;
  return (
    <Notice
      action={
        <Button variant="default" onClick={startAgain}>
          Start again
        </Button>
      }
    >
      This is as you left it earlier.
    </Notice>
  );
}

/** Above a form's button. */
export function FormNotices({ action: { failure, changed } }: { action: Action }): ReactNode {
  return (
    <>
      <ActionError failure={failure} />
      {changed && <ChangedNotice {...changed} />}
    </>
  );
}

export function ChangedNotice({
  changes,
  accept,
}: {
  changes: Change[];
  accept: () => void;
}): ReactNode {
  const action = (
    <Button variant="default" onClick={accept}>
      I have seen this
    </Button>
  );
  return (
    <Notice
      tone="warning"
      title="This has changed since you opened it"
      action={action}
      isBroughtIntoView
    >
      <ul>
        {changes.map(({ label, before, now }, index) => (
          <li key={index}>
            {label}: was <bdi>{before}</bdi>, and is now{' '}
            <strong>
              <bdi>{now}</bdi>
            </strong>
            .
          </li>
        ))}
      </ul>
      Read it again before you go on.
    </Notice>
  );
}
