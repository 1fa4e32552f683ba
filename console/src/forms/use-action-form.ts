import { type UseFormReturnType, useForm } from '@mantine/form';
import { type SyntheticEvent, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Write } from '../api/attempt';
import { FieldFault, problemIn } from '../api/errors';
import { listOpenKeys, randomId } from '../api/open-keys';
import { faultInWords, refusalInWords } from '../api/refusal-words';
import type { Problem } from '../api/types';
import { capitalised } from '../format/text';
import { useMe } from '../session/session';
import { warn } from '../ui/toasts';
import { draftName, dropDraft, readDraft, saveDraft } from './drafts';
import type { Failure } from './failure';
import { type Change, type Subject, changesBetween, isSame, rebased } from './subject';
import { useAction } from './use-action';

export type Form<Values> = UseFormReturnType<Values>;

export interface Sending<Values> {
  write: Write;
  /** The values that were changed. */
  edits: Partial<Values>;
  /** That of the subject, as the person has seen it. */
  version: string | undefined;
  /** The method and path of each of the form's earlier writes whose result has not been seen. */
  unanswered: string[];
}

export interface ActionFormOptions<Values> {
  /** Tells the form from the others on its page. */
  name: string;
  initial: Values;
  /** If this changes while the form is open, the person is shown how, and must accept that to go on. */
  subject?: Subject;
  /** Makes the write, and gives the words that say what was done. */
  send: (values: Values, sending: Sending<Values>) => Promise<string>;
  /** The field beside which a refusal belongs, for those that name none themselves. */
  blame?: Partial<Record<Problem['error'], string>>;
  /** Where a field is in the form, if not where it is in the request. */
  fieldAt?: (path: string, values: Values) => string;
  onDone?: () => void;
  /** It is in a dialog, which a change by somebody else may take away. */
  mayVanish?: true;
}

export interface ActionForm<Values> {
  form: Form<Values>;
  submit: (event: SyntheticEvent<HTMLFormElement>) => void;
  discard: () => void;
  isRunning: boolean;
  failure: Failure | undefined;
  /** Set if it has started with what was typed on an earlier visit. It puts the form back as it would have started. */
  startAgain?: () => void;
  /** Set while the subject is no longer as the person has seen it. */
  changed?: { changes: Change[]; accept: () => void };
}

/** A form that keeps what was typed, and shows each of the API's causes beside its field. */
export function useActionForm<Values extends Record<string, unknown>>(
  options: ActionFormOptions<Values>,
): ActionForm<Values> {
  const { subject } = options;
  const { actor } = useMe();
  const [name] = useState(() => draftName(actor.id, options.name));
  const [draft] = useState(() => readDraft<Values>(name));
  const [formId] = useState(() => draft?.formId ?? randomId());
  const [seen, setSeen] = useState(draft?.seen);
  const [first] = useState(options.initial);
  const initial = seen?.initial ?? first;
  if (subject && !seen) setSeen({ ...subject, initial });

  const [isRestored, setRestored] = useState(Object.keys(draft?.edits ?? {}).length > 0);
  const keep = (values: Values, as = seen, sent = readDraft<Values>(name)?.sent): void =>
    saveDraft(name, { formId, edits: editsIn(values, as?.initial ?? first), sent, seen: as });
  const form = useForm<Values>({
    initialValues: { ...initial, ...draft?.edits },
    onValuesChange: (values) => keep(values),
  });
  const { run, isRunning, failure } = useAction(
    () =>
      options.mayVanish &&
      warn(
        'The form was closed',
        'What it was about has changed meanwhile. You have changed nothing.',
        'yellow',
      ),
  );
  // A form acts once. It may stay on show for a moment afterwards, and its key is gone by then.
  const [isDone, setDone] = useState(false);

  async function send(element: HTMLFormElement, write: Write): Promise<string> {
    const values = form.getValues();
    form.clearErrors();
    setRestored(false);
    const unanswered = listOpenKeys().flatMap((open) =>
      open.formId === formId ? open.action : [],
    );
    keep(values, seen, unanswered.length > 0 ? undefined : editsIn(values, initial));
    try {
      const done = await options.send(values, {
        write,
        edits: editsIn(values, initial),
        version: seen?.version,
        unanswered,
      });
      dropDraft(name);
      setDone(true);
      options.onDone?.();
      return done;
    } catch (error) {
      const errors = faultsIn(error, options.blame).map(({ path, message }) => {
        const field = path.replace(/\[(\d+)\]/g, '.$1');
        return [
          options.fieldAt?.(field, values) ?? field,
          capitalised(faultInWords(message)),
        ] as const;
      });
      flushSync(() => form.setErrors(Object.fromEntries(errors)));
      element.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
      throw error;
    }
  }

  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    // React passes a dialog's events up to any form that the dialog was opened from.
    event.stopPropagation();
    const element = event.currentTarget;
    if (!isDone) void run((write) => send(element, write), formId);
  }
  function accept(current: Subject): void {
    const next = { ...current, initial: options.initial };
    const values = rebased(form.getValues(), initial, next.initial);
    setSeen(next);
    form.setValues(values);
    keep(values, next);
  }

  function startAgain(): void {
    const next = subject && { ...subject, initial: options.initial };
    setSeen(next);
    setRestored(false);
    form.setValues(next?.initial ?? first);
    keep(next?.initial ?? first, next);
  }

  // The form's own write changes its subject too.
  const hasChanged = subject && seen && subject.version !== seen.version && !isRunning && !isDone;
  return {
    form,
    submit,
    discard: () => dropDraft(name),
    startAgain: isRestored ? startAgain : undefined,
    isRunning: isRunning || isDone,
    failure,
    changed: hasChanged
      ? { changes: changesBetween(seen, subject), accept: () => accept(subject) }
      : undefined,
  };
}

function editsIn<Values extends Record<string, unknown>>(
  values: Values,
  initial: Values,
): Partial<Values> {
  const edited = Object.entries(values).filter(([name, value]) => !isSame(value, initial[name]));
  return Object.fromEntries(edited) as Partial<Values>;
}

function faultsIn(
  error: unknown,
  blame: ActionFormOptions<unknown>['blame'],
): { path: string; message: string }[] {
  if (error instanceof FieldFault) return [error];
  const problem = problemIn(error);
  if (!problem) return [];
  const path = blame?.[problem.error];
  return path ? [{ path, message: refusalInWords(problem) }] : (problem.errors ?? []);
}
