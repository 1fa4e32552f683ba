import { Group, NativeSelect } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import type { BankAccount, Schemas } from '../api/types';
import { PendingProposals } from '../approvals/second-person';
import { formatMoney, isZero } from '../format/amounts';
import { formatDay, today } from '../format/dates';
import { bankAccountTitle, counted } from '../format/text';
import { useMay } from '../session/session';
import { PagedTable } from '../ui/lists/paged-table';
import { type Column, Detail } from '../ui/lists/table';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { Status } from '../ui/status';
import { type Search, useSearch } from '../ui/use-search';
import { DownloadJournal } from './journal';
import { ClosePeriod, ReopenPeriod } from './period-dialogs';

// Each row asks what is in its way.
const BANK_ACCOUNTS_A_PAGE = 20;
const MONTHS_OFFERED = 36;

interface Month {
  value: string;
  label: string;
  first: string;
  last: string;
}

/** This month first. */
function recentMonths(): Month[] {
  const [year = 0, month = 0] = today().split('-').map(Number);
  return Array.from({ length: MONTHS_OFFERED }, (_, back) => {
    const [start, end] = [Date.UTC(year, month - 1 - back), Date.UTC(year, month - back, 0)].map(
      (time) => new Date(time),
    ) as [Date, Date];
    const [first, last] = [start.toJSON().slice(0, 10), end.toJSON().slice(0, 10)];
    return {
      value: first.slice(0, 7),
      label: start.toLocaleDateString(navigator.language, {
        month: 'long',
        year: 'numeric',
        timeZone: 'UTC',
      }),
      first,
      last,
    };
  });
}

export function ClosingPage(): ReactNode {
  const [{ month: asked, cursor }, change] = useSearch();
  const months = recentMonths();
  const month = (months.find(({ value }) => value === asked) ?? months[1]) as Month;
  const query = useApi('get', '/api/bank-accounts', {
    params: { query: { cursor, limit: BANK_ACCOUNTS_A_PAGE } },
  });
  const columns: Column<BankAccount>[] = [
    {
      header: 'Bank account',
      cell: (bankAccount) => <Closing bankAccount={bankAccount} month={month} />,
    },
  ];
  return (
    <Page
      title="Closing"
      about="Once a month is closed, its journal never changes, whatever arrives later."
      actions={
        <NativeSelect
          size="xs"
          aria-label="Month"
          data={months.map(({ value, label }) => ({ value, label }))}
          value={month.value}
          onChange={(event) => change({ month: event.currentTarget.value })}
        />
      }
    >
      <PendingProposals actions={['period.reopen']} />
      <PagedTable
        label={`Closing ${month.label}`}
        query={query}
        columns={columns}
        keyOf={({ bankAccountId }) => bankAccountId}
        empty="No bank accounts yet. An admin adds them under Bank accounts."
      />
    </Page>
  );
}

function Closing({ bankAccount, month }: { bankAccount: BankAccount; month: Month }): ReactNode {
  const [{ bankAccountId, closedThrough }, { first, last }] = [bankAccount, month];
  const [isClosed, mayAct] = [closedThrough !== null && closedThrough >= last, useMay('reconcile')];
  const query = useApi(
    'get',
    '/api/bank-accounts/{bankAccountId}/closing',
    { params: { path: { bankAccountId }, query: { through: last } } },
    { enabled: !isClosed },
  );
  const isReady = !isClosed && query.data?.ready === true;
  return (
    <Group justify="space-between" align="flex-start" gap="xs">
      <div style={{ flex: '1 1 16rem', minWidth: 0 }}>
        <Link
          to="/reconciliation/$bankAccountId"
          params={{ bankAccountId }}
          search={{ view: 'journal', from: first, to: last }}
        >
          <strong>
            <bdi>{bankAccountTitle(bankAccount)}</bdi>
          </strong>
        </Link>{' '}
        {isClosed ? (
          <Status tone="good" label="Closed" />
        ) : (
          query.data && (
            <Status
              {...(isReady
                ? { tone: 'busy', label: 'Ready' }
                : { tone: 'warning', label: 'Not ready' })}
            />
          )
        )}
        <Detail>{closedThrough && `Closed through ${formatDay(closedThrough)}`}</Detail>
        {!isClosed && (
          <Loaded query={query}>
            {(closing) => <Obstacles bankAccount={bankAccount} closing={closing} through={last} />}
          </Loaded>
        )}
      </div>
      <Group gap="xs">
        {isClosed && (
          <DownloadJournal label="Journal" bankAccount={bankAccount} from={first} to={last} />
        )}
        {isClosed && mayAct && <ReopenPeriod bankAccount={bankAccount} from={first} />}
        {isReady && mayAct && <ClosePeriod bankAccount={bankAccount} through={last} />}
      </Group>
    </Group>
  );
}

function Obstacles({
  bankAccount: { bankAccountId, asset },
  closing,
  through,
}: {
  bankAccount: BankAccount;
  closing: Schemas['ClosingView'];
  through: string;
}): ReactNode {
  const { asOf, statementGaps, awaitsPages, openLines, uncodedCount } = closing;
  const statements = { view: 'statements' };
  const obstacles: [string | false, Search][] = [
    [
      statementGaps === null &&
        (asOf
          ? `Its statements end on ${formatDay(asOf)}. One of ${formatDay(through)} or later is needed`
          : 'It has no statement'),
      statements,
    ],
    [
      statementGaps !== null &&
        !isZero(statementGaps) &&
        `Its statements leave a gap of ${formatMoney({ asset, amount: statementGaps })}`,
      statements,
    ],
    [awaitsPages && 'A statement lacks a page', statements],
    [
      openLines.length > 0 &&
        `${counted(openLines.length, 'line is', 'lines are')} open${openLines.length >= 1000 ? ', or more' : ''}`,
      { view: 'open', to: through },
    ],
    [
      uncodedCount > 0 &&
        `${counted(uncodedCount, 'line has', 'lines have')} no code. That is not in the way, but is easier to mend now`,
      { view: 'journal', to: through },
    ],
  ];
  return obstacles.map(
    ([words, search]) =>
      words && (
        <div key={words}>
          <Link
            to="/reconciliation/$bankAccountId"
            params={{ bankAccountId }}
            search={search}
            className="inline-link"
          >
            {words}
          </Link>
        </div>
      ),
  );
}
