import { Modal } from '@mantine/core';
import type { ReactNode } from 'react';
import { isWriteUnderWay } from '../api/attempt';

interface DialogProps {
  title: string;
  isOpen: boolean;
  close: () => void;
  size?: 'lg';
  children: ReactNode;
}

/** A stray click beside it does not close it, so nothing typed is lost that way. Nor does Escape while an answer is awaited. */
export function Dialog({ title, isOpen, close, size, children }: DialogProps): ReactNode {
  return (
    <Modal
      opened={isOpen}
      onClose={() => isWriteUnderWay() || close()}
      title={title}
      size={size ?? 480}
      closeOnClickOutside={false}
      withCloseButton={false}
      transitionProps={{ duration: 0 }}
      styles={{ title: { fontWeight: 600, fontSize: '1rem', overflowWrap: 'anywhere' } }}
      padding="lg"
      overlayProps={{ color: '#1a1f36', backgroundOpacity: 0.35 }}
    >
      {children}
    </Modal>
  );
}
