import { Stack } from '@mantine/core';
import { type ReactNode, useRef, useState } from 'react';
import type { Write } from '../api/attempt';
import { bodyOf, fileBody } from '../api/client';
import { problemIn } from '../api/errors';
import { refusalInWords } from '../api/refusal-words';
import { firstFewOf } from '../format/text';
import { ActionError } from '../forms/action-error';
import { FileDrop } from '../forms/file-drop';
import { useAction } from '../forms/use-action';
import { useMay } from '../session/session';
import { Notice } from '../ui/notice';
import { type UploadResult, UploadResults } from './upload-results';

/** A file that the API cannot read holds up no other. Any other failure stops the upload. */
async function upload(file: File, write: Write): Promise<UploadResult[]> {
  try {
    if (/\.zip$/i.test(file.name)) {
      const { messages } = await bodyOf(
        write.POST('/api/bank/archives', fileBody(file, 'application/zip')),
      );
      return messages.length > 0
        ? messages
        : [{ name: file.name, error: "It holds none of a bank's files." }];
    }
    const { items, ...message } = await bodyOf(
      write.POST('/api/bank/messages', fileBody(file, 'application/octet-stream')),
    );
    const outcomes = { applied: 0, ignored: 0, unmatched: 0 };
    for (const { outcome } of items) outcomes[outcome] += 1;
    return [{ ...message, name: file.name, outcomes }];
  } catch (error) {
    const problem = problemIn(error);
    if (problem?.status !== 400 && problem?.status !== 413) throw error;
    return [{ name: file.name, error: refusalInWords(problem) }];
  }
}

/** A later file may bring the page that a statement lacked. */
function withNewerStatements(earlier: UploadResult[], later: UploadResult[]): UploadResult[] {
  const newer = new Map(
    later.flatMap(({ statements = [] }) => statements).map((one) => [one.statementId, one]),
  );
  return earlier.map((result) => ({
    ...result,
    statements: result.statements?.map((one) => newer.get(one.statementId) ?? one),
  }));
}

export function UploadStatements(): ReactNode {
  const { run, isRunning, failure } = useAction();
  const [results, setResults] = useState<UploadResult[]>([]);
  const waiting = useRef<File[]>([]);
  const [leftOut, setLeftOut] = useState<File[]>([]);
  if (!useMay('upload')) return null;

  async function uploadWaiting(write: Write): Promise<undefined> {
    setResults([]);
    setLeftOut([]);
    try {
      for (let file = waiting.current.shift(); file; file = waiting.current.shift()) {
        const more = await upload(file, write);
        setResults((earlier) => [...withNewerStatements(earlier, more), ...more]);
      }
    } finally {
      setLeftOut(waiting.current.splice(0));
    }
  }
  /** An upload that is under way goes on to these. A disabled input would leave a dropped file for the browser to open. */
  function add(files: File[]): void {
    waiting.current.push(...files.toSorted((one, other) => one.name.localeCompare(other.name)));
    void run(uploadWaiting);
  }
  return (
    <Stack gap="xs">
      <FileDrop
        label={isRunning ? 'Uploading…' : 'Upload statements'}
        hint="The bank's camt, MT940, BAI2 or status files, alone or in a ZIP. They settle the payments that they name, and never count twice."
        multiple
        onFiles={add}
      />
      <UploadResults results={results} />
      <ActionError failure={failure} />
      {leftOut.length > 0 && (
        <Notice tone="warning">Not uploaded: {firstFewOf(leftOut.map(({ name }) => name))}.</Notice>
      )}
    </Stack>
  );
}
