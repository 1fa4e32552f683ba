import { keepPreviousData } from '@tanstack/react-query';
import { Link, useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, useApi } from '../api/client';
import { useBankAccounts } from '../api/lookups';
import type { Account, Schemas } from '../api/types';
import { endOfDay, formatDay, formatTime, instantsOf } from '../format/dates';
import { referenceInWords, shortId } from '../format/text';
import { useMay } from '../session/session';
import { Amount } from '../ui/amount';
import { AS_CSV, DownloadButton, FOR_EXCEL } from '../ui/download';
import { ChoiceFilter, DayFilters, Filters } from '../ui/lists/filters';
import { PagedTable } from '../ui/lists/paged-table';
import { type Column, Detail, Table } from '../ui/lists/table';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Page, Section } from '../ui/page';
import { useSearch } from '../ui/use-search';
import { BALANCE_COLUMNS, balancesOf } from './balances';
import { FundingDialog } from './funding-dialog';
import { holderOf } from './keeper';

type Entry = Schemas['EntryView'];

const ENTRY_KINDS: Record<Entry['kind'], string> = {
  deposit: 'Deposit',
  withdrawal: 'Withdrawal',
  transfer: 'Transfer',
  swap: 'Swap',
  borrow: 'Loan',
  repay: 'Loan repayment',
  pledge: 'Collateral pledged',
  release: 'Collateral released',
  pay: 'Payment',
  settlement: 'Payment settled',
  refund: 'Payment refunded',
  return: 'Payment returned',
  reversal: 'Match undone',
};

const ENTRY_COLUMNS: Column<Entry>[] = [
  { header: 'When', kind: 'snug', wideOnly: true, cell: ({ createdAt }) => formatTime(createdAt) },
  {
    header: 'Entry',
    cell: ({ kind, planId, paymentId, counterparty, reference, bookedOn, createdAt }) => (
      <>
        {paymentId ? (
          <Link to="/payments/$paymentId" params={{ paymentId }} className="inline-link">
            {ENTRY_KINDS[kind]}
          </Link>
        ) : (
          ENTRY_KINDS[kind]
        )}
        {counterparty && (
          <>
            : <bdi>{counterparty}</bdi>
          </>
        )}
        {planId && (
          <>
            {', in '}
            <Link to="/plans/$planId" params={{ planId }} className="inline-link">
              plan {shortId(planId)}
            </Link>
          </>
        )}
        <Detail>
          {[
            !paymentId && referenceInWords(reference),
            bookedOn && `At the bank on ${formatDay(bookedOn)}`,
          ]
            .filter(Boolean)
            .join(' · ')}
        </Detail>
        <Detail narrowOnly>{formatTime(createdAt)}</Detail>
      </>
    ),
  },
  {
    header: 'Amount',
    kind: 'figure',
    cell: ({ asset, amount }) => <Amount asset={asset} amount={amount} />,
  },
  {
    header: 'Available after',
    kind: 'figure',
    wideOnly: true,
    cell: ({ asset, balanceAfter }) => <Amount asset={asset} amount={balanceAfter} />,
  },
];

export function AccountPage(): ReactNode {
  const { name } = useParams({ from: '/accounts/$name' });
  const query = useApi('get', '/api/accounts/{name}', { params: { path: { name } } });
  const bankAccounts = useBankAccounts().data ?? [];
  const actions = useMay('administer') && query.data?.balances && (
    <>
      <FundingDialog kind="withdrawal" account={query.data} />
      <FundingDialog kind="deposit" account={query.data} />
    </>
  );
  return (
    <Page
      title={name}
      parent={<Link to="/accounts">Accounts</Link>}
      about={query.data && holderOf(bankAccounts, name)}
      actions={actions}
    >
      <Loaded query={query}>
        {(account) =>
          account.balances === null ? (
            <Notice>You are limited to other accounts.</Notice>
          ) : (
            <>
              <Table
                label="Balances"
                columns={BALANCE_COLUMNS}
                rows={balancesOf(account)}
                keyOf={({ asset }) => asset}
                empty="This account has never held money."
              />
              <Entries account={account} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

/** What a month's close, or an auditor, asks for. */
function ClosingBalances({ name, day }: { name: string; day: string }): ReactNode {
  const query = useApi('get', '/api/accounts/{name}', {
    params: { path: { name }, query: { asOf: endOfDay(day) } },
  });
  return (
    <Loaded query={query}>
      {(account) => (
        <Table
          label="Closing balances"
          columns={BALANCE_COLUMNS.with(0, {
            header: `At the end of ${formatDay(day)}`,
            cell: ({ asset }) => asset,
          })}
          rows={balancesOf(account)}
          keyOf={({ asset }) => asset}
          empty="It held no money then."
        />
      )}
    </Loaded>
  );
}

function Entries({ account }: { account: Account }): ReactNode {
  const [search] = useSearch();
  const path = { name: account.name };
  const filter = { asset: search.asset, ...instantsOf(search) };
  const entries = useApi(
    'get',
    '/api/accounts/{name}/entries',
    { params: { path, query: { ...filter, cursor: search.cursor } } },
    { placeholderData: keepPreviousData },
  );
  const download = (
    <DownloadButton
      fileName={`${account.name}.csv`}
      read={() =>
        api.GET('/api/accounts/{name}/entries', {
          params: { path, query: { ...filter, ...FOR_EXCEL } },
          ...AS_CSV,
        })
      }
    />
  );
  return (
    <Section title="Entries" actions={download}>
      <Filters names={['asset', 'from', 'to']}>
        <ChoiceFilter
          name="asset"
          label="Only this currency"
          all="Any currency"
          choices={Object.keys(account.balances ?? {})}
        />
        <DayFilters />
      </Filters>
      {search.to && <ClosingBalances name={account.name} day={search.to} />}
      <PagedTable
        label="Entries"
        query={entries}
        columns={ENTRY_COLUMNS}
        keyOf={({ entryId }) => entryId}
        empty="No entries."
      />
    </Section>
  );
}
