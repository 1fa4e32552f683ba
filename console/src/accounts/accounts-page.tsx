import { Text } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import { useBankAccounts } from '../api/lookups';
import type { Account } from '../api/types';
import { ActionDialog } from '../forms/action-dialog';
import { TextField } from '../forms/fields';
import type { Sending } from '../forms/use-action-form';
import { useMay } from '../session/session';
import { Totals } from '../ui/amount';
import { PagedTable } from '../ui/lists/paged-table';
import { type Column, Detail } from '../ui/lists/table';
import { Page } from '../ui/page';
import { useSearch } from '../ui/use-search';
import { balancesOf } from './balances';
import { NewCompany } from './bank-account-dialogs';
import { holderOf } from './keeper';

function AccountName({ name }: { name: string }): ReactNode {
  return (
    <>
      <Link className="row-link" to="/accounts/$name" params={{ name }}>
        {name}
      </Link>
      <Detail>{holderOf(useBankAccounts().data ?? [], name)}</Detail>
    </>
  );
}

function available(account: Account): ReactNode {
  if (account.balances === null) return <span className="muted">Not yours to see</span>;
  const totals = balancesOf(account).map(({ asset, available: amount }) => ({ asset, amount }));
  return totals.length > 0 ? (
    <Totals totals={totals} />
  ) : (
    <span className="muted">Nothing yet</span>
  );
}

const COLUMNS: Column<Account>[] = [
  { header: 'Account', cell: ({ name }) => <AccountName name={name} /> },
  { header: 'Available', kind: 'amount', cell: available },
];

export function AccountsPage(): ReactNode {
  const [{ cursor }] = useSearch();
  const accounts = useApi(
    'get',
    '/api/accounts',
    { params: { query: { cursor } } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Page
      title="Accounts"
      about="Whose money it is, in the books: one for each company or purpose."
      actions={
        useMay('administerAll') && (
          <>
            <NewAccount />
            <NewCompany />
          </>
        )
      }
    >
      <PagedTable
        label="Accounts"
        query={accounts}
        columns={COLUMNS}
        keyOf={({ name }) => name}
        empty="No accounts."
      />
    </Page>
  );
}

function NewAccount(): ReactNode {
  async function send(body: { name: string }, { write }: Sending<unknown>): Promise<string> {
    await write.POST('/api/accounts', { body });
    return 'The account is open, and empty.';
  }
  return (
    <ActionDialog
      name="new"
      label="New account"
      title="New account"
      confirm="Open account"
      initial={{ name: '' }}
      blame={{ account_exists: 'name' }}
      send={send}
    >
      {(form) => (
        <>
          <Text size="sm">
            It is for a purpose, such as taxes. For a company with its own bank account, use Add
            company. It starts empty, and can never be renamed or removed.
          </Text>
          <TextField
            form={form}
            path="name"
            label="Name"
            description="Small letters, digits, hyphens and underscores."
            data-autofocus
          />
        </>
      )}
    </ActionDialog>
  );
}
