import { Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { api, bodyOf, fileBody } from '../api/client';
import { problemIn } from '../api/errors';
import { ActionError } from '../forms/action-error';
import { FileDrop } from '../forms/file-drop';
import { useAction } from '../forms/use-action';
import { useMay } from '../session/session';
import { type UploadResult, UploadResults } from './upload-results';

/** A file that the API cannot read holds up no other. Any other failure stops the upload. */
async function upload(file: File): Promise<UploadResult[]> {
  try {
    if (/\.zip$/i.test(file.name)) {
      return (await bodyOf(api.POST('/api/bank/archives', fileBody(file, 'application/zip'))))
        .messages;
    }
    const { items, ...message } = await bodyOf(
      api.POST('/api/bank/messages', fileBody(file, 'application/xml')),
    );
    const outcomes = { applied: 0, ignored: 0, unmatched: 0 };
    for (const { outcome } of items) outcomes[outcome] += 1;
    return [{ ...message, name: file.name, outcomes }];
  } catch (error) {
    const problem = problemIn(error);
    // The key belonged to an earlier file whose answer was lost. Messages never count twice.
    if (problem?.error === 'idempotency_key_reused') return upload(file);
    if (problem?.status !== 400 && problem?.status !== 413) throw error;
    return [{ name: file.name, error: problem.detail }];
  }
}

export function UploadStatements(): ReactNode {
  const { run, isRunning, error } = useAction();
  const [results, setResults] = useState<UploadResult[]>([]);
  if (!useMay('upload')) return null;

  async function uploadAll(files: File[]): Promise<undefined> {
    setResults([]);
    for (const file of files.toSorted((one, other) => one.name.localeCompare(other.name))) {
      const more = await upload(file);
      setResults((earlier) => [...earlier, ...more]);
    }
  }
  return (
    <Stack gap="xs">
      <FileDrop
        label={isRunning ? 'Uploading…' : 'Upload statements'}
        hint="The bank's camt or status files, as XML or ZIP. They settle the payments that they name, and never count twice."
        accept=".xml,.zip"
        multiple
        onFiles={(files) => void run(() => uploadAll(files))}
      />
      <UploadResults results={results} />
      <ActionError error={error} />
    </Stack>
  );
}
