import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import type { BankAccount } from '../api/types';
import { PendingProposals } from '../approvals/second-person';
import { formatAmount } from '../format/amounts';
import { accountNumberOf } from '../format/text';
import { useMay } from '../session/session';
import { PagedTable } from '../ui/lists/paged-table';
import { type Column, Detail } from '../ui/lists/table';
import { Page } from '../ui/page';
import { useSearch } from '../ui/use-search';
import { EditBankAccount, NewBankAccount, NewCompany } from './bank-account-dialogs';
import { ReportLink } from './report-link';

function paysFor({ accounts, isDefault }: BankAccount): string {
  return (
    [...accounts, ...(isDefault ? ['All that no bank account lists'] : [])].join(', ') ||
    'No account'
  );
}

const COLUMNS: Column<BankAccount>[] = [
  {
    header: 'Bank account',
    cell: (row) => (
      <>
        <ReportLink to={row}>{row.name}</ReportLink>
        <Detail>
          {[
            accountNumberOf(row),
            row.BIC,
            row.label,
            row.overdraft && `Overdraft of ${formatAmount(row.overdraft)}`,
          ]
            .filter(Boolean)
            .join(' · ')}
        </Detail>
        <Detail narrowOnly>Pays for: {paysFor(row)}</Detail>
      </>
    ),
  },
  { header: 'Currency', kind: 'snug', cell: ({ asset }) => asset },
  { header: 'Pays for', wideOnly: true, cell: paysFor },
  {
    header: 'Connection',
    wideOnly: true,
    cell: (row) => row.connection ?? <span className="muted">None</span>,
  },
];

const EDIT: Column<BankAccount> = {
  header: 'Actions',
  kind: 'controls',
  cell: (bankAccount) => <EditBankAccount bankAccount={bankAccount} />,
};

export function BankAccountsPage(): ReactNode {
  const [{ cursor }] = useSearch();
  const query = useApi(
    'get',
    '/api/bank-accounts',
    { params: { query: { cursor } } },
    { placeholderData: keepPreviousData },
  );
  const mayEdit = useMay('administerAll');
  return (
    <Page
      title="Bank accounts"
      about="Each account keeps each currency at one bank account, and only that one pays for it."
      actions={
        mayEdit && (
          <>
            <NewBankAccount />
            <NewCompany />
          </>
        )
      }
    >
      <PendingProposals actions={['bank_account.change']} />
      <PagedTable
        label="Bank accounts"
        query={query}
        columns={mayEdit ? [...COLUMNS, EDIT] : COLUMNS}
        keyOf={({ bankAccountId }) => bankAccountId}
        empty="No bank accounts yet. Nothing can be paid until an admin adds one."
      />
    </Page>
  );
}
