import { Group, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';

interface PageProps {
  title: string;
  /** A link to the list that this page belongs to. */
  parent?: ReactNode;
  badge?: ReactNode;
  about?: ReactNode;
  /** What to read before the actions on a phone, where the rest of the page is out of sight. */
  summary?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Page({
  title,
  parent,
  badge,
  about,
  summary,
  actions,
  children,
}: PageProps): ReactNode {
  useDocumentTitle(`${title} · CurrenciCombo`);
  return (
    <Stack gap={24}>
      <Group justify="space-between" align="flex-end" gap="sm">
        <Stack gap={2} miw={0}>
          {parent && (
            <Text component="div" size="sm" fw={500}>
              {parent}
            </Text>
          )}
          <Group gap="xs">
            <Title order={1} fz={22} style={{ overflowWrap: 'anywhere' }}>
              {title}
            </Title>
            {badge}
          </Group>
          {about && (
            <Text size="sm" c="dimmed" style={{ overflowWrap: 'anywhere' }}>
              {about}
            </Text>
          )}
        </Stack>
        {summary && (
          <div className="narrow-only" style={{ flex: '1 0 100%', minWidth: 0, maxWidth: '100%' }}>
            {summary}
          </div>
        )}
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}

interface SectionProps {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, actions, children }: SectionProps): ReactNode {
  return (
    <Stack component="section" gap={8} miw={0}>
      <Group justify="space-between" gap="xs" fz="sm">
        <Title order={2} fz={15}>
          {title}
        </Title>
        {actions}
      </Group>
      {children}
    </Stack>
  );
}
