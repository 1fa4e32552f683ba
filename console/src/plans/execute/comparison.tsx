import '../../ui/lists/table.css';
import './comparison.css';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Payment } from '../../api/types';
import { formatMoney } from '../../format/amounts';
import { formatDay } from '../../format/dates';
import { accountNumberOf } from '../../format/text';
import { PaymentStatus } from '../../payments/payment-status';
import { planTitle } from '../plan-words';
import type { Review } from '../review/use-review';
import { outputsOf } from '../step-amounts';
import { STEP_REFERENCE } from '../step-words';

const ROWS = [
  'Beneficiary',
  'Their account',
  'Amount',
  'Message',
  'Creditor reference',
  STEP_REFERENCE,
  'Pay on',
  'Status',
  'Plan',
] as const;

export interface Side {
  heading: ReactNode;
  facts: Partial<Record<(typeof ROWS)[number], ReactNode>>;
}

export function sideOfStep({ plan, results }: Review, index: number): Side {
  const heading = `Step ${index + 1}`;
  const step = plan.steps[index];
  if (step?.type !== 'pay') return { heading, facts: {} };
  const money = outputsOf(plan.steps, results)[index];
  const facts = {
    Beneficiary: step.beneficiary.name,
    'Their account': accountNumberOf(step.beneficiary),
    Amount: money ? formatMoney(money) : 'By the rate',
    Message: step.remittance,
    'Creditor reference': step.creditorReference,
    [STEP_REFERENCE]: step.reference,
    'Pay on': plan.executionDate ? formatDay(plan.executionDate) : 'As soon as possible',
    Status: 'Not paid yet',
    Plan: 'This plan',
  };
  return { heading, facts };
}

export function sideOfPayment(payment: Payment): Side {
  const { paymentId, planId, beneficiary } = payment;
  const heading = (
    <Link to="/payments/$paymentId" params={{ paymentId }}>
      Earlier payment
    </Link>
  );
  const facts = {
    Beneficiary: beneficiary.name,
    'Their account': accountNumberOf(beneficiary),
    Amount: formatMoney(payment),
    Message: payment.remittance,
    'Creditor reference': payment.creditorReference,
    [STEP_REFERENCE]: payment.reference,
    'Pay on': formatDay(payment.executionDate),
    Status: <PaymentStatus payment={payment} />,
    Plan: (
      <Link to="/plans/$planId" params={{ planId }}>
        {planTitle({ planId, reference: payment.planReference })}
      </Link>
    ),
  };
  return { heading, facts };
}

/** A step beside what it repeats, without the rows that neither has. */
export function Comparison({ step, earlier }: { step: Side; earlier: Side }): ReactNode {
  return (
    <table className="table comparison">
      <thead>
        <tr>
          <td />
          <th scope="col">{step.heading}</th>
          <th scope="col">{earlier.heading}</th>
        </tr>
      </thead>
      <tbody>
        {ROWS.filter((row) => Boolean(step.facts[row] ?? earlier.facts[row])).map((row) => (
          <tr key={row}>
            <th scope="row">{row}</th>
            <td>{step.facts[row] ?? 'None'}</td>
            <td>{earlier.facts[row] ?? 'None'}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
