import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Schemas } from '../api/types';
import { isZero, moneyIn } from '../format/amounts';
import { formatTime } from '../format/dates';
import { Totals } from '../ui/amount';
import { type Column, Detail } from '../ui/lists/table';
import { Status } from '../ui/status';
import { planTitle, statusOfPlan, stepsInWords, unpaidInWords } from './plan-words';
import { payoutsOf } from './step-amounts';

type ListedPlan = Schemas['ListedPlanView'];

const statusOf = ({ status, payments }: ListedPlan): ReactNode => (
  <Status {...statusOfPlan(status, payments?.counts)} />
);

function paysOut({ steps, status, payments }: ListedPlan): ReactNode {
  if (payments) {
    const paid = moneyIn(payments.totals).filter(({ amount }) => !isZero(amount));
    return (
      <>
        {paid.length > 0 ? <Totals totals={paid} /> : <span className="muted">Nothing</span>}
        <Detail>{unpaidInWords(payments.counts)}</Detail>
      </>
    );
  }
  const { totals, unknownCount } = payoutsOf(steps);
  if (status === 'aborted' || totals.length + unknownCount === 0)
    return <span className="muted">Nothing</span>;
  return (
    <>
      <Totals totals={totals} />
      {unknownCount > 0 && <Detail>{totals.length > 0 ? 'and what' : 'What'} a swap buys</Detail>}
    </>
  );
}

export const PLAN_COLUMNS: Column<ListedPlan>[] = [
  {
    header: 'Plan',
    cell: (plan) => (
      <>
        <Link className="row-link" to="/plans/$planId" params={{ planId: plan.planId }}>
          {planTitle(plan)}
        </Link>
        <Detail>
          {stepsInWords(plan.steps)} from {plan.account}{' '}
        </Detail>
        <Detail narrowOnly>{statusOf(plan)}</Detail>
      </>
    ),
  },
  { header: 'Stated creator', wideOnly: true, cell: ({ creator }) => creator },
  { header: 'Created', kind: 'snug', wideOnly: true, cell: (plan) => formatTime(plan.createdAt) },
  {
    header: 'Status',
    kind: 'snug',
    wideOnly: true,
    cell: statusOf,
  },
  { header: 'Pays out', kind: 'amount', cell: paysOut },
];
