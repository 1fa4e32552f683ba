import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { api, bodyOf, useApi } from '../api/client';
import type { BankFile } from '../api/types';
import { isWithheld } from '../api/withheld';
import { formatTotals, moneyIn } from '../format/amounts';
import { formatDay, formatTime } from '../format/dates';
import { counted } from '../format/text';
import { ActionDialog } from '../forms/action-dialog';
import type { Subject } from '../forms/subject';
import type { Sending } from '../forms/use-action-form';
import { useMay, useMe } from '../session/session';
import { saveFile } from '../ui/download';
import { Notice } from '../ui/notice';
import { statusOfFile } from './file-words';
import { RefundedPayments, useRefundedIn } from './refunded-payments';
import { usePayerOf, type Payer } from './use-payer';

export function FileActions({ file }: { file: BankFile }): ReactNode {
  const [mayRelease, { roles }] = [useMay('release'), useMe()];
  const seesPayrolls = roles?.some((role) => role === 'approver' || role === 'payroll');
  const payments = useApi(
    'get',
    '/api/payments',
    { params: { query: { fileId: file.fileId, limit: 1 } } },
    { enabled: mayRelease && !seesPayrolls },
  );
  if (payments.data?.data.some(({ beneficiary }) => isWithheld(beneficiary)))
    return <span className="muted">Confidential</span>;
  if (!mayRelease || file.status === 'cancelled') return null;
  return file.status === 'queued' || file.held ? (
    <Release file={file} />
  ) : (
    <DownloadAgain file={file} />
  );
}

/** The one way in which a page can have a bank pay twice, so it is not a single click. */
function DownloadAgain({ file }: { file: BankFile }): ReactNode {
  const { fileId, messageId, submittedAt } = file;
  const refunded = useRefundedIn(file, `download-${fileId}`);

  async function send(): Promise<string> {
    const params = { path: { fileId } };
    const xml = await bodyOf(api.GET('/api/bank/files/{fileId}', { params, parseAs: 'blob' }));
    saveFile(`${messageId}.xml`, xml);
    return 'The copy is saved.';
  }

  return (
    <ActionDialog
      name={`download-${fileId}`}
      label="Download"
      title="Download a copy of this file"
      confirm="Download copy"
      initial={{}}
      send={send}
    >
      {() => (
        <>
          <Notice tone="warning" title="The bank may have this file already">
            It was sent or released{submittedAt && ` on ${formatTime(submittedAt)}`}. Uploading it a
            second time could pay {formatTotals(moneyIn(file.totals))} twice, so look for{' '}
            {messageId} in the bank's portal first.
          </Notice>
          <RefundedPayments query={refunded} />
        </>
      )}
    </ActionDialog>
  );
}

function subjectOf(file: BankFile, { title, details }: Payer): Subject {
  const facts = {
    Status: statusOfFile(file).label,
    Payments: String(file.count),
    Total: formatTotals(moneyIn(file.totals)),
    'Paid from': title,
    "Payer's details": details,
  };
  return { version: file.version, facts };
}

function Release({ file }: { file: BankFile }): ReactNode {
  const { fileId, messageId, connection, held } = file;
  const payer = usePayerOf(file);
  const refunded = useRefundedIn(file, `release-${fileId}`);
  async function send(_values: unknown, { write, version }: Sending<unknown>): Promise<string> {
    const { xml } = await bodyOf(
      write.POST('/api/bank/files/{fileId}/release', {
        params: { path: { fileId } },
        body: { version },
      }),
    );
    saveFile(`${messageId}.xml`, new Blob([xml], { type: 'application/xml' }));
    return "Released. Upload the file to your bank's portal, once.";
  }
  return (
    <ActionDialog
      name={`release-${fileId}`}
      label="Release"
      title={held ? 'Release this held file' : 'Release this file to the bank'}
      confirm="Release and download"
      initial={{}}
      subject={payer && subjectOf(file, payer)}
      isBlocked={!payer}
      send={send}
    >
      {() => (
        <>
          <Text size="sm">
            It holds {counted(file.count, 'payment')} of{' '}
            <strong>{formatTotals(moneyIn(file.totals))}</strong>, to be paid on{' '}
            {formatDay(file.executionDate)} from {payer?.title ?? '…'}. From now on they cannot be
            cancelled here, and the bank pays them when you upload the file to its portal.
          </Text>
          {held && (
            <Notice tone="bad" title="The bank may have this file already">
              It is held because nobody here can tell. Uploading it a second time could pay{' '}
              {formatTotals(moneyIn(file.totals))} twice, so look for {messageId} in the bank's
              portal first.
            </Notice>
          )}
          {file.status === 'submitted' && <RefundedPayments query={refunded} />}
          {connection && !held && (
            <Notice tone="warning">
              The connection {connection} would send this file by itself. If you release it, it
              never will, and the upload is up to you.
            </Notice>
          )}
        </>
      )}
    </ActionDialog>
  );
}
