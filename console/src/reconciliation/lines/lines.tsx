import { Checkbox, Group, Stack } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, useApi } from '../../api/client';
import type { BankAccount, Line } from '../../api/types';
import { formatAmount } from '../../format/amounts';
import { daysOf, formatDay } from '../../format/dates';
import { useMay } from '../../session/session';
import { Amount } from '../../ui/amount';
import { AS_CSV, DownloadButton, FOR_EXCEL } from '../../ui/download';
import { DayFilters, Filters, TextFilter } from '../../ui/lists/filters';
import { PagedTable } from '../../ui/lists/paged-table';
import { type Column, Detail } from '../../ui/lists/table';
import { Status } from '../../ui/status';
import { type Search, useSearch } from '../../ui/use-search';
import { explanationOf, isOpen, lineStatus, lineTitle } from '../line-words';
import { SeveralLines } from './several-lines';
import { BestSuggestion } from './suggestion';

// Each open line asks for its own suggestions.
const LINES_A_PAGE = 25;

function LineName({ line }: { line: Line }): ReactNode {
  const maySuggest = useMay('reconcile') && isOpen(line);
  return (
    <>
      <Link
        className="row-link"
        to="."
        search={(search: Search) => ({ ...search, line: line.lineId })}
        state
        resetScroll={false}
      >
        {lineTitle(line)}
      </Link>
      <Detail>{line.counterparty && line.text}</Detail>
      <Detail>{explanationOf(line)}</Detail>
      <Detail narrowOnly>
        {formatDay(line.bookedOn)} <Status {...lineStatus(line)} />
      </Detail>
      {maySuggest && <BestSuggestion line={line} />}
    </>
  );
}

const COLUMNS: Column<Line>[] = [
  { header: 'Day', kind: 'snug', wideOnly: true, cell: ({ bookedOn }) => formatDay(bookedOn) },
  { header: 'Line', cell: (line) => <LineName line={line} /> },
  {
    header: 'Status',
    kind: 'snug',
    wideOnly: true,
    cell: (line) => <Status {...lineStatus(line)} />,
  },
  {
    header: 'Amount',
    kind: 'amount',
    cell: (line) => (
      <>
        <Amount asset={line.asset} amount={line.amount} />
        {isOpen(line) && line.open !== line.amount && (
          <Detail>{formatAmount(line.open)} open</Detail>
        )}
      </>
    ),
  },
];

export function Lines(props: { bankAccount: BankAccount; openOnly?: true }): ReactNode {
  const { bankAccount, openOnly } = props;
  const [{ q, from, to, cursor, ticked }, change] = useSearch();
  const { bankAccountId } = bankAccount;
  const filter = {
    bankAccountId,
    open: openOnly && ('true' as const),
    q: q?.trim() || undefined,
    ...daysOf({ from, to }),
  };
  const query = useApi(
    'get',
    '/api/bank/lines',
    { params: { query: { ...filter, cursor, limit: LINES_A_PAGE } } },
    { placeholderData: keepPreviousData },
  );
  const lines = query.data?.data ?? [];
  // Only lines that are on show count, so one that has been cleared drops out by itself.
  const chosen = lines.filter(({ lineId }) => ticked?.includes(lineId));
  const choose = (next: Line[]): void =>
    change({ ticked: next.map(({ lineId }) => lineId).join('.') });
  const mayChoose = useMay('reconcile') && openOnly;

  return (
    <Stack gap="sm">
      <Group justify="space-between" gap="xs">
        <Filters names={['q', 'from', 'to']}>
          <TextFilter name="q" label="Search party or text" />
          <DayFilters />
        </Filters>
        <Group gap="xs">
          {mayChoose && <SeveralLines bankAccount={bankAccount} lines={chosen} />}
          <DownloadButton
            fileName="statement-lines.csv"
            read={() =>
              api.GET('/api/bank/lines', {
                params: { query: { ...filter, ...FOR_EXCEL } },
                ...AS_CSV,
              })
            }
          />
        </Group>
      </Group>
      <PagedTable
        label="Statement lines"
        query={query}
        columns={mayChoose ? [tickColumn(lines, chosen, choose), ...COLUMNS] : COLUMNS}
        keyOf={({ lineId }) => lineId}
        empty={
          q || from || to
            ? 'No line fits these filters.'
            : openOnly
              ? 'No line is open.'
              : 'No lines yet.'
        }
      />
    </Stack>
  );
}

function tickColumn(lines: Line[], chosen: Line[], choose: (lines: Line[]) => void): Column<Line> {
  const areAllChosen = chosen.length === lines.length;
  const toggle = (line: Line): void =>
    choose(chosen.includes(line) ? chosen.filter((other) => other !== line) : [...chosen, line]);
  return {
    header: 'Chosen',
    kind: 'snug',
    control: (
      <Checkbox
        size="xs"
        aria-label="Choose every line"
        checked={areAllChosen}
        onChange={() => choose(areAllChosen ? [] : lines)}
      />
    ),
    cell: (line) => (
      <Checkbox
        size="xs"
        mt={2}
        aria-label={`Choose ${lineTitle(line)}`}
        checked={chosen.includes(line)}
        onChange={() => toggle(line)}
      />
    ),
  };
}
