import { Stack } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import { useApi } from '../api/client';
import { useBankAccount } from '../api/lookups';
import type { Statement } from '../api/types';
import { bankAccountTitle } from '../format/text';
import { useMay } from '../session/session';
import { Amount } from '../ui/amount';
import { ChoiceFilter } from '../ui/lists/filters';
import { PagedTable } from '../ui/lists/paged-table';
import { type Column, Detail } from '../ui/lists/table';
import { Status } from '../ui/status';
import { useSearch } from '../ui/use-search';
import { AssignStatement } from './assign-statement';
import { faultsOf, statementTitle } from './statement-words';

export function StatementName({ statement }: { statement: Statement }): ReactNode {
  const bankAccount = useBankAccount(statement.bankAccountId);
  return (
    <>
      {statementTitle(statement)}
      {faultsOf(statement).map((fault) => (
        <Fragment key={fault.label}>
          {' '}
          <Status {...fault} />
        </Fragment>
      ))}
      <Detail>
        {[
          bankAccount && bankAccountTitle(bankAccount),
          bankAccount?.IBAN !== statement.number && statement.number,
        ]
          .filter(Boolean)
          .join(' · ')}
      </Detail>
    </>
  );
}

const balance = (asset: string, amount: string | null): ReactNode =>
  amount === null ? <span className="muted">None</span> : <Amount asset={asset} amount={amount} />;

const COLUMNS: Column<Statement>[] = [
  { header: 'Statement', cell: (statement) => <StatementName statement={statement} /> },
  {
    header: 'Opening',
    kind: 'figure',
    wideOnly: true,
    cell: (row) => balance(row.asset, row.opening),
  },
  { header: 'Closing', kind: 'figure', cell: (row) => balance(row.asset, row.closing) },
];
const ACTIONS: Column<Statement> = {
  header: 'Actions',
  kind: 'controls',
  cell: (statement) => <AssignStatement statement={statement} />,
};

export function Statements({ bankAccountId }: { bankAccountId?: string }): ReactNode {
  const [search] = useSearch();
  const assigned = !bankAccountId && search.assigned === 'false' ? ('false' as const) : undefined;
  const query = { bankAccountId, assigned, cursor: search.cursor };
  return (
    <Stack gap="md">
      {!bankAccountId && (
        <ChoiceFilter
          name="assigned"
          label="Which statements"
          all="All statements"
          choices={[{ value: 'false', label: 'Of no bank account' }]}
        />
      )}
      <PagedTable
        label="Statements"
        query={useApi('get', '/api/bank/statements', { params: { query } })}
        columns={useMay('reconcile') ? [...COLUMNS, ACTIONS] : COLUMNS}
        keyOf={({ statementId }) => statementId}
        empty={assigned ? 'Every statement belongs to a bank account.' : 'No statements yet.'}
      />
    </Stack>
  );
}
