import { counted } from '../format/text';

/** Why an action stopped, and how many of its writes had gone through by then. */
export interface Failure {
  error: Error;
  doneCount: number;
}

export function failureTitle({ doneCount }: Failure, ifNoneDone = 'This was not done'): string {
  return doneCount > 0 ? 'Only part of this was done' : ifNoneDone;
}

/** Goes before the cause, which speaks only of the write that failed. */
export function doneInWords({ doneCount }: Failure): string {
  return doneCount > 0 ? `${counted(doneCount, 'change')} went through, and then it stopped. ` : '';
}
