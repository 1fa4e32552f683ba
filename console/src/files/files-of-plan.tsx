import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import { Section } from '../ui/page';
import { PagedTable } from '../ui/lists/paged-table';
import { useSearch } from '../ui/use-search';
import { FILE_COLUMNS } from './file-columns';
import { HeldFilesNotice } from './held-files-notice';

export function FilesOfPlan({ planId }: { planId: string }): ReactNode {
  const [{ cursor }] = useSearch();
  const files = useApi('get', '/api/bank/files', { params: { query: { planId, cursor } } });
  return (
    <Section title="Bank files">
      {files.data?.data.some(({ held }) => held) && <HeldFilesNotice />}
      <PagedTable
        label="Bank files"
        query={files}
        columns={FILE_COLUMNS}
        keyOf={({ fileId }) => fileId}
        empty="None."
      />
    </Section>
  );
}
