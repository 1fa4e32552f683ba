import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { BankFile } from '../api/types';
import { formatTotals, moneyIn } from '../format/amounts';
import { formatDay } from '../format/dates';
import { counted } from '../format/text';
import { Totals } from '../ui/amount';
import { type Column, Detail } from '../ui/lists/table';
import { Status } from '../ui/status';
import { FileActions } from './file-actions';
import { statusOfFile } from './file-words';
import { usePayerOf } from './use-payer';

function FileName({ file }: { file: BankFile }): ReactNode {
  const payer = usePayerOf(file);
  const route = !file.held && file.connection && ` · by connection ${file.connection}`;
  return (
    <>
      <Link to="/payments" search={{ fileId: file.fileId }} style={{ fontWeight: 500 }}>
        {counted(file.count, 'payment')} on {formatDay(file.executionDate)}
      </Link>
      <Detail>
        {payer && payer.title}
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
        <Status {...statusOfFile(file)} /> {formatTotals(moneyIn(file.totals))}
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
    cell: (file) => <Status {...statusOfFile(file)} />,
  },
  {
    header: 'Total',
    kind: 'amount',
    wideOnly: true,
    cell: ({ totals }) => <Totals totals={moneyIn(totals)} />,
  },
  { header: 'Actions', kind: 'controls', cell: (file) => <FileActions file={file} /> },
];
