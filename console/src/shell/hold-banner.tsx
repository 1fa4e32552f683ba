import { Stack } from '@mantine/core';
import { type ReactNode, useEffect, useRef } from 'react';
import { queryClient } from '../api/client';
import { useMe } from '../session/session';
import { Notice } from '../ui/notice';

export function HoldBanner(): ReactNode {
  const { onHold } = useMe();
  const wasOnHold = useRef(onHold);

  // A hold changes which files are held, and so what other parts of the page offer.
  useEffect(() => {
    if (wasOnHold.current !== onHold) void queryClient.invalidateQueries();
    wasOnHold.current = onHold;
  }, [onHold]);

  if (!onHold) return null;
  return (
    <Stack mb="md">
      <Notice tone="warning" title="Payments are on hold">
        Nothing is paid or sent to the bank until the operator who runs this service ends the hold.
        You can still prepare and approve plans, upload statements and reconcile. If the service was
        restored from a backup, the latest payments may be missing here.
      </Notice>
    </Stack>
  );
}
