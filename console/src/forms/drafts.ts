import { randomId } from '../api/open-keys';
import { type Subject, isSame } from './subject';

/** What has been typed and not yet done. It outlives a reload and an ended session, but not the tab. */
interface Draft<Values> {
  formId: string;
  /** Only these, so that an old draft never undoes what somebody else has changed. */
  edits: Partial<Values>;
  /** Those of the first press whose result has not been seen. */
  sent?: Partial<Values>;
  /** What they were made to, where that can change. */
  seen?: Seen<Values>;
}

type Seen<Values> = Subject & { initial: Values };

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

/** Once the result of a form has been seen. What has been typed over it since is kept, as a new form. */
export function retireDraft(formId: string): void {
  for (const name of draftNames()) {
    const draft = readDraft(name);
    if (draft?.formId !== formId) continue;
    if (isSame(draft.edits, draft.sent)) dropDraft(name);
    else saveDraft(name, { ...draft, formId: randomId(), sent: undefined });
  }
}

export function dropAllDrafts(): void {
  draftNames().forEach(dropDraft);
}

function draftNames(): string[] {
  return Object.keys(sessionStorage).filter((name) => name.startsWith(PREFIX));
}
