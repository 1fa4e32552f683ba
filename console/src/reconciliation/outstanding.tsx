import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import type { BankAccount } from '../api/types';
import { formatTime } from '../format/dates';
import { inWords, referenceInWords } from '../format/text';
import { Amount } from '../ui/amount';
import { PagedTable } from '../ui/lists/paged-table';
import { type Column, Detail } from '../ui/lists/table';
import { useSearch } from '../ui/use-search';
import type { Outstanding } from './line-words';

function booking({ kind, reference, counterparty, paymentId, createdAt }: Outstanding): ReactNode {
  const words =
    kind === 'move'
      ? 'An account moved to or from another bank account'
      : [inWords(kind), counterparty].filter(Boolean).join(': ');
  return (
    <>
      {paymentId ? (
        <Link to="/payments/$paymentId" params={{ paymentId }}>
          {words}
        </Link>
      ) : (
        words
      )}
      <Detail>
        {[createdAt && formatTime(createdAt), referenceInWords(reference)]
          .filter(Boolean)
          .join(' · ')}
      </Detail>
    </>
  );
}

export function OutstandingBookings({ bankAccount }: { bankAccount: BankAccount }): ReactNode {
  const { bankAccountId, asset } = bankAccount;
  const [{ cursor }] = useSearch();
  const query = useApi('get', '/api/bank-accounts/{bankAccountId}/outstanding', {
    params: { path: { bankAccountId }, query: { cursor } },
  });
  const columns: Column<Outstanding>[] = [
    { header: 'In the books, and on no statement', cell: booking },
    {
      header: 'Amount',
      kind: 'amount',
      cell: ({ amount }) => <Amount asset={asset} amount={amount} />,
    },
  ];
  return (
    <PagedTable
      label="Outstanding bookings"
      query={query}
      columns={columns}
      keyOf={(_, index) => index}
      empty="Everything in the books is on a statement."
    />
  );
}
