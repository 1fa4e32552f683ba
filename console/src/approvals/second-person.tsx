import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import type { Proposal } from '../api/types';
import { actorInWords } from '../history/history-words';
import { useMe } from '../session/session';
import { Notice } from '../ui/notice';
import { proposalInWords } from './proposal-words';

/** In a form whose write becomes a proposal while approvals are required. */
export function SecondPersonNote({ children }: { children?: string }): ReactNode {
  if (!useMe().controls.secondPerson) return null;
  return <Notice>Nothing changes until a second person has approved this. {children}</Notice>;
}

/** So that nobody asks twice, or takes what is only proposed for done. */
export function PendingProposals({
  subject,
  actions,
}: {
  subject?: string;
  actions?: Proposal['action'][];
}): ReactNode {
  const { data } = useApi('get', '/api/proposals', {
    params: { query: { subject, status: 'pending' } },
  });
  return data?.data
    .filter(({ action }) => actions?.includes(action) ?? true)
    .map((proposal) => (
      <Notice key={proposal.proposalId} tone="warning" title="A change waits for approval">
        <Link
          to="/proposals/$proposalId"
          params={{ proposalId: proposal.proposalId }}
          className="inline-link"
        >
          {proposalInWords(proposal).title}
        </Link>
        , proposed by {actorInWords(proposal.proposedBy)}.
      </Notice>
    ));
}

/** The words on the button of a form whose write may become a proposal. */
export function useConfirm(doing: string, proposing: string): string {
  return useMe().controls.secondPerson ? proposing : doing;
}
