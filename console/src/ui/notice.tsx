import { Group } from '@mantine/core';
import type { ReactNode } from 'react';

interface NoticeProps {
  tone?: 'good' | 'warning' | 'bad';
  title?: string;
  action?: ReactNode;
  /** For one that may appear below the fold of a long form. */
  isBroughtIntoView?: boolean;
  children?: ReactNode;
}

const bringIntoView = (element: HTMLElement | null): void =>
  element?.scrollIntoView({ block: 'nearest' });

export function Notice({
  tone,
  title,
  action,
  isBroughtIntoView,
  children,
}: NoticeProps): ReactNode {
  return (
    <Group
      ref={isBroughtIntoView ? bringIntoView : undefined}
      className="notice"
      data-tone={tone}
      role={tone === 'bad' ? 'alert' : 'status'}
      gap="xs"
    >
      <div style={{ flex: '1 1 16rem', minWidth: 0 }}>
        {title && <div style={{ fontWeight: 600 }}>{title}</div>}
        {children}
      </div>
      {action}
    </Group>
  );
}
