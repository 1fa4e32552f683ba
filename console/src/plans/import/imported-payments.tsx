import { Stack } from '@mantine/core';
import { type ReactNode, memo } from 'react';
import { moneyIn } from '../../format/amounts';
import { accountNumberOf } from '../../format/text';
import { asTypedDay } from '../../format/typed-day';
import { RestoredNotice } from '../../forms/form-notices';
import { useActionForm } from '../../forms/use-action-form';
import { Amount } from '../../ui/amount';
import { Figures } from '../../ui/facts';
import { type Column, Detail, Table } from '../../ui/lists/table';
import { Notice } from '../../ui/notice';
import { Section } from '../../ui/page';
import { BLANK_TERMS, TERMS_BLAME, TermsFields, useSavePlan } from '../editor/plan-terms';
import { SaveDraft } from '../editor/preparers-page';
import type { Imported } from './read-list';

/** `isCurrent` is false while the file is being read again with other choices. */
export function ImportedPayments(props: {
  formName: string;
  imported: Imported;
  isCurrent: boolean;
}): ReactNode {
  const { formName, imported, isCurrent } = props;
  const { account = '', executionDate } = imported;
  const savePlan = useSavePlan();
  const action = useActionForm({
    name: formName,
    initial: {
      ...BLANK_TERMS,
      account,
      executionDate: executionDate ? asTypedDay(executionDate) : '',
      batchBooking: startsAsBatch(imported),
    },
    send: (terms, { write }) => savePlan(write, terms, withRows(imported)),
    blame: TERMS_BLAME,
  });
  const totals = moneyIn(imported.totals).map(
    (total) => [`Total in ${total.asset}`, <Amount key={total.asset} {...total} />] as const,
  );
  return (
    <>
      <Figures of={{ Payments: imported.steps.length, ...Object.fromEntries(totals) }} />
      {imported.ignoredColumns.length > 0 && (
        <Notice>These columns were not used: {imported.ignoredColumns.join(', ')}.</Notice>
      )}
      {startsAsBatch(imported) && (
        <Notice>
          The list has salaries (purpose SALA). So the plan is confidential, and starts with one
          statement line for all its payments.
        </Notice>
      )}
      <form onSubmit={action.submit} noValidate>
        <Stack gap="md">
          <RestoredNotice action={action} />
          <TermsFields form={action.form} />
          <SaveDraft action={action} isBlocked={!isCurrent} />
        </Stack>
      </form>
      <Rows imported={imported} />
    </>
  );
}

/** A payroll is booked as one line, so that the statement shows no salary. What the bank converts cannot be. */
export function startsAsBatch({ steps }: Imported): boolean {
  return (
    steps.some(({ purpose }) => purpose === 'SALA') && !steps.some(({ fromAsset }) => fromAsset)
  );
}

type Row = Imported['steps'][number] & { row: number };

function withRows({ steps, rows }: Imported): Row[] {
  return steps.map((step, index) => ({ ...step, row: rows[index] ?? 0 }));
}

export const ROW_COLUMNS: Column<Row>[] = [
  { header: 'Row', kind: 'snug', cell: ({ row }) => <span className="muted">{row}</span> },
  {
    header: 'Beneficiary',
    cell: ({ beneficiary }) => (
      <>
        {beneficiary.name}
        <Detail>{accountNumberOf(beneficiary)}</Detail>
      </>
    ),
  },
  { header: 'Message', wideOnly: true, cell: (row) => row.remittance ?? row.creditorReference },
  {
    header: 'Amount',
    kind: 'amount',
    cell: ({ asset, amount, fromAsset }) => (
      <>
        <Amount asset={asset} amount={amount as string} />
        {fromAsset && <Detail>converted from {fromAsset}</Detail>}
      </>
    ),
  },
];

// Remembered, so that typing in the form does not draw a thousand rows again.
const Rows = memo(function Rows({ imported }: { imported: Imported }): ReactNode {
  return (
    <Section title="Payments as read">
      <Table
        label="Payments as read"
        columns={ROW_COLUMNS}
        rows={withRows(imported)}
        keyOf={({ row }) => row}
      />
    </Section>
  );
});
