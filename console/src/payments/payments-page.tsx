import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, useApi } from '../api/client';
import { useBankAccountChoices, useBankAccounts } from '../api/lookups';
import { daysOf, instantsOf } from '../format/dates';
import { readableAmount } from '../format/typed-amount';
import { AS_CSV, DownloadButton, FOR_EXCEL } from '../ui/download';
import { AmountFilter, ChoiceFilter, DayFilters, Filters, TextFilter } from '../ui/lists/filters';
import { PagedTable } from '../ui/lists/paged-table';
import { Page } from '../ui/page';
import { statusChoices } from '../ui/status';
import { choiceIn, useSearch } from '../ui/use-search';
import { PAYMENT_COLUMNS } from './payment-columns';
import { PAYMENT_STATUSES } from './payment-words';

const FILTERS = [
  'q',
  'status',
  'asset',
  'bankAccountId',
  'fileId',
  'from',
  'to',
  'amount',
  'dueFrom',
  'dueTo',
];
const ATTENTION = { value: 'attention', label: 'Needs attention' };

export function PaymentsPage(): ReactNode {
  const [search] = useSearch();
  const { q, status, asset, bankAccountId, fileId, cursor } = search;
  const due = daysOf({ from: search.dueFrom, to: search.dueTo });
  const filter = {
    q: q?.trim() || undefined,
    status: choiceIn(PAYMENT_STATUSES, status),
    needsAttention: status === ATTENTION.value ? ('true' as const) : undefined,
    asset,
    bankAccountId,
    fileId,
    // A cancelled payment has left its file.
    cancelled: fileId && status !== 'cancelled' ? ('false' as const) : undefined,
    amount: readableAmount(search.amount ?? ''),
    dueFrom: due.from,
    dueTo: due.to,
    ...instantsOf(search),
  };
  const payments = useApi(
    'get',
    '/api/payments',
    { params: { query: { ...filter, cursor } } },
    { placeholderData: keepPreviousData },
  );
  const bankAccounts = useBankAccounts().data ?? [];
  const bankAccountChoices = useBankAccountChoices();
  return (
    <Page
      title="Payments"
      about={fileId && 'Only those of one bank file.'}
      actions={
        <DownloadButton
          fileName="payments.csv"
          read={() =>
            api.GET('/api/payments', { params: { query: { ...filter, ...FOR_EXCEL } }, ...AS_CSV })
          }
        />
      }
    >
      <Filters names={FILTERS}>
        <TextFilter name="q" label="Name, account or reference" />
        <ChoiceFilter
          name="status"
          label="Status"
          all="Any status"
          choices={[ATTENTION, ...statusChoices(PAYMENT_STATUSES)]}
        />
        <ChoiceFilter
          name="asset"
          label="Currency"
          all="Any currency"
          choices={[...new Set(bankAccounts.map((one) => one.asset))].sort()}
        />
        <ChoiceFilter
          name="bankAccountId"
          label="Bank account"
          all="Any bank account"
          choices={bankAccountChoices}
        />
        <AmountFilter />
        <DayFilters of="Executed" />
        <DayFilters
          of="Pay on"
          names={{ dueFrom: 'First day to pay on', dueTo: 'Last day to pay on' }}
        />
      </Filters>
      <PagedTable
        label="Payments"
        query={payments}
        columns={PAYMENT_COLUMNS}
        keyOf={({ paymentId }) => paymentId}
        empty={
          FILTERS.some((name) => search[name])
            ? 'No payment fits these filters.'
            : 'No payments yet. They appear here when a plan is executed.'
        }
      />
    </Page>
  );
}
