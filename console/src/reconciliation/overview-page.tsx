import type { ReactNode } from 'react';
import { ReportLink } from '../accounts/report-link';
import { useApi } from '../api/client';
import type { BankAccount } from '../api/types';
import { formatDay } from '../format/dates';
import { accountNumberOf } from '../format/text';
import { useMay } from '../session/session';
import { Amount } from '../ui/amount';
import { PagedTable } from '../ui/lists/paged-table';
import { type Column, Detail } from '../ui/lists/table';
import { Page } from '../ui/page';
import { useSearch } from '../ui/use-search';
import { ViewTabs } from '../ui/view-tabs';
import { OpenLines } from './open-lines';
import { ReportStatus, useReport } from './report-status';
import { Statements } from './statements';
import { UnmatchedReports } from './unmatched';
import { UploadStatements } from './upload-statements';

// Each row asks for its own report.
const BANK_ACCOUNTS_A_PAGE = 20;

function Figure(props: { bankAccountId: string; name: 'bankBalance' | 'difference' }): ReactNode {
  const report = useReport(props.bankAccountId).data;
  if (!report) return null;
  return (
    <>
      <Amount asset={report.asset} amount={report[props.name]} />
      {props.name === 'bankBalance' && <Detail>on {formatDay(report.asOf)}</Detail>}
    </>
  );
}

const COLUMNS: Column<BankAccount>[] = [
  {
    header: 'Bank account',
    cell: (row) => (
      <>
        <ReportLink to={row}>
          {row.label ?? row.name} · {row.asset}
        </ReportLink>
        <Detail>{accountNumberOf(row)}</Detail>
      </>
    ),
  },
  {
    header: 'At the bank',
    kind: 'figure',
    wideOnly: true,
    cell: ({ bankAccountId }) => <Figure bankAccountId={bankAccountId} name="bankBalance" />,
  },
  {
    header: 'Difference',
    kind: 'figure',
    wideOnly: true,
    cell: ({ bankAccountId }) => <Figure bankAccountId={bankAccountId} name="difference" />,
  },
  {
    header: 'Status',
    kind: 'figure',
    cell: ({ bankAccountId }) => <ReportStatus bankAccountId={bankAccountId} />,
  },
];

export function OverviewPage(): ReactNode {
  return (
    <Page
      title="Reconciliation"
      about="Whether the books agree with each bank account, and if not, why."
    >
      <UploadStatements />
      <ViewTabs
        views={{
          accounts: { label: 'Bank accounts', content: <BankAccounts /> },
          lines: { label: 'Open lines', content: <OpenLines /> },
          statements: { label: 'Statements', content: <Statements /> },
          ...(useMay('seeAll') && {
            unmatched: { label: 'Unmatched reports', content: <UnmatchedReports /> },
          }),
        }}
      />
    </Page>
  );
}

function BankAccounts(): ReactNode {
  const [{ cursor }] = useSearch();
  return (
    <PagedTable
      label="Bank accounts"
      query={useApi('get', '/api/bank-accounts', {
        params: { query: { cursor, limit: BANK_ACCOUNTS_A_PAGE } },
      })}
      columns={COLUMNS}
      keyOf={({ bankAccountId }) => bankAccountId}
      empty="No bank accounts yet. An admin adds them under Bank accounts."
    />
  );
}
