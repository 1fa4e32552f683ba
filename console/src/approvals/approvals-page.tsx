import { Stack } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, bodyOf, useApi } from '../api/client';
import { readList } from '../api/lookups';
import type { Me, Page as ListPage, Plan } from '../api/types';
import { formatDay } from '../format/dates';
import { stepsInWords } from '../plans/plan-words';
import { payoutsOf } from '../plans/step-amounts';
import { may, useMe } from '../session/session';
import { ChoiceFilter, Filters } from '../ui/lists/filters';
import { PagedTable } from '../ui/lists/paged-table';
import type { Column } from '../ui/lists/table';
import { Page } from '../ui/page';
import { type StatusWords, statusChoices } from '../ui/status';
import { choiceIn, useSearch } from '../ui/use-search';
import { ViewTabs } from '../ui/view-tabs';
import { PROPOSAL_STATUSES } from './proposal-words';
import { TASK_COLUMNS, type Task, planTask, proposalTask } from './task';

// Fewer than in other lists, since each plan comes with all its steps.
const PLANS_A_PAGE = 25;

export function ApprovalsPage(): ReactNode {
  return (
    <Page title="Approvals" about="Plans and proposals that need a second person.">
      <ViewTabs
        views={{
          mine: { label: 'Waiting for me', content: <Queue /> },
          proposals: { label: 'All proposals', content: <Proposals /> },
        }}
      />
    </Page>
  );
}

const isUrgent = ({ steps }: Plan): boolean =>
  steps.some(
    (step) => step.type === 'pay' && (step.priority === 'urgent' || step.priority === 'instant'),
  );

function queuedPlanTask(plan: Plan): Task {
  const { steps, account, executionDate } = plan;
  const { totals, unknownCount } = payoutsOf(steps);
  const kind: StatusWords = isUrgent(plan)
    ? { label: 'Urgent', tone: 'warning' }
    : { label: 'Plan', tone: 'busy' };
  return planTask(plan, kind, totals, [
    `${stepsInWords(steps)} from ${account}`,
    executionDate && `To be paid on ${formatDay(executionDate)}`,
    unknownCount > 0 && 'It also pays what a swap buys',
  ]);
}

/** Proposals have no date to wait for, so they come straight after the urgent plans. */
async function readQueue(me: Me, cursor: string | undefined): Promise<ListPage<Task>> {
  const [{ data: plans, nextCursor }, proposals] = await Promise.all([
    bodyOf(
      api.GET('/api/plans', { params: { query: { awaiting: 'me', cursor, limit: PLANS_A_PAGE } } }),
    ),
    cursor
      ? []
      : readList(
          (page) =>
            api.GET('/api/proposals', { params: { query: { ...page, status: 'pending' } } }),
          { fits: ({ awaiting }) => awaiting.some(({ id }) => id === me.actor.id) },
        ),
  ]);
  const data = [
    ...plans.filter(isUrgent).map(queuedPlanTask),
    ...proposals.toReversed().map((proposal) => proposalTask(proposal)),
    ...plans.filter((plan) => !isUrgent(plan)).map(queuedPlanTask),
  ];
  return { data, nextCursor };
}

function Queue(): ReactNode {
  const [me, [{ cursor }]] = [useMe(), useSearch()];
  const query = useQuery({
    queryKey: ['queue', cursor, me],
    queryFn: () => readQueue(me, cursor),
    placeholderData: keepPreviousData,
    refetchInterval: 30_000,
  });
  const empty = !me.controls.secondPerson
    ? 'No approval is required here. An admin can change that under Policy.'
    : may(me, 'approve')
      ? 'Nothing waits for your approval.'
      : 'Only an approver is asked for approvals.';
  return (
    <PagedTable
      label="Waiting for me"
      query={query}
      columns={TASK_COLUMNS}
      keyOf={(_, index) => index}
      empty={empty}
    />
  );
}

function Proposals(): ReactNode {
  const [{ status, cursor }] = useSearch();
  const query = useApi(
    'get',
    '/api/proposals',
    { params: { query: { status: choiceIn(PROPOSAL_STATUSES, status), cursor } } },
    { placeholderData: keepPreviousData },
  );
  const data = query.data && {
    ...query.data,
    data: query.data.data.map((proposal) =>
      proposalTask(proposal, PROPOSAL_STATUSES[proposal.status]),
    ),
  };
  return (
    <Stack gap="md">
      <Filters names={['status']}>
        <ChoiceFilter
          name="status"
          label="Status"
          all="Any status"
          choices={statusChoices(PROPOSAL_STATUSES)}
        />
      </Filters>
      <PagedTable
        label="Proposals"
        query={{ ...query, data }}
        columns={TASK_COLUMNS.with(0, { ...(TASK_COLUMNS[0] as Column<Task>), header: 'Status' })}
        keyOf={(_, index) => index}
        empty="No proposals."
      />
    </Stack>
  );
}
