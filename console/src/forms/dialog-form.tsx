import { Button, Group, Stack } from '@mantine/core';
import { type ReactNode, useCallback, useState } from 'react';
import { LoadingContext } from '../ui/loaded';
import { FormNotices, RestoredNotice, isOutdated } from './form-notices';
import {
  type ActionForm,
  type ActionFormOptions,
  type Form,
  useActionForm,
} from './use-action-form';

export interface FormProps<Values> extends ActionFormOptions<Values> {
  /** The words on the button that acts. */
  confirm: string;
  isDestructive?: true;
  /** Holds the button back, while what it would do is not yet shown. */
  isBlocked?: boolean;
  /** What this does to money, and the fields. */
  children: (form: Form<Values>) => ReactNode;
}

export function DialogForm<Values extends Record<string, unknown>>(
  props: FormProps<Values> & { close: () => void },
): ReactNode {
  const { confirm, isDestructive, isBlocked, children, close, ...options } = props;
  const action = useActionForm({ ...options, mayVanish: true, onDone: options.onDone ?? close });
  return (
    <DialogFormFrame {...{ action, confirm, isDestructive, isBlocked, close }}>
      {children(action.form)}
    </DialogFormFrame>
  );
}

interface FrameProps extends Pick<FormProps<unknown>, 'confirm' | 'isDestructive' | 'isBlocked'> {
  action: Omit<ActionForm<unknown>, 'form'>;
  close: () => void;
  children: ReactNode;
}

/** The error and the buttons, for a dialog that holds its own form. */
export function DialogFormFrame(props: FrameProps): ReactNode {
  const { action, confirm, isDestructive, isBlocked, close, children } = props;
  const { submit, discard, isRunning } = action;
  // Nothing is confirmed while any part of what it would do is still on its way.
  const [loadingCount, setLoadingCount] = useState(0);
  const startWaiting = useCallback(() => {
    setLoadingCount((count) => count + 1);
    return () => setLoadingCount((count) => count - 1);
  }, []);
  const cancel = (): void => {
    discard();
    close();
  };
  return (
    <form onSubmit={submit} noValidate>
      <Stack gap="sm" fz="sm">
        <RestoredNotice action={action} />
        <LoadingContext value={startWaiting}>{children}</LoadingContext>
        <FormNotices action={action} />
        <Group justify="flex-end" gap="xs" mt="xs">
          {/* Closing would look like taking back what has been sent. */}
          <Button variant="default" disabled={isRunning} onClick={cancel}>
            Close
          </Button>
          <Button
            type="submit"
            color={isDestructive && 'red'}
            loading={isRunning}
            disabled={isBlocked || isOutdated(action) || loadingCount > 0}
          >
            {confirm}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
