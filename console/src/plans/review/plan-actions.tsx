import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { api, bodyOf } from '../../api/client';
import { problemIn } from '../../api/errors';
import { useBankAccounts } from '../../api/lookups';
import { counted } from '../../format/text';
import { ActionDialog } from '../../forms/action-dialog';
import { TextField } from '../../forms/fields';
import { useMay } from '../../session/session';
import type { Standing } from '../approval-standing';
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
      {isDraft && standing?.mayExecute && <Execute review={review} />}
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

function Execute({ review }: { review: Review }): ReactNode {
  const { planId, planHash, steps, account } = review.plan;
  const pays = steps.some(({ type }) => type === 'pay');
  async function send(): Promise<string> {
    const { payments } = await bodyOf(
      api.POST('/api/plans/{planId}/execute', { params: { path: { planId } }, body: { planHash } }),
    );
    return pays
      ? `Executed. ${counted(payments.length, 'payment')} queued for the bank.`
      : 'Executed.';
  }
  return (
    <ActionDialog
      name="execute"
      label="Execute"
      title={`Execute ${planTitle(review.plan)}`}
      confirm={pays ? 'Execute and pay' : 'Execute and book'}
      button={{ variant: 'filled' }}
      size="lg"
      initial={{}}
      isBlocked={review.isChecking || problemIn(review.failure)?.status === 422}
      send={send}
    >
      {() => (
        <>
          <Text size="sm">
            This books {stepsInWords(steps)} on <strong>{account}</strong> now, all or nothing.
            {pays &&
              ' A payment cannot be called back once its file has gone to the bank, which may be at once.'}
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
      send={send}
    >
      {(form) => (
        <>
          <Text size="sm">
            {review.status.status === 'draft'
              ? 'No money has moved, and none will: an aborted plan can never be executed.'
              : `Its payments are cancelled and their money goes back to ${account}. Its swaps, transfers and loans stand.`}
          </Text>
          <TextField form={form} path="reason" label="Reason (optional)" data-autofocus />
        </>
      )}
    </ActionDialog>
  );
}
