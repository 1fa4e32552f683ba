import { Button, Group, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { listUnanswered } from '../api/attempt';
import { SESSION_QUERY, queryClient } from '../api/client';
import { type OpenKey, dismissKey } from '../api/open-keys';
import { isSomeoneElseSignedIn } from '../api/same-person';
import { formatTime } from '../format/dates';
import { type Outcome, outcomeOf, showResult } from '../forms/show-result';
import { useMe } from '../session/session';
import { Notice } from '../ui/notice';

/** By the last part of the write's path. */
const ACTION_WORDS: Record<string, string> = {
  plans: 'Creating a plan',
  replace: 'Saving an edited plan',
  approve: 'Approving',
  execute: 'Executing a plan',
  abort: 'Aborting a plan',
  cancel: 'Cancelling a payment',
  resolve: 'Resolving a payment',
  release: 'Releasing a bank file',
  deposits: 'Booking a deposit',
  withdrawals: 'Booking a withdrawal',
  book: 'Booking a statement line',
  match: 'Matching what the bank reported',
  reopen: 'Reopening a line or report',
  messages: "Uploading a bank's file",
  archives: "Uploading a bank's files",
};
// A write may still be on its way when the page that sent it has gone.
const POLL_INTERVAL_MS = 3000;

interface Unanswered extends Outcome {
  open: OpenKey;
}

async function readUnanswered(actorId: string): Promise<Unanswered[]> {
  const actions = await Promise.all(
    listUnanswered().map(async (open) => ({ open, ...(await outcomeOf(open)) })),
  );
  // Asked by anyone but its owner, the service has no record of a key that did go through.
  if (actions.length === 0 || !(await isSomeoneElseSignedIn(actorId))) return actions;
  void queryClient.invalidateQueries({ queryKey: SESSION_QUERY });
  return [];
}

/**
 * Says what became of each action whose answer was lost to a reload, a closed tab or the network.
 * It looks again after every action, since one that went through often takes its own dialog away.
 */
export function UnansweredActions(): ReactNode {
  const { actor } = useMe();
  const { data = [], refetch } = useQuery({
    queryKey: ['unanswered', actor.id],
    queryFn: () => readUnanswered(actor.id),
    gcTime: 0,
    staleTime: 0,
    refetchInterval: POLL_INTERVAL_MS,
  });
  return data.map((action) => (
    <UnansweredAction key={action.open.key} {...action} onDismissed={refetch} />
  ));
}

function UnansweredAction(props: Unanswered & { onDismissed: () => unknown }): ReactNode {
  const { open, record, isTooOld, onDismissed } = props;
  const deed = open.action.split('/').at(-1) ?? '';
  const words = ACTION_WORDS[deed] ?? 'Your change';
  const what = `${words} (${formatTime(open.sentAt)})`;

  const [path = ''] = open.page.split('?');

  function dismiss(): void {
    dismissKey(open);
    onDismissed();
  }

  return (
    <Stack mb="md">
      {record ? (
        <Notice
          tone="good"
          title={`${what} ${record.statusCode === 202 ? 'was proposed, for a second person to approve' : 'went through'}`}
          action={
            <Button variant="default" onClick={() => showResult(open, record)}>
              Show the result
            </Button>
          }
        >
          Its answer was lost on the way. It happened once, and there is no need to send it again.
          {deed === 'plans' &&
            path.endsWith('/import') &&
            ' If your file makes several drafts, the others may be missing. Choose it again, and only those are saved.'}
          {deed === 'release' &&
            ' The file was not saved here: download a copy, and upload that to the bank, once.'}
        </Notice>
      ) : (
        <Notice
          tone="warning"
          title={`${what} got no answer`}
          action={
            <Group gap="xs">
              {isTooOld ? (
                <Link to="/history">Open History</Link>
              ) : (
                path !== location.pathname && <a href={open.page}>Go back to it</a>
              )}
              <Button variant="default" onClick={dismiss}>
                Dismiss
              </Button>
            </Group>
          }
        >
          {isTooOld
            ? 'That is too long ago for the service to tell whether it went through. Look for it under History before you send it again, or it may happen twice.'
            : 'The service has no record of it so far. Check the page, and send it again if it is missing.'}
        </Notice>
      )}
    </Stack>
  );
}
