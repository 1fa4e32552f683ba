import { Button } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { DownloadIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { bodyOf } from '../api/client';
import { causeOf } from '../api/refusal-words';
import { warn } from './toasts';

export const AS_CSV = {
  headers: { Accept: 'text/csv' },
  parseAs: 'blob',
} as const;
/** Without this mark at its start, Excel garbles every letter beyond ASCII. */
export const FOR_EXCEL = { bom: 'true' } as const;
const TIME_TO_START_SAVING_MS = 60_000;

export function saveFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), TIME_TO_START_SAVING_MS);
}

interface DownloadProps {
  label?: string;
  fileName: string;
  read: () => Promise<{ data?: Blob }>;
}

export function DownloadButton({ label = 'Export CSV', fileName, read }: DownloadProps): ReactNode {
  const download = useMutation({
    networkMode: 'always',
    mutationFn: async () => saveFile(fileName, await bodyOf(read())),
    onError: (error) => warn('Nothing was downloaded', causeOf(error)),
  });
  return (
    <Button
      variant="default"
      leftSection={<DownloadIcon size={14} />}
      loading={download.isPending}
      onClick={() => download.mutate()}
    >
      {label}
    </Button>
  );
}
