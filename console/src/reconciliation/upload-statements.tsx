import { Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { api, bodyOf, fileBody } from '../api/client';
import { problemIn } from '../api/errors';
import { counted } from '../format/text';
import { ActionError } from '../forms/action-error';
import { FileDrop } from '../forms/file-drop';
import { useAction } from '../forms/use-action';
import { useMay } from '../session/session';
import { Notice } from '../ui/notice';
import { MESSAGE_WORDS } from './message-words';

interface Result {
  name: string;
  type?: string;
  duplicate?: boolean;
  unmatchedCount?: number;
  error?: string;
}

/** A file that the API cannot read holds up no other. Any other failure stops the upload. */
async function upload(file: File): Promise<Result[]> {
  try {
    if (/\.zip$/i.test(file.name)) {
      return (await bodyOf(api.POST('/api/bank/archives', fileBody(file, 'application/zip'))))
        .messages;
    }
    const { type, duplicate, items } = await bodyOf(
      api.POST('/api/bank/messages', fileBody(file, 'application/xml')),
    );
    const unmatchedCount = items.filter(({ outcome }) => outcome === 'unmatched').length;
    return [{ name: file.name, type, duplicate, unmatchedCount }];
  } catch (error) {
    const problem = problemIn(error);
    // The key belonged to an earlier file whose answer was lost. Messages never count twice.
    if (problem?.error === 'idempotency_key_reused') return upload(file);
    if (problem?.status !== 400 && problem?.status !== 413) throw error;
    return [{ name: file.name, error: problem.detail }];
  }
}

function resultInWords({ type = '', duplicate, unmatchedCount, error }: Result): string {
  if (error) return error;
  if (duplicate) return 'Uploaded before, so nothing changed.';
  const left = unmatchedCount ? ` ${counted(unmatchedCount, 'item')} matched no payment.` : '';
  return `Read as ${MESSAGE_WORDS[type]} (${type}).${left}`;
}

export function UploadStatements(): ReactNode {
  const { run, isRunning, error } = useAction();
  const [results, setResults] = useState<Result[]>([]);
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
      {results.length > 0 && (
        <Notice tone={results.some((result) => result.error) ? 'bad' : 'good'}>
          {results.map((result, index) => (
            <div key={index}>
              <strong>{result.name}</strong>: {resultInWords(result)}
            </div>
          ))}
        </Notice>
      )}
      <ActionError error={error} />
    </Stack>
  );
}
