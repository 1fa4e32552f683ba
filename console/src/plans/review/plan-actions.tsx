import { Button, Text } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { hasWithheldPayees } from '../../api/withheld';
import { useHeldFiles } from '../../files/use-held-files';
import { ActionDialog } from '../../forms/action-dialog';
import { TextField } from '../../forms/fields';
import type { Sending } from '../../forms/use-action-form';
import { useMay } from '../../session/session';
import { Notice } from '../../ui/notice';
import type { Search } from '../../ui/use-search';
import type { Standing } from '../approval-standing';
import { ExecuteDialog } from '../execute/execute-dialog';
import { PLAN_STATUSES, planTitle } from '../plan-words';
import { Payees } from './payees';
import { Checks } from './plan-checks';
import { subjectOfPlan } from './plan-subject';
import { PlanTotals } from './plan-totals';
import type { Review } from './use-review';

export function PlanActions({
  review,
  standing,
}: {
  review: Review;
  standing?: Standing;
}): ReactNode {
  const { status, payments = [] } = review.status;
  const [isDraft, seesPayees] = [status === 'draft', !hasWithheldPayees(review.plan)];
  const isAllUnsent =
    status === 'pending' && payments.every((one) => ['queued', 'cancelled'].includes(one.status));
  return (
    <>
      {useMay('prepare') && seesPayees && (
        <StartFrom planId={review.plan.planId} isDraft={isDraft} />
      )}
      {useMay('stop') && seesPayees && (isDraft || isAllUnsent) && <Abort review={review} />}
      {isDraft && standing?.mayApprove && <Approve review={review} isNext={standing.isAwaited} />}
      {isDraft && standing?.mayExecute && <ExecuteDialog review={review} />}
    </>
  );
}

function StartFrom({ planId, isDraft }: { planId: string; isDraft: boolean }): ReactNode {
  const leadingTo = (search: Search, label: string): ReactNode => (
    <Button
      variant="default"
      renderRoot={(props) => <Link to="/plans/new" search={search} {...props} />}
    >
      {label}
    </Button>
  );
  return (
    <>
      {leadingTo({ copy: planId }, 'Copy')}
      {isDraft && leadingTo({ edit: planId }, 'Edit')}
    </>
  );
}

function Approve({ review, isNext }: { review: Review; isNext: boolean }): ReactNode {
  const { planId, planHash } = review.plan;
  const subject = subjectOfPlan(review);
  async function send(
    { note }: { note: string },
    { write, version }: Sending<unknown>,
  ): Promise<string> {
    await write.POST('/api/plans/{planId}/approve', {
      params: { path: { planId } },
      body: { planHash, version, note },
    });
    return 'Approved. No money has moved.';
  }
  return (
    <ActionDialog
      name="approve"
      label="Approve"
      title={`Approve ${planTitle(review.plan)}`}
      confirm="Approve plan"
      button={{ variant: isNext ? 'filled' : 'default', disabled: !review.trial }}
      size="lg"
      initial={{ note: '' }}
      subject={subject}
      isBlocked={!subject}
      send={send}
    >
      {(form) => (
        <>
          <Text size="sm">
            Approving moves no money. You vouch for all that is below. Your approval lapses if
            another bank account would pay, an amount moves by over 2%, or there is a new grave
            warning.
          </Text>
          <Payees review={review} />
          <PlanTotals review={review} />
          <Checks review={review} />
          <TextField form={form} path="note" label="What did you check? (optional)" />
        </>
      )}
    </ActionDialog>
  );
}

function Abort({ review }: { review: Review }): ReactNode {
  const { planId, account } = review.plan;
  const isDraft = review.status.status === 'draft';
  const held = useHeldFiles(isDraft ? undefined : planId);
  async function send(
    { reason }: { reason: string },
    { write, version }: Sending<unknown>,
  ): Promise<string> {
    const body = { reason, status: version === 'draft' ? ('draft' as const) : undefined };
    await write.POST('/api/plans/{planId}/abort', { params: { path: { planId } }, body });
    return 'The plan is aborted.';
  }
  return (
    <ActionDialog
      name="abort"
      label="Abort"
      title={`Abort ${planTitle(review.plan)}`}
      confirm="Abort plan"
      isDestructive
      initial={{ reason: '' }}
      subject={{
        version: review.status.status,
        facts: { Status: PLAN_STATUSES[review.status.status].label },
      }}
      isBlocked={held.isLoading}
      send={send}
    >
      {(form) => (
        <>
          <Text size="sm">
            {isDraft
              ? 'No money has moved, and none will: an aborted plan can never be executed.'
              : `Its payments are cancelled and their money goes back to ${account}. Its swaps, transfers and loans stand.`}
          </Text>
          {Boolean(held.data?.length) && (
            <Notice tone="warning" title="The bank may have these payments already">
              The plan has a held file. Aborting tells the bank nothing, so ask it first.
            </Notice>
          )}
          <TextField form={form} path="reason" label="Reason (optional)" data-autofocus />
        </>
      )}
    </ActionDialog>
  );
}
