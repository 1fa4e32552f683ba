import { Link, type LinkProps, linkOptions } from '@tanstack/react-router';
import type { Proposal } from '../api/types';
import type { Money } from '../format/amounts';
import { formatTime } from '../format/dates';
import { actorInWords } from '../history/history-words';
import { planTitle } from '../plans/plan-words';
import { Totals } from '../ui/amount';
import { type Column, Detail } from '../ui/lists/table';
import { Status, type StatusWords } from '../ui/status';
import { proposalInWords } from './proposal-words';

/** Something that waits for a person. */
export interface Task {
  kind: StatusWords;
  title: string;
  detail: string;
  totals: Money[];
  link: LinkProps;
}

export const TASK_COLUMNS: Column<Task>[] = [
  { header: 'To do', kind: 'snug', wideOnly: true, cell: ({ kind }) => <Status {...kind} /> },
  {
    header: 'What',
    cell: ({ link, title, detail, kind }) => (
      <>
        <Link className="row-link" {...link}>
          {title}
        </Link>
        <Detail>{detail}</Detail>
        <Detail narrowOnly>
          <Status {...kind} />
        </Detail>
      </>
    ),
  },
  { header: 'Amount', kind: 'amount', cell: ({ totals }) => <Totals totals={totals} /> },
];

export function planTask(
  plan: { planId: string; reference?: string | null },
  kind: StatusWords,
  totals: Money[],
  details: (string | false | undefined)[],
): Task {
  return {
    kind,
    title: planTitle(plan),
    detail: details.filter(Boolean).join(' · '),
    totals,
    link: linkOptions({ to: '/plans/$planId', params: { planId: plan.planId } }),
  };
}

export function proposalTask(
  proposal: Proposal,
  kind: StatusWords = { label: 'Proposal', tone: 'busy' },
): Task {
  const [{ proposalId, proposedBy, createdAt }, { title, totals }] = [
    proposal,
    proposalInWords(proposal),
  ];
  const detail = `Proposed by ${actorInWords(proposedBy)}, ${formatTime(createdAt)}`;
  return {
    kind,
    title,
    detail,
    totals,
    link: linkOptions({ to: '/proposals/$proposalId', params: { proposalId } }),
  };
}
