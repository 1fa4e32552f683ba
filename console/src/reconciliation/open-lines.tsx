import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import { useBankAccount } from '../api/lookups';
import type { Line } from '../api/types';
import { formatDay } from '../format/dates';
import { bankAccountTitle } from '../format/text';
import { Amount } from '../ui/amount';
import { PagedTable } from '../ui/lists/paged-table';
import { type Column, Detail } from '../ui/lists/table';
import { Status } from '../ui/status';
import { useSearch } from '../ui/use-search';
import { explanationOf, lineTitle } from './line-words';
import { UNASSIGNED } from './statement-words';

function LineName({ line }: { line: Line }): ReactNode {
  const { bankAccountId, lineId, counterparty, text, bookedOn, endToEndId } = line;
  const bankAccount = useBankAccount(bankAccountId);
  const where = bankAccountId ? bankAccount && bankAccountTitle(bankAccount) : endToEndId;
  return (
    <>
      {bankAccountId ? (
        <Link
          className="row-link"
          to="/reconciliation/$bankAccountId"
          params={{ bankAccountId }}
          search={{ line: lineId }}
        >
          {lineTitle(line)}
        </Link>
      ) : (
        <>
          <Link className="row-link" to="/reconciliation" search={UNASSIGNED}>
            {lineTitle(line)}
          </Link>{' '}
          <Status tone="warning" label="Unassigned" />
        </>
      )}
      <Detail>{counterparty && text}</Detail>
      <Detail>{explanationOf(line)}</Detail>
      <Detail>{[formatDay(bookedOn), where].filter(Boolean).join(' · ')}</Detail>
    </>
  );
}

const COLUMNS: Column<Line>[] = [
  { header: 'Line', cell: (line) => <LineName line={line} /> },
  {
    header: 'Open',
    kind: 'amount',
    cell: ({ asset, open }) => <Amount asset={asset} amount={open} />,
  },
];

/** Of all statements. A line of no bank account leads to its statement, which is assigned first. */
export function OpenLines(): ReactNode {
  const [{ cursor }] = useSearch();
  return (
    <PagedTable
      label="Open lines"
      query={useApi('get', '/api/bank/lines', { params: { query: { open: 'true', cursor } } })}
      columns={COLUMNS}
      keyOf={({ lineId }) => lineId}
      empty="No line is open."
    />
  );
}
