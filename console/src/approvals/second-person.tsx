import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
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
export function PendingProposals({ subject }: { subject: string }): ReactNode {
  const { data } = useApi('get', '/api/proposals', {
    params: { query: { subject, status: 'pending' } },
  });
  return data?.data.map((proposal) => (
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
