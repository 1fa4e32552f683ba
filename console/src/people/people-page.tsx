import { Group } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, useApi } from '../api/client';
import type { Person } from '../api/types';
import { PendingProposals } from '../approvals/second-person';
import { formatTime } from '../format/dates';
import { useMay } from '../session/session';
import { AS_CSV, DownloadButton, FOR_EXCEL } from '../ui/download';
import { PagedTable } from '../ui/lists/paged-table';
import { type Column, Detail } from '../ui/lists/table';
import { Page } from '../ui/page';
import { useSearch } from '../ui/use-search';
import { AddPerson, EditPerson, RemovePerson } from './person-dialogs';

const COLUMNS: Column<Person>[] = [
  {
    header: 'Person',
    cell: ({ personId, email, roles, groups }) => (
      <>
        <Link to="/history" search={{ subject: personId }}>
          {email}
        </Link>
        <Detail>
          {[roles.join(', '), groups.length > 0 && `in ${groups.join(', ')}`]
            .filter(Boolean)
            .join(' · ')}
        </Detail>
      </>
    ),
  },
  { header: 'Accounts', kind: 'share', cell: ({ accounts }) => accounts?.join(', ') ?? 'All' },
  {
    header: 'Last signed in',
    kind: 'snug',
    wideOnly: true,
    cell: ({ lastSignedInAt }) =>
      lastSignedInAt ? formatTime(lastSignedInAt) : <span className="muted">Never</span>,
  },
];

const ACTIONS: Column<Person> = {
  header: 'Actions',
  kind: 'controls',
  cell: (person) => (
    <Group gap="xs" justify="flex-end">
      <EditPerson person={person} />
      <RemovePerson person={person} />
    </Group>
  ),
};

export function PeoplePage(): ReactNode {
  const [[{ cursor }], mayEdit] = [useSearch(), useMay('administerAll')];
  const people = useApi(
    'get',
    '/api/people',
    { params: { query: { cursor } } },
    { placeholderData: keepPreviousData },
  );
  const actions = (
    <>
      {people.data && (
        <DownloadButton
          fileName="people.csv"
          read={() => api.GET('/api/people', { params: { query: FOR_EXCEL }, ...AS_CSV })}
        />
      )}
      {mayEdit && <AddPerson />}
    </>
  );
  return (
    <Page title="People" about="Who can sign in, and what each may do." actions={actions}>
      <PendingProposals actions={['person.add', 'person.change']} />
      <PagedTable
        label="People"
        query={people}
        columns={mayEdit ? [...COLUMNS, ACTIONS] : COLUMNS}
        keyOf={({ personId }) => personId}
        empty="Nobody."
      />
    </Page>
  );
}
