import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Plan } from '../api/types';
import { formatTime } from '../format/dates';
import { Totals } from '../ui/amount';
import { Status } from '../ui/status';
import { type Column, Detail } from '../ui/lists/table';
import { PLAN_STATUSES, planTitle, stepsInWords } from './plan-words';
import { payoutsOf } from './step-amounts';

function paysOut({ steps }: Plan): ReactNode {
  const { totals, unknownCount } = payoutsOf(steps);
  if (totals.length + unknownCount === 0) return <span className="muted">Nothing</span>;
  return (
    <>
      <Totals totals={totals} />
      {unknownCount > 0 && <Detail>{totals.length > 0 ? 'and what' : 'What'} a swap buys</Detail>}
    </>
  );
}

export const PLAN_COLUMNS: Column<Plan>[] = [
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
        <Detail narrowOnly>
          <Status {...PLAN_STATUSES[plan.status]} />
        </Detail>
      </>
    ),
  },
  { header: 'Stated creator', wideOnly: true, cell: ({ creator }) => creator },
  { header: 'Created', kind: 'snug', wideOnly: true, cell: (plan) => formatTime(plan.createdAt) },
  {
    header: 'Status',
    kind: 'snug',
    wideOnly: true,
    cell: ({ status }) => <Status {...PLAN_STATUSES[status]} />,
  },
  { header: 'Pays out', kind: 'amount', cell: paysOut },
];
