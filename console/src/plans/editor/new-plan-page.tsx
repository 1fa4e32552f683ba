import { Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { NoAnswer } from '../../api/errors';
import { RestoredNotice } from '../../forms/form-notices';
import { useActionForm } from '../../forms/use-action-form';
import { Loaded } from '../../ui/loaded';
import { Notice } from '../../ui/notice';
import { useSearch } from '../../ui/use-search';
import { TERMS_BLAME, TermsFields, useSavePlan } from './plan-terms';
import { PreparersPage, SaveDraft } from './preparers-page';
import {
  blankPlan,
  copyOf,
  editOf,
  fundingOf,
  secondPaymentOf,
  type StartingPoint,
} from './starting-points';
import { StepList } from './step-list';
import { readStep, stepFieldAt } from './typed-step';

/** By the address's parameter, which holds the id of the plan, payment or bank account to start from. */
const ORIGINS = {
  edit: { title: 'Edit plan', read: editOf },
  copy: { title: 'Copy plan', read: copyOf },
  again: { title: 'Pay again', read: secondPaymentOf },
  fund: { title: 'Fund a bank account', read: fundingOf },
};

export function NewPlanPage(): ReactNode {
  const [search] = useSearch();
  const origin = (['edit', 'copy', 'again', 'fund'] as const).find((name) => search[name]);
  const start = useQuery({
    queryKey: ['starting-point', origin, origin && search[origin]],
    queryFn: () => (origin ? ORIGINS[origin].read(search[origin] ?? '') : blankPlan()),
    // The form keeps what has been typed, and says so if the earlier plan or payment changes.
    gcTime: 0,
    retry: false,
  });
  return (
    <PreparersPage title={origin ? ORIGINS[origin].title : 'New plan'}>
      <Loaded query={start}>{(point) => <PlanForm key={point.name} start={point} />}</Loaded>
    </PreparersPage>
  );
}

function PlanForm({ start }: { start: StartingPoint }): ReactNode {
  const savePlan = useSavePlan(start.terms);
  const action = useActionForm({
    name: start.name,
    initial: start.initial,
    subject: start.subject,
    send(values, { write, version, unanswered }) {
      // The form's own unanswered write may be what aborted the plan, and only its path knows its key.
      const replaces = version === 'draft' || unanswered.some((sent) => sent.endsWith('/replace'));
      return savePlan(
        write,
        values,
        values.steps.map(readStep),
        replaces ? start.edits : undefined,
      );
    },
    blame: TERMS_BLAME,
    fieldAt: (path, values) => stepFieldAt(path, values.steps),
  });
  // The form's own write may be the cause of the warning.
  const isUnanswered = action.failure?.error instanceof NoAnswer;
  return (
    <form onSubmit={action.submit} noValidate>
      <Stack gap="lg" maw={880}>
        {start.advice && <Notice>{start.advice}</Notice>}
        {start.warning && !isUnanswered && <Notice tone="bad">{start.warning}</Notice>}
        <RestoredNotice action={action} />
        <TermsFields form={action.form} />
        <StepList form={action.form} />
        <SaveDraft action={action} />
      </Stack>
    </form>
  );
}
