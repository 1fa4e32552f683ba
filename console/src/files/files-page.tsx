import { Stack } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import type { BankFile } from '../api/types';
import { useMay } from '../session/session';
import { ChoiceFilter, Filters } from '../ui/lists/filters';
import { PagedTable } from '../ui/lists/paged-table';
import { type Column, Detail } from '../ui/lists/table';
import { Page } from '../ui/page';
import { statusChoices } from '../ui/status';
import { choiceIn, useSearch } from '../ui/use-search';
import { ViewTabs } from '../ui/view-tabs';
import { CONNECTION_COLUMNS } from './connections';
import { FILE_COLUMNS } from './file-columns';
import { FILE_STATUSES } from './file-words';
import { HeldFilesNotice } from './held-files-notice';

const COLUMNS: Column<BankFile>[] = FILE_COLUMNS.toSpliced(1, 0, {
  header: 'Id at the bank',
  wideOnly: true,
  cell: ({ messageId, planId }) => (
    <>
      {messageId}
      <Detail>
        <Link to="/plans/$planId" params={{ planId }}>
          Open its plan
        </Link>
      </Detail>
    </>
  ),
});

export function FilesPage(): ReactNode {
  return (
    <Page
      title="Bank files"
      about="Payments reach the bank in files: by a connection, or released here for its portal."
    >
      <ViewTabs
        views={{
          files: { label: 'Files', content: <Files /> },
          held: { label: 'Held', content: <HeldFiles /> },
          ...(useMay('seeAll') && {
            connections: { label: 'Connections', content: <Connections /> },
          }),
        }}
      />
    </Page>
  );
}

function Files(): ReactNode {
  const [{ status, cursor }] = useSearch();
  const query = { status: choiceIn(FILE_STATUSES, status), cursor };
  const files = useApi(
    'get',
    '/api/bank/files',
    { params: { query } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Stack gap="md">
      <Filters names={['status']}>
        <ChoiceFilter
          name="status"
          label="Status"
          all="Any status"
          choices={statusChoices(FILE_STATUSES)}
        />
      </Filters>
      {files.data?.data.some(({ held }) => held) && <HeldFilesNotice />}
      <PagedTable
        label="Bank files"
        query={files}
        columns={COLUMNS}
        keyOf={({ fileId }) => fileId}
        empty={
          status
            ? 'No file has this status.'
            : 'No files yet. Executing a plan with payments makes them.'
        }
      />
    </Stack>
  );
}

function HeldFiles(): ReactNode {
  const [{ cursor }] = useSearch();
  const files = useApi('get', '/api/bank/files', { params: { query: { held: 'true', cursor } } });
  return (
    <Stack gap="md">
      {Boolean(files.data?.data.length) && <HeldFilesNotice />}
      <PagedTable
        label="Held files"
        query={files}
        columns={COLUMNS}
        keyOf={({ fileId }) => fileId}
        empty="No file is held."
      />
    </Stack>
  );
}

function Connections(): ReactNode {
  return (
    <PagedTable
      label="Connections"
      query={useApi('get', '/api/bank/connections')}
      columns={CONNECTION_COLUMNS}
      keyOf={({ name }) => name}
      empty="No connections. Only the command line can set one up, so that nobody here can redirect payments."
    />
  );
}
