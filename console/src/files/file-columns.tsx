import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useBankAccount } from '../api/lookups';
import type { BankFile } from '../api/types';
import { formatTotals, moneyIn } from '../format/amounts';
import { formatDay } from '../format/dates';
import { bankAccountTitle, counted } from '../format/text';
import { Totals } from '../ui/amount';
import { Status, type StatusWords } from '../ui/status';
import { type Column, Detail } from '../ui/lists/table';
import { FileActions } from './file-actions';

export const FILE_STATUSES: Record<BankFile['status'], StatusWords> = {
  queued: { label: 'Queued', tone: 'busy' },
  submitted: { label: 'Sent or released' },
  cancelled: { label: 'Cancelled' },
};

function statusOf({ held, status }: BankFile): StatusWords {
  return held ? { label: 'Held', tone: 'warning' } : FILE_STATUSES[status];
}

function FileName({ file }: { file: BankFile }): ReactNode {
  const payer = useBankAccount(file.bankAccountId);
  const route = !file.held && file.connection && ` · by connection ${file.connection}`;
  return (
    <>
      <Link to="/payments" search={{ fileId: file.fileId }} style={{ fontWeight: 500 }}>
        {counted(file.count, 'payment')} on {formatDay(file.executionDate)}
      </Link>
      <Detail>
        {payer ? bankAccountTitle(payer) : 'Default bank accounts'}
        {route}
      </Detail>
      {file.held && (
        <Detail>
          {file.status === 'queued' ? 'Not sent from here' : 'Sent, but not confirmed'}. The bank
          may have it.
        </Detail>
      )}
      {file.lastError && (
        <Detail>
          <Status tone="bad" label="Sending failed" /> {file.lastError}
        </Detail>
      )}
      <Detail narrowOnly>
        {' '}
        <Status {...statusOf(file)} /> {formatTotals(moneyIn(file.totals))}
      </Detail>
    </>
  );
}

export const FILE_COLUMNS: Column<BankFile>[] = [
  { header: 'File', cell: (file) => <FileName file={file} /> },
  {
    header: 'Status',
    kind: 'snug',
    wideOnly: true,
    cell: (file) => <Status {...statusOf(file)} />,
  },
  {
    header: 'Total',
    kind: 'amount',
    wideOnly: true,
    cell: ({ totals }) => <Totals totals={moneyIn(totals)} />,
  },
  { header: 'Actions', kind: 'controls', cell: (file) => <FileActions file={file} /> },
];
