import { Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useActionForm } from '../../forms/use-action-form';
import { Loaded } from '../../ui/loaded';
import { Notice } from '../../ui/notice';
import { useSearch } from '../../ui/use-search';
import { TERMS_BLAME, TermsFields, useSavePlan } from './plan-terms';
import { PreparersPage, SaveDraft } from './preparers-page';
import { type StartingPoint, blankPlan, copyOf, editOf, secondPaymentOf } from './starting-points';
import { StepList } from './step-list';
import { readStep, stepFieldAt } from './typed-step';

/** By the address's parameter, which holds the id of the plan or payment to start from. */
const ORIGINS = {
  edit: { title: 'Edit plan', read: editOf },
  copy: { title: 'Copy plan', read: copyOf },
  again: { title: 'Pay again', read: secondPaymentOf },
};

export function NewPlanPage(): ReactNode {
  const [search] = useSearch();
  const origin = (['edit', 'copy', 'again'] as const).find((name) => search[name]);
  const start = useQuery({
    queryKey: ['starting-point', origin, origin && search[origin]],
    queryFn: () => (origin ? ORIGINS[origin].read(search[origin] ?? '') : blankPlan()),
    // What has been typed must stay, whatever becomes of the earlier plan.
    staleTime: 'static',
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
  const savePlan = useSavePlan(start);
  const { form, submit, isRunning, error } = useActionForm({
    name: start.name,
    initial: start.initial,
    send: (values, { write }) => savePlan(write, values, values.steps.map(readStep)),
    blame: TERMS_BLAME,
    fieldAt: (path, values) => stepFieldAt(path, values.steps),
  });
  return (
    <form onSubmit={submit} noValidate>
      <Stack gap="lg" maw={880}>
        {start.advice && <Notice>{start.advice}</Notice>}
        <TermsFields form={form} />
        <StepList form={form} />
        <SaveDraft isRunning={isRunning} error={error} />
      </Stack>
    </form>
  );
}
