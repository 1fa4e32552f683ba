import type { Subject } from './subject';

/** What has been typed and not yet done. It outlives a reload and an ended session, but not the tab. */
export interface Draft<Values> {
  formId: string;
  /** Only these, so that an old draft never undoes what somebody else has changed. */
  edits: Partial<Values>;
  /** What they were made to, where that can change. */
  seen?: Seen<Values>;
}

export type Seen<Values> = Subject & { initial: Values };

const PREFIX = 'form ';

export function draftName(actorId: string, form: string): string {
  return `${PREFIX}${location.pathname} ${actorId} ${form}`;
}

export function readDraft<Values>(name: string): Draft<Values> | undefined {
  const stored = sessionStorage.getItem(name);
  return stored === null ? undefined : (JSON.parse(stored) as Draft<Values>);
}

export function saveDraft<Values>(name: string, draft: Draft<Values>): void {
  sessionStorage.setItem(name, JSON.stringify(draft));
}

export function dropDraft(name: string): void {
  sessionStorage.removeItem(name);
}

/** That of one filled-in form, or all. */
export function dropDrafts(formId?: string): void {
  Object.keys(sessionStorage)
    .filter((name) => name.startsWith(PREFIX))
    .filter((name) => formId === undefined || readDraft(name)?.formId === formId)
    .forEach(dropDraft);
}
