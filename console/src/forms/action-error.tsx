import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { FieldFault, MadeBefore, NoAnswer, problemIn } from '../api/errors';
import { causeOf, faultInWords, placeInWords } from '../api/refusal-words';
import { Notice } from '../ui/notice';
import { type Failure, doneInWords, failureTitle } from './failure';
import { outcomeOf, showResult } from './show-result';

const MOST_FAULTS_LISTED = 5;

/** Why an action was not made, or that nobody knows yet whether it was. */
export function ActionError({ failure }: { failure: Failure | undefined }): ReactNode {
  if (!failure) return null;
  const [{ error }, done] = [failure, doneInWords(failure)];
  if (error instanceof NoAnswer) {
    return (
      <Notice tone="warning" title="No answer yet" isBroughtIntoView>
        {done + error.message}
      </Notice>
    );
  }
  if (error instanceof MadeBefore) {
    const show = async (): Promise<void> =>
      showResult(error.open, (await outcomeOf(error.open)).record);
    const action = (
      <Button variant="default" onClick={() => void show().catch(() => undefined)}>
        Show that result
      </Button>
    );
    return (
      <Notice tone="bad" title={failureTitle(failure)} action={action} isBroughtIntoView>
        {done + error.message}
      </Notice>
    );
  }
  const problem = problemIn(error);
  const faults = error instanceof FieldFault ? [error] : problem?.errors;
  if (!faults) {
    return (
      <Notice tone="bad" title={failureTitle(failure)} isBroughtIntoView>
        {done + causeOf(error)}
      </Notice>
    );
  }
  return (
    <Notice tone="bad" title={failureTitle(failure, 'Nothing was saved')}>
      {done}
      <ul>
        {faults.slice(0, MOST_FAULTS_LISTED).map(({ path, message }) => (
          <li key={path + message}>
            {placeInWords(path)} {faultInWords(message)}.
          </li>
        ))}
        {faults.length > MOST_FAULTS_LISTED && (
          <li>And {faults.length - MOST_FAULTS_LISTED} more.</li>
        )}
      </ul>
    </Notice>
  );
}
