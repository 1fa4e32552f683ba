import { Notifications, createNotificationsStore, notifications } from '@mantine/notifications';
import type { ReactNode } from 'react';

const LASTING = createNotificationsStore();
const CLOSE = { closeButtonProps: { 'aria-label': 'Close' } };

export function Toasts(): ReactNode {
  return (
    <>
      {/* Beneath a dialog, whose buttons it would cover on a phone. */}
      <Notifications position="bottom-right" autoClose={5000} limit={3} zIndex={190} />
      <Notifications store={LASTING} position="top-center" autoClose={false} zIndex={400} />
    </>
  );
}

/** Says for a few seconds what was done. */
export function announce(message: string): void {
  notifications.show({ message, ...CLOSE });
}

export function clearAnnouncements(): void {
  notifications.clean();
}

/** Stays, over any dialog, until the person closes it. The same words are shown once. */
export function warn(title: string, message: string, color = 'red'): void {
  notifications.show(
    {
      id: title + message,
      title,
      message,
      color,
      withBorder: true,
      position: 'top-center',
      ...CLOSE,
    },
    LASTING,
  );
}
