import { Group, Stack } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, useApi } from '../api/client';
import type { BankAccount, Schemas } from '../api/types';
import { daysOf, formatDay } from '../format/dates';
import { inWords } from '../format/text';
import { NO_WORDS } from '../reconciliation/line-words';
import { Amount } from '../ui/amount';
import { AS_CSV, DownloadButton, FOR_EXCEL } from '../ui/download';
import { DayFilters, Filters } from '../ui/lists/filters';
import { PagedTable } from '../ui/lists/paged-table';
import { type Column, Detail } from '../ui/lists/table';
import { type Search, useSearch } from '../ui/use-search';

type Row = Schemas['JournalRowView'];

const KINDS: Partial<Record<Row['kind'], string>> = {
  settlement: 'Payment',
  open: 'Not explained yet',
};

const COLUMNS: Column<Row>[] = [
  { header: 'Day', kind: 'snug', wideOnly: true, cell: ({ date }) => formatDay(date) },
  {
    header: 'What',
    cell: ({ lineId, kind, date, counterparty, text, code }) => (
      <>
        <Link
          className="row-link"
          to="."
          search={(search: Search) => ({ ...search, line: lineId })}
          state
          resetScroll={false}
        >
          {counterparty ?? text ?? NO_WORDS}
        </Link>
        <Detail>
          {[KINDS[kind] ?? inWords(kind), counterparty && text].filter(Boolean).join(' · ')}
        </Detail>
        <Detail narrowOnly>
          {formatDay(date)} · {code ?? 'No code'}
        </Detail>
      </>
    ),
  },
  {
    header: 'Code',
    kind: 'share',
    wideOnly: true,
    cell: ({ code }) => code ?? <span className="muted">None</span>,
  },
  {
    header: 'Amount',
    kind: 'amount',
    cell: ({ asset, amount }) => <Amount asset={asset} amount={amount} />,
  },
];

/** The statement, explained, as the accounting system gets it. */
export function Journal({ bankAccount }: { bankAccount: BankAccount }): ReactNode {
  const [{ from, to, cursor }] = useSearch();
  const query = useApi(
    'get',
    '/api/bank-accounts/{bankAccountId}/journal',
    {
      params: {
        path: { bankAccountId: bankAccount.bankAccountId },
        query: { ...daysOf({ from, to }), cursor },
      },
    },
    { placeholderData: keepPreviousData },
  );
  return (
    <Stack gap="sm">
      <Group justify="space-between" gap="xs">
        <Filters names={['from', 'to']}>
          <DayFilters />
        </Filters>
        <DownloadJournal bankAccount={bankAccount} from={from} to={to} />
      </Group>
      <PagedTable
        label="Journal"
        query={query}
        columns={COLUMNS}
        keyOf={(_, index) => index}
        empty={from || to ? 'No line is of these days.' : 'No lines yet.'}
      />
    </Stack>
  );
}

/** Both days are included. */
export function DownloadJournal({
  bankAccount,
  from,
  to,
  label,
}: {
  bankAccount: BankAccount;
  from?: string;
  to?: string;
  label?: string;
}): ReactNode {
  const { bankAccountId, asset, IBAN, accountNumber } = bankAccount;
  const params = { path: { bankAccountId }, query: { ...daysOf({ from, to }), ...FOR_EXCEL } };
  return (
    <DownloadButton
      label={label}
      fileName={`${['journal', IBAN ?? accountNumber, asset, from, to].filter(Boolean).join('_')}.csv`}
      read={() => api.GET('/api/bank-accounts/{bankAccountId}/journal', { params, ...AS_CSV })}
    />
  );
}
