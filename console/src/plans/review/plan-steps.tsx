import { Checkbox } from '@mantine/core';
import { useRouter } from '@tanstack/react-router';
import { type MouseEvent, type ReactNode, memo, useDeferredValue } from 'react';
import type { Payment, Step } from '../../api/types';
import type { Money } from '../../format/amounts';
import { PaymentStatus } from '../../payments/payment-status';
import { Amount } from '../../ui/amount';
import { type Column, Detail, Table } from '../../ui/lists/table';
import { Section } from '../../ui/page';
import { Status } from '../../ui/status';
import { useSearch } from '../../ui/use-search';
import { WARNINGS, type Warning } from '../plan-words';
import { type StepResult, outputsOf } from '../step-amounts';
import { describeStep } from '../step-words';
import type { Review } from './use-review';
import { WarningText } from './warning-text';
import './plan-steps.css';

interface Row {
  index: number;
  step: Step;
  result?: StepResult;
  output?: Money;
  payment?: Payment;
  warnings: Warning[];
}

// More than a screen holds. The rest is drawn straight after, without holding up input.
const ROWS_DRAWN_FIRST = 40;

/** The router's own links each watch the address, which is too much for a thousand. */
function PaymentLink({ paymentId, children }: { paymentId: string; children: string }): ReactNode {
  const { history } = useRouter();
  const href = `/payments/${paymentId}`;
  function follow(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    history.push(href);
  }
  return (
    <a className="row-link" href={href} onClick={follow}>
      {children}
    </a>
  );
}

function whatItDoes({ step, result, payment, warnings }: Row): ReactNode {
  const { title, terms } = describeStep(step, result);
  return (
    <>
      {payment ? (
        <PaymentLink paymentId={payment.paymentId}>{title}</PaymentLink>
      ) : (
        <span style={{ fontWeight: 500 }}>{title}</span>
      )}
      <Detail>{terms.filter(Boolean).join(' · ')}</Detail>
      {warnings.map((warning) => (
        <Detail key={`${warning.code} ${warning.party}`}>
          {' '}
          <Status {...WARNINGS[warning.code]} /> <WarningText warning={warning} />
        </Detail>
      ))}
    </>
  );
}

const COLUMNS: Column<Row>[] = [
  { header: 'No.', kind: 'snug', cell: ({ index }) => <span className="muted">{index + 1}</span> },
  { header: 'Step', cell: whatItDoes },
  {
    header: 'Amount',
    kind: 'amount',
    cell: ({ output, payment }) => (
      <>
        {output ? <Amount {...output} /> : <span className="muted">By the rate</span>}
        {payment && (
          <Detail>
            <PaymentStatus payment={payment} />
          </Detail>
        )}
      </>
    ),
  },
];

interface StepsProps {
  steps: Step[];
  results?: StepResult[];
  payments?: Payment[];
  warnings?: Warning[];
  isFlaggedOnly: boolean;
}

// Remembered, so that opening a dialog or typing in it does not draw a thousand rows again.
const StepsTable = memo(function StepsTable(props: StepsProps): ReactNode {
  const { steps, results, payments = [], warnings = [], isFlaggedOnly } = props;
  const outputs = outputsOf(steps, results);
  const rows: Row[] = steps.map((step, index) => ({
    index,
    step,
    result: results?.[index],
    output: outputs[index],
    warnings: [],
  }));
  for (const warning of warnings) rows[warning.step ?? -1]?.warnings.push(warning);
  for (const payment of payments) Object.assign(rows[payment.step] ?? {}, { payment });

  const mostRows = useDeferredValue(rows.length, ROWS_DRAWN_FIRST);
  const shown = rows.filter((row) => !isFlaggedOnly || row.warnings.length > 0).slice(0, mostRows);
  return (
    <div className="steps">
      <Table label="Steps" columns={COLUMNS} rows={shown} keyOf={({ index }) => index} />
    </div>
  );
});

export function PlanSteps({ review }: { review: Review }): ReactNode {
  const [search, change] = useSearch();
  const hasWarnings = Boolean(review.warnings?.some(({ step }) => step !== null));
  const isFlaggedOnly = hasWarnings && search.steps === 'warned';
  const filter = hasWarnings && (
    <Checkbox
      size="xs"
      label="Only those with warnings"
      checked={isFlaggedOnly}
      onChange={() => change({ steps: isFlaggedOnly ? undefined : 'warned' })}
    />
  );
  return (
    <Section title="Steps" actions={filter}>
      <StepsTable
        steps={review.plan.steps}
        results={review.results}
        payments={review.status.payments}
        warnings={review.warnings}
        isFlaggedOnly={isFlaggedOnly}
      />
    </Section>
  );
}
