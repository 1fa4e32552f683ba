import { type UseFormReturnType, useForm } from '@mantine/form';
import { type SyntheticEvent, useState } from 'react';
import { flushSync } from 'react-dom';
import { FieldFault, problemIn } from '../api/errors';
import type { Problem } from '../api/types';
import { capitalised } from '../format/text';
import { useMe } from '../session/session';
import { draftName, dropDraft, readDraft, saveDraft } from './drafts';
import { useAction } from './use-action';

export type Form<Values> = UseFormReturnType<Values>;

export interface ActionFormOptions<Values> {
  /** Tells the form from the others on its page. */
  name: string;
  initial: Values;
  /** Makes the write, and gives the words that say what was done. `edits` are the values that were changed. */
  send: (values: Values, edits: Partial<Values>) => Promise<string>;
  /** The field beside which a refusal belongs, for those that name none themselves. */
  blame?: Partial<Record<Problem['error'], string>>;
  /** Where a field is in the form, if not where it is in the request. */
  fieldAt?: (path: string, values: Values) => string;
  onDone?: () => void;
}

export interface ActionForm<Values> {
  form: Form<Values>;
  submit: (event: SyntheticEvent<HTMLFormElement>) => void;
  discard: () => void;
  isRunning: boolean;
  error: Error | undefined;
}

/** A form that keeps what was typed, and shows each of the API's causes beside its field. */
export function useActionForm<Values extends Record<string, unknown>>(
  options: ActionFormOptions<Values>,
): ActionForm<Values> {
  const { actor } = useMe();
  const [draft] = useState(() => draftName(actor.id, options.name));
  const [initial] = useState(options.initial);
  const [initialValues] = useState(() => ({ ...initial, ...readDraft<Partial<Values>>(draft) }));
  const form = useForm<Values>({
    initialValues,
    onValuesChange: (values) => saveDraft(draft, editsIn(values, initial)),
  });
  const { run, isRunning, error } = useAction();
  // A form acts once. It may stay on show for a moment afterwards, and its key is gone by then.
  const [isDone, setDone] = useState(false);

  async function send(element: HTMLFormElement): Promise<string> {
    const values = form.getValues();
    form.clearErrors();
    try {
      const done = await options.send(values, editsIn(values, initial));
      dropDraft(draft);
      setDone(true);
      options.onDone?.();
      return done;
    } catch (failure) {
      const errors = faultsIn(failure, options.blame).map(({ path, message }) => {
        const field = path.replace(/\[(\d+)\]/g, '.$1');
        return [options.fieldAt?.(field, values) ?? field, capitalised(message)] as const;
      });
      flushSync(() => form.setErrors(Object.fromEntries(errors)));
      element.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
      throw failure;
    }
  }

  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    // React passes a dialog's events up to any form that the dialog was opened from.
    event.stopPropagation();
    const element = event.currentTarget;
    if (!isDone) void run(() => send(element));
  }
  return { form, submit, discard: () => dropDraft(draft), isRunning: isRunning || isDone, error };
}

/** Only these are kept as a draft, so that an old one never undoes what somebody else has changed. */
function editsIn<Values extends Record<string, unknown>>(
  values: Values,
  initial: Values,
): Partial<Values> {
  const edited = Object.entries(values).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(initial[name]),
  );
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
  return path ? [{ path, message: problem.detail }] : (problem.errors ?? []);
}
