import { Button, Group, Text } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { FormNotices, isOutdated } from '../../forms/form-notices';
import type { ActionForm } from '../../forms/use-action-form';
import { useMay } from '../../session/session';
import { Notice } from '../../ui/notice';
import { Page } from '../../ui/page';

/** A page that makes a plan. Anyone else who comes to its address is told why it is closed. */
export function PreparersPage({
  title,
  children,
}: {
  title: string;
  children: ReactNode;
}): ReactNode {
  return (
    <Page title={title} parent={<Link to="/plans">Plans</Link>}>
      {useMay('prepare') ? children : <Notice>Only a preparer can make a plan.</Notice>}
    </Page>
  );
}

export function SaveDraft({
  action,
  isBlocked,
}: {
  action: Omit<ActionForm<unknown>, 'form'>;
  isBlocked?: boolean;
}): ReactNode {
  return (
    <>
      <FormNotices action={action} />
      <Group gap="sm">
        <Button
          type="submit"
          size="sm"
          loading={action.isRunning || isBlocked}
          disabled={isOutdated(action)}
        >
          Save draft
        </Button>
        <Text size="sm" c="dimmed">
          A draft moves no money. Its totals and warnings come next.
        </Text>
      </Group>
    </>
  );
}
