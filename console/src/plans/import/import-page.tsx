import { Stack, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import template from '../../../../examples/payments.csv?url';
import { faultInWords, fieldInWords } from '../../api/refusal-words';
import { capitalised, counted } from '../../format/text';
import { FileDrop } from '../../forms/file-drop';
import { type Column, Table } from '../../ui/lists/table';
import { Loaded } from '../../ui/loaded';
import { Notice } from '../../ui/notice';
import { Section } from '../../ui/page';
import { PreparersPage } from '../editor/preparers-page';
import { ImportedPayments } from './imported-payments';
import { type Choices, type Fault, NO_CHOICES, readSpreadsheet } from './read-spreadsheet';
import { ReadingChoices } from './reading-choices';

export function ImportPage(): ReactNode {
  const [upload, setUpload] = useState<{ file: File; chosenAt: number }>();
  return (
    <PreparersPage title="Import a spreadsheet">
      <Stack gap={24} maw={880}>
        <FileDrop
          label={upload?.file.name ?? 'Choose or drop a spreadsheet'}
          hint={
            upload
              ? 'Choose or drop another, or this one again once you have mended it.'
              : 'CSV or Excel, with up to 1,000 payments. It needs columns for name, account and amount.'
          }
          accept=".csv,.txt,.tsv,.xlsx"
          onFiles={([file]) => setUpload(file && { file, chosenAt: Date.now() })}
        />
        {upload ? (
          <Spreadsheet key={upload.chosenAt} {...upload} />
        ) : (
          <Text size="sm" c="dimmed">
            The usual English, German, French and Dutch headers are known, and you can point out any
            others. Or start from{' '}
            <a className="inline-link" href={template} download="payments.csv">
              this template
            </a>
            .
          </Text>
        )}
      </Stack>
    </PreparersPage>
  );
}

function Spreadsheet({ file, chosenAt }: { file: File; chosenAt: number }): ReactNode {
  const [choices, setChoices] = useState<Choices>(NO_CHOICES);
  const reading = useQuery({
    queryKey: ['spreadsheet', chosenAt, choices],
    queryFn: () => readSpreadsheet(file, choices),
    placeholderData: keepPreviousData,
    staleTime: 'static',
  });
  return (
    <Loaded query={reading}>
      {(read) => (
        <>
          {read.faults.length > 0 && (
            <Notice
              tone="bad"
              title={`${counted(read.faults.length, 'fault')}, so nothing was imported`}
            >
              {read.faults.slice(0, 1).map((fault) => (
                <div key={fault.message}>
                  {fault.row && `Row ${fault.row}: `}
                  {describeFault(fault)}
                </div>
              ))}
              Mend the file and choose it again, or say below how it is to be read.
            </Notice>
          )}
          <ReadingChoices reading={read} choices={choices} onChange={setChoices} />
          {read.payments ? (
            <ImportedPayments imported={read.payments} isCurrent={!reading.isPlaceholderData} />
          ) : (
            <Section title="Faults">
              <Table
                label="Faults"
                columns={FAULT_COLUMNS}
                rows={read.faults}
                keyOf={(_, index) => index}
              />
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}

/** By the option that would settle a fault. The API's own advice is for programs. */
const WAYS_OUT: Record<string, string> = {
  asset: 'Add one, or choose the currency of every row',
  columns: 'Mend the file, or choose which column holds what',
  decimal: 'Choose the decimal mark',
  encoding: 'Save the file as UTF-8, or choose its alphabet',
  sheet: 'Choose the sheet',
};

function describeFault({ row, column, path, message, cause, option = '' }: Fault): ReactNode {
  // A column that the file lacks goes by its field's name.
  const subject = path && (column ?? path) === path ? capitalised(fieldInWords(path)) : column;
  return (
    <>
      <strong>{subject ?? (row ? 'The row' : 'The file')}</strong> {faultInWords(cause ?? message)}.
      {WAYS_OUT[option] && ` ${WAYS_OUT[option]} under Columns and formats.`}
    </>
  );
}

const FAULT_COLUMNS: Column<Fault>[] = [
  { header: 'Row', kind: 'snug', cell: ({ row }) => row ?? <span className="muted">All</span> },
  { header: 'Fault', cell: describeFault },
];
