import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { formatDay } from '../format/dates';
import { capitalised } from '../format/text';
import { Amount } from '../ui/amount';
import { type Column, Table } from '../ui/lists/table';
import { Status } from '../ui/status';
import type { Search } from '../ui/use-search';
import type { CashDay, Outlook } from './outlook';

/** The chart's figures, as a table. */
export function CashDays({ outlook }: { outlook: Outlook }): ReactNode {
  const { asset, days, knownThrough, shortage, bankAccountId } = outlook;
  const sides = (['in', 'out'] as const).map((side): Column<CashDay> => ({
    header: capitalised(side),
    kind: 'figure',
    wideOnly: true,
    cell: (day) => <Amount amount={day[side] ?? '0'} />,
  }));
  const columns: Column<CashDay>[] = [
    {
      header: 'Day',
      cell: ({ date }) => (
        <>
          <Link
            className="row-link"
            to="/"
            search={(search: Search) => ({ ...search, day: date })}
            resetScroll={false}
          >
            {formatDay(date)}
          </Link>{' '}
          {date === outlook.today && <Status tone="busy" label="Today" />}{' '}
          {date === shortage?.date && <Status tone="bad" label="First day short" />}{' '}
          {date > knownThrough && <span className="muted">expected</span>}
        </>
      ),
    },
    ...(bankAccountId ? sides : []),
    {
      header: `Balance in ${asset}`,
      kind: 'figure',
      cell: ({ balance }) =>
        balance === null ? <span className="muted">Not known</span> : <Amount amount={balance} />,
    },
  ];
  return <Table label="Cash by day" columns={columns} rows={days} keyOf={({ date }) => date} />;
}
