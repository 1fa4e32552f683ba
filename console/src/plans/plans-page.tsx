import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import { ChoiceFilter, Filters, TextFilter } from '../ui/lists/filters';
import { PagedTable } from '../ui/lists/paged-table';
import { Page } from '../ui/page';
import { statusChoices } from '../ui/status';
import { choiceIn, useSearch } from '../ui/use-search';
import { NewPlanButtons } from './new-plan-buttons';
import { PLAN_COLUMNS } from './plan-columns';
import { PLAN_STATUSES } from './plan-words';

// Fewer than in other lists, since each plan comes with all its steps.
const PLANS_A_PAGE = 25;
const AWAITING = { value: 'awaiting', label: 'Awaiting approval' };

export function PlansPage(): ReactNode {
  const [{ status, reference, creator, cursor }] = useSearch();
  const query = {
    status: choiceIn(PLAN_STATUSES, status),
    awaitingApproval: status === AWAITING.value ? ('true' as const) : undefined,
    reference,
    creator,
    cursor,
    limit: PLANS_A_PAGE,
    expand: 'payments' as const,
  };
  const plans = useApi(
    'get',
    '/api/plans',
    { params: { query } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Page title="Plans" actions={<NewPlanButtons />}>
      <Filters names={['status', 'reference', 'creator']}>
        <TextFilter name="reference" label="Exact reference" />
        <TextFilter name="creator" label="Stated creator" />
        <ChoiceFilter
          name="status"
          label="Status"
          all="Any status"
          choices={[AWAITING, ...statusChoices(PLAN_STATUSES)]}
        />
      </Filters>
      <PagedTable
        label="Plans"
        query={plans}
        columns={PLAN_COLUMNS}
        keyOf={({ planId }) => planId}
        empty={
          status || reference || creator
            ? 'No plan fits these filters.'
            : 'No plans yet. A plan is a list of payments and other steps that are booked together.'
        }
      />
    </Page>
  );
}
