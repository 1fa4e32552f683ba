import { Button, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { bodyOf } from '../../api/client';
import { problemIn } from '../../api/errors';
import { counted } from '../../format/text';
import { DialogFormFrame } from '../../forms/dialog-form';
import { type ActionForm, useActionForm } from '../../forms/use-action-form';
import { useMe } from '../../session/session';
import { Dialog } from '../../ui/dialog';
import { Notice } from '../../ui/notice';
import { useSearch } from '../../ui/use-search';
import { planTitle, stepsInWords } from '../plan-words';
import { Payees } from '../review/payees';
import { Checks } from '../review/plan-checks';
import { subjectOfPlan } from '../review/plan-subject';
import { PlanTotals } from '../review/plan-totals';
import type { Review } from '../review/use-review';
import { RepeatQuestions } from './repeat-questions';
import { type Repeat, questionOf, stillAsked, withQuestions } from './repeats';

const NAME = 'execute';
// The dialog has more to say about these than an error could.
const EXPLAINED_REFUSALS: (string | undefined)[] = ['duplicate_payment', 'on_hold'];

export function ExecuteDialog({ review }: { review: Review }): ReactNode {
  const [search, change] = useSearch();
  const pays = review.plan.steps.some(({ type }) => type === 'pay');
  const isOnHold = useMe().onHold && pays;
  const close = (): void => change({ dialog: undefined });
  return (
    <>
      <Button
        variant={isOnHold ? 'default' : 'filled'}
        disabled={!review.trial}
        onClick={() => change({ dialog: NAME })}
      >
        {isOnHold ? 'Why it cannot be executed' : 'Execute'}
      </Button>
      <Dialog
        title={`Execute ${planTitle(review.plan)}`}
        size="lg"
        isOpen={search.dialog === NAME}
        close={close}
      >
        <ExecuteForm review={review} pays={pays} isOnHold={isOnHold} close={close} />
      </Dialog>
    </>
  );
}

interface ExecuteFormProps {
  review: Review;
  pays: boolean;
  isOnHold: boolean;
  close: () => void;
}

function ExecuteForm({ review, pays, isOnHold, close }: ExecuteFormProps): ReactNode {
  const { plan, warnings = [] } = review;
  const { planId, planHash } = plan;
  const subject = subjectOfPlan(review);
  // The answers are the form's values, so they outlive a reload and a look at an earlier payment.
  const action: ActionForm<{ repeats: Repeat[] }> = useActionForm({
    name: NAME,
    initial: { repeats: [] as Repeat[] },
    subject,
    mayVanish: true,
    async send(values, { write, version }) {
      const confirmed = stillAsked(values.repeats, warnings).filter(
        ({ isConfirmed }) => isConfirmed,
      );
      const body = { planHash, version, allowDuplicateSteps: confirmed.map(({ step }) => step) };
      try {
        const { payments } = await bodyOf(
          write.POST('/api/plans/{planId}/execute', { params: { path: { planId } }, body }),
        );
        return pays
          ? `Executed. ${counted(payments.length, 'payment')} queued for the bank.`
          : 'Executed.';
      } catch (error) {
        const duplicates = problemIn(error)?.duplicates;
        if (duplicates) setRepeats(withQuestions(confirmed, duplicates, warnings));
        throw error;
      }
    },
    onDone: close,
  });
  function setRepeats(repeats: Repeat[]): void {
    action.form.setValues({ repeats });
  }

  const repeats = stillAsked(action.form.values.repeats, warnings);
  const refusal = problemIn(action.failure?.error)?.error;
  const cannotRun = !subject || review.trial?.shortfalls.length !== 0;
  return (
    <DialogFormFrame
      action={{
        ...action,
        failure: EXPLAINED_REFUSALS.includes(refusal) ? undefined : action.failure,
      }}
      confirm={pays ? 'Execute and pay' : 'Execute and book'}
      isBlocked={isOnHold || cannotRun || repeats.some(({ isConfirmed }) => !isConfirmed)}
      close={close}
    >
      {isOnHold ? (
        <Notice tone="warning" title="This plan cannot be executed during the hold">
          Nothing is paid until the operator who runs this service ends the hold. The plan stays a
          draft and keeps its approvals. If the service was restored from a backup, check that the
          bank has not paid it already.
        </Notice>
      ) : (
        <Text size="sm">
          This books {stepsInWords(plan.steps)} on <strong>{plan.account}</strong> now, all or
          nothing.
          {pays &&
            ' A payment cannot be called back once its file has gone to the bank, which may be at once.'}
        </Text>
      )}
      <Payees review={review} />
      <PlanTotals review={review} />
      <Checks review={review} />
      {refusal === 'on_hold' && !isOnHold && (
        <Notice tone="warning" title="Your last try met the hold, and paid nothing">
          The hold has ended since.
        </Notice>
      )}
      {repeats.length > 0 && !isOnHold && (
        <RepeatQuestions
          // New questions start again at the first that has no answer.
          key={repeats.map(questionOf).join()}
          review={review}
          repeats={repeats}
          isLocked={action.isRunning}
          onChange={setRepeats}
        />
      )}
    </DialogFormFrame>
  );
}
