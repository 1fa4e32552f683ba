import { Stack, Text } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import { useBankAccount, useBankAccountChoices, useOpenExpected } from '../api/lookups';
import type { Expected } from '../api/types';
import { PendingProposals } from '../approvals/second-person';
import { formatMoney, isNegative } from '../format/amounts';
import { formatDay, today } from '../format/dates';
import { bankAccountTitle, counted } from '../format/text';
import { ActionDialog } from '../forms/action-dialog';
import type { Sending } from '../forms/use-action-form';
import { useMay } from '../session/session';
import { Amount } from '../ui/amount';
import { ChoiceFilter, Filters, TextFilter } from '../ui/lists/filters';
import { PagedTable } from '../ui/lists/paged-table';
import { type Column, Detail, Table } from '../ui/lists/table';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { Status } from '../ui/status';
import { useSearch } from '../ui/use-search';
import { ViewTabs } from '../ui/view-tabs';
import { NewExpected, PasteExpected } from './expected-forms';

const MOST_SHOWN = 200;

function ItemName({ item }: { item: Expected }): ReactNode {
  const [{ reference, counterparty, code, date, bankAccountId, receivedLineId }, bankAccount] = [
    item,
    useBankAccount(item.bankAccountId),
  ];
  const title = [counterparty, reference].filter(Boolean).join(' · ');
  const isOverdue = !receivedLineId && date < today(bankAccount?.timeZone);
  return (
    <>
      {receivedLineId ? (
        <Link
          className="row-link"
          to="/reconciliation/$bankAccountId"
          params={{ bankAccountId }}
          search={{ view: 'lines', line: receivedLineId }}
        >
          {title}
        </Link>
      ) : (
        <bdi>{title}</bdi>
      )}{' '}
      {isOverdue && <Status tone="warning" label="Overdue" />}
      <Detail>
        {[bankAccount && bankAccountTitle(bankAccount), code && `Code ${code}`]
          .filter(Boolean)
          .join(' · ')}
      </Detail>
      {isOverdue && (
        <Detail>
          {isNegative(item.amount)
            ? 'The forecast counts it today.'
            : 'The forecast leaves it out.'}
        </Detail>
      )}
      <Detail narrowOnly>{formatDay(date)}</Detail>
    </>
  );
}

const COLUMNS: Column<Expected>[] = [
  { header: 'Due', kind: 'snug', wideOnly: true, cell: ({ date }) => formatDay(date) },
  { header: 'What', cell: (item) => <ItemName item={item} /> },
  {
    header: 'Amount',
    kind: 'amount',
    cell: ({ asset, amount }) => <Amount asset={asset} amount={amount} />,
  },
];

export function ExpectedPage(): ReactNode {
  return (
    <Page
      title="Expected money"
      about="What will come or go without a plan. It counts in the forecast, and books itself when its line arrives."
      actions={
        useMay('reconcile') && (
          <>
            <PasteExpected />
            <NewExpected />
          </>
        )
      }
    >
      <PendingProposals actions={['expected.create']} />
      <ViewTabs
        views={{
          open: { label: 'Open', content: <OpenItems /> },
          received: { label: 'Received', content: <ReceivedItems /> },
        }}
      />
    </Page>
  );
}

function BankFilter(): ReactNode {
  return (
    <ChoiceFilter
      name="bank"
      label="Only this bank account"
      all="Any bank account"
      choices={useBankAccountChoices()}
    />
  );
}

function OpenItems(): ReactNode {
  const [{ bank, q = '' }] = useSearch();
  const actions: Column<Expected>[] = useMay('reconcile')
    ? [{ header: 'Actions', kind: 'controls', cell: (item) => <DeleteExpected item={item} /> }]
    : [];
  const fits = ({ reference, counterparty }: Expected): boolean =>
    `${reference} ${counterparty ?? ''}`.toLowerCase().includes(q.trim().toLowerCase());
  return (
    <Stack gap="sm">
      <Filters names={['q', 'bank']}>
        <TextFilter name="q" label="Search party or reference" />
        <BankFilter />
      </Filters>
      <Loaded query={useOpenExpected(bank)}>
        {(all) => {
          const items = all.filter(fits);
          return (
            <>
              <Table
                label="Expected money"
                columns={[...COLUMNS, ...actions]}
                rows={items.slice(0, MOST_SHOWN)}
                keyOf={({ expectedId }) => expectedId}
                empty={
                  q || bank
                    ? 'Nothing fits these filters.'
                    : "Nothing is expected. Add customers' payments and direct debits, and the forecast counts them."
                }
              />
              {items.length > MOST_SHOWN && (
                <Detail>
                  And {counted(items.length - MOST_SHOWN, 'later one')}. Search to find one.
                </Detail>
              )}
            </>
          );
        }}
      </Loaded>
    </Stack>
  );
}

function ReceivedItems(): ReactNode {
  const [{ bank: bankAccountId, cursor }] = useSearch();
  const query = useApi('get', '/api/expected', {
    params: { query: { status: 'received', bankAccountId, cursor } },
  });
  return (
    <Stack gap="sm">
      <Filters names={['bank']}>
        <BankFilter />
      </Filters>
      <PagedTable
        label="Received"
        query={query}
        columns={COLUMNS}
        keyOf={({ expectedId }) => expectedId}
        empty="Nothing has been received."
      />
    </Stack>
  );
}

function DeleteExpected({ item }: { item: Expected }): ReactNode {
  const { expectedId, reference, date } = item;
  async function send(_values: unknown, { write }: Sending<unknown>): Promise<string> {
    await write.DELETE('/api/expected/{expectedId}', { params: { path: { expectedId } } });
    return 'It is no longer expected.';
  }
  return (
    <ActionDialog
      name={`delete-${expectedId}`}
      label="Delete"
      title={`No longer expect “${reference}”`}
      confirm="Delete item"
      isDestructive
      initial={{}}
      send={send}
    >
      {() => (
        <Text size="sm">
          {formatMoney(item)} on {formatDay(date)} leaves the forecast. No money moves.
        </Text>
      )}
    </ActionDialog>
  );
}
