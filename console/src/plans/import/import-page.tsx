import { Stack, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import template from '../../../../examples/payments.csv?url';
import { FileDrop } from '../../forms/file-drop';
import { Loaded } from '../../ui/loaded';
import { PreparersPage } from '../editor/preparers-page';
import { ChoiceNotices } from './choice-notices';
import { Faults, FirstFault } from './faults';
import { ImportedPayments, startsAsBatch } from './imported-payments';
import { ImportedPlans } from './imported-plans';
import { type Choices, NO_CHOICES, type Upload, readPaymentList, uploadOf } from './read-list';
import { type ChoicesProps, ReadingChoices } from './reading-choices';

export function ImportPage(): ReactNode {
  const [upload, setUpload] = useState<Upload & { chosenAt: number }>();
  const [choices, setChoices] = useState<Choices>(NO_CHOICES);

  async function choose(file: File): Promise<void> {
    const chosen = await uploadOf(file);
    // Another file may have the same name, so only the sheet is kept, which the page always names.
    const { sheet } = choices;
    setChoices({ ...NO_CHOICES, ...(chosen.name === upload?.name && { sheet }) });
    setUpload({ ...chosen, chosenAt: Date.now() });
  }
  return (
    <PreparersPage title="Import payments">
      <Stack gap={24} maw={880}>
        <FileDrop
          label={upload?.name ?? 'Choose or drop a spreadsheet or a pain.001'}
          hint={
            upload
              ? 'Choose or drop another, or this one again once you have mended it.'
              : 'CSV or Excel, with up to 1,000 payments. It needs columns for name, account and amount. Or the pain.001 that your ERP writes.'
          }
          accept=".csv,.txt,.tsv,.xlsx,.xml"
          onFiles={([file]) => file && void choose(file)}
        />
        {upload ? (
          <PaymentList
            key={upload.chosenAt}
            upload={upload}
            choices={choices}
            onChange={setChoices}
          />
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

function PaymentList({
  upload,
  choices,
  onChange,
}: { upload: Upload & { chosenAt: number } } & Omit<ChoicesProps, 'reading'>): ReactNode {
  const reading = useQuery({
    queryKey: ['payment-list', upload.chosenAt, choices],
    queryFn: () => readPaymentList(upload, choices),
    placeholderData: keepPreviousData,
    staleTime: 'static',
  });
  const [shared, isCurrent] = [{ choices, onChange }, !reading.isPlaceholderData];
  return (
    <Loaded query={reading}>
      {(read) => (
        <>
          <FirstFault faults={read.faults} isXml={upload.isXml} />
          <ChoiceNotices reading={read} {...shared} />
          {!upload.isXml && <ReadingChoices reading={read} {...shared} />}
          {read.payments && (
            <ImportedPayments
              key={`${read.payments.account} ${read.payments.executionDate} ${startsAsBatch(read.payments)}`}
              formName={`import ${upload.checksum}`}
              imported={read.payments}
              isCurrent={isCurrent}
            />
          )}
          {read.order && <ImportedPlans order={read.order} isCurrent={isCurrent} />}
          {read.faults.length > 0 && (
            <Faults faults={read.faults} isXml={upload.isXml} {...shared} />
          )}
        </>
      )}
    </Loaded>
  );
}
