import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { useBankAccounts } from '../../api/lookups';
import { useHeldFiles } from '../../files/use-held-files';
import { ActionDialog } from '../../forms/action-dialog';
import { TextField } from '../../forms/fields';
import { useMay } from '../../session/session';
import { Notice } from '../../ui/notice';
import type { Standing } from '../approval-standing';
import { ExecuteDialog } from '../execute/execute-dialog';
import { Checks } from './plan-checks';
import { PlanTotals, payersOf } from './plan-totals';
import { planTitle, stepsInWords } from '../plan-words';
import type { Review } from './use-review';

export function PlanActions({
  review,
  standing,
}: {
  review: Review;
  standing?: Standing;
}): ReactNode {
  const { status, payments = [] } = review.status;
  const isDraft = status === 'draft';
  const isAllUnsent =
    status === 'pending' && payments.every((one) => ['queued', 'cancelled'].includes(one.status));
  return (
    <>
      {useMay('stop') && (isDraft || isAllUnsent) && <Abort review={review} />}
      {isDraft && standing?.mayApprove && <Approve review={review} isNext={standing.missing > 0} />}
      {isDraft && standing?.mayExecute && <ExecuteDialog review={review} />}
    </>
  );
}

function Approve({ review, isNext }: { review: Review; isNext: boolean }): ReactNode {
  const { planId, planHash } = review.plan;
  const bankAccounts = useBankAccounts().data;
  async function send(): Promise<string> {
    // The API refuses if others would pay by now than those that are on show.
    const shown = payersOf(review, bankAccounts ?? []);
    const bankAccountIds = shown.flatMap(({ bankAccount }) => bankAccount?.bankAccountId ?? []);
    const body = { planHash, bankAccountIds };
    await api.POST('/api/plans/{planId}/approve', { params: { path: { planId } }, body });
    return 'Approved. No money has moved.';
  }
  return (
    <ActionDialog
      name="approve"
      label="Approve"
      title={`Approve ${planTitle(review.plan)}`}
      confirm="Approve plan"
      button={{ variant: isNext ? 'filled' : 'default' }}
      size="lg"
      initial={{}}
      isBlocked={review.isChecking || !bankAccounts}
      send={send}
    >
      {() => (
        <>
          <Text size="sm">
            Approving moves no money. You vouch for its {stepsInWords(review.plan.steps)} and for
            the bank accounts below. If another bank account would pay, your approval lapses.
          </Text>
          <PlanTotals review={review} />
          <Checks review={review} />
        </>
      )}
    </ActionDialog>
  );
}

function Abort({ review }: { review: Review }): ReactNode {
  const { planId, account } = review.plan;
  const isDraft = review.status.status === 'draft';
  const held = useHeldFiles(isDraft ? undefined : planId);
  async function send(body: { reason: string }): Promise<string> {
    await api.POST('/api/plans/{planId}/abort', { params: { path: { planId } }, body });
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
