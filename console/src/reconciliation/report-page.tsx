import { Grid, Stack } from '@mantine/core';
import { Link, useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import type { BankAccount } from '../api/types';
import { FundButton } from '../cash/fund-button';
import { formatDay } from '../format/dates';
import { accountNumberOf } from '../format/text';
import { Journal } from '../journal/journal';
import { Amount } from '../ui/amount';
import { Figures } from '../ui/facts';
import { type Column, Detail, Table } from '../ui/lists/table';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { ViewTabs } from '../ui/view-tabs';
import { LineDialog } from './lines/line-dialog';
import { Lines } from './lines/lines';
import { OutstandingBookings } from './outstanding';
import { type Report, ReportStatus, useReport } from './report-status';
import { Rules } from './rules';
import { Statements } from './statements';
import { UploadStatements } from './upload-statements';

const CAUSES: Record<keyof Report['causes'], [name: string, meaning: string]> = {
  openLines: ['Open lines', 'at the bank, not in the books'],
  notOnStatement: ['Not on a statement', 'payments and deposits'],
  bookOnly: ['In the books only', 'transfers, swaps and loans'],
  statementGaps: ['Statement gaps', 'missing, or not adding up'],
};

export function ReportPage(): ReactNode {
  const { bankAccountId } = useParams({ from: '/reconciliation/$bankAccountId' });
  const query = useApi('get', '/api/bank-accounts/{bankAccountId}', {
    params: { path: { bankAccountId } },
  });
  const { data } = query;
  return (
    <Page
      parent={<Link to="/reconciliation">Reconciliation</Link>}
      title={data ? `${data.label ?? data.name} · ${data.asset}` : 'Bank account'}
      badge={data && <ReportStatus bankAccountId={bankAccountId} />}
      about={
        data &&
        accountNumberOf(data) +
          (data.closedThrough ? ` · Closed through ${formatDay(data.closedThrough)}` : '')
      }
      actions={<FundButton bankAccountId={bankAccountId} />}
    >
      <Loaded query={query}>{(bankAccount) => <Reconciliation bankAccount={bankAccount} />}</Loaded>
    </Page>
  );
}

function Reconciliation({ bankAccount }: { bankAccount: BankAccount }): ReactNode {
  const { bankAccountId } = bankAccount;
  const report = useReport(bankAccountId);
  const statements = (
    <Stack gap="md">
      <UploadStatements />
      <Statements bankAccountId={bankAccountId} />
    </Stack>
  );
  return (
    <>
      {report.hasNoStatement ? (
        <div className="empty">
          There is nothing to compare with until a statement is uploaded, with all its pages, under
          Statements.
        </div>
      ) : (
        <Loaded query={report}>{(loaded) => <Summary report={loaded} />}</Loaded>
      )}
      {report.data?.awaitsPages && (
        <Notice tone="warning" title="A statement lacks a page">
          Its lines are listed, but it has no closing balance, and no rule books them, until every
          page is in.
        </Notice>
      )}
      <ViewTabs
        views={{
          open: { label: 'Open lines', content: <Lines bankAccount={bankAccount} openOnly /> },
          lines: { label: 'All lines', content: <Lines bankAccount={bankAccount} /> },
          outstanding: {
            label: 'Outstanding',
            content: <OutstandingBookings bankAccount={bankAccount} />,
          },
          statements: { label: 'Statements', content: statements },
          journal: { label: 'Journal', content: <Journal bankAccount={bankAccount} /> },
          rules: { label: 'Rules', content: <Rules bankAccount={bankAccount} /> },
        }}
      />
      <LineDialog bankAccount={bankAccount} />
    </>
  );
}

function Summary({ report }: { report: Report }): ReactNode {
  const { asset, causes } = report;
  const columns: Column<keyof typeof CAUSES>[] = [
    {
      header: 'The difference is made of',
      cell: (cause) => (
        <>
          {CAUSES[cause][0]}
          <span className="muted wide-only">: {CAUSES[cause][1]}</span>
          <Detail narrowOnly>{CAUSES[cause][1]}</Detail>
        </>
      ),
    },
    { header: asset, kind: 'amount', cell: (cause) => <Amount amount={causes[cause]} /> },
  ];
  return (
    <Grid gap={{ base: 16, md: 40 }}>
      <Grid.Col span={{ base: 12, md: 7 }}>
        {' '}
        <Figures
          of={{
            [`At the bank, ${formatDay(report.asOf)}`]: (
              <Amount asset={asset} amount={report.bankBalance} />
            ),
            'In the books, now': <Amount asset={asset} amount={report.ledgerBalance} />,
            Difference: <Amount asset={asset} amount={report.difference} />,
          }}
        />
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 5 }}>
        {' '}
        <Table
          label="Causes of the difference"
          columns={columns}
          rows={Object.keys(CAUSES) as (keyof typeof CAUSES)[]}
          keyOf={String}
        />
      </Grid.Col>
    </Grid>
  );
}
