import { Stack, Text } from '@mantine/core';
import { Link, useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { bodyOf, useApi } from '../api/client';
import { problemIn } from '../api/errors';
import { useBankAccount } from '../api/lookups';
import type { Proposal } from '../api/types';
import { formatTotals } from '../format/amounts';
import { formatTime } from '../format/dates';
import { bankAccountTitle } from '../format/text';
import { ActionDialog } from '../forms/action-dialog';
import { TextField } from '../forms/fields';
import type { Sending } from '../forms/use-action-form';
import { actorInWords } from '../history/history-words';
import { SubjectHistory } from '../history/subject-history';
import { useMay, useMe } from '../session/session';
import { Facts } from '../ui/facts';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Page, Section } from '../ui/page';
import { Status } from '../ui/status';
import { needInWords } from './need-words';
import { PROPOSAL_STATUSES, proposalInWords } from './proposal-words';

const POLL_INTERVAL_MS = 10_000;

export function ProposalPage(): ReactNode {
  const { proposalId } = useParams({ from: '/proposals/$proposalId' });
  const query = useApi(
    'get',
    '/api/proposals/{proposalId}',
    { params: { path: { proposalId } } },
    { refetchInterval: POLL_INTERVAL_MS },
  );
  const proposal = query.data;
  return (
    <Page
      parent={
        <Link to="/approvals" search={{ view: 'proposals' }}>
          Proposals
        </Link>
      }
      title={proposal ? proposalInWords(proposal).title : 'Proposal'}
      badge={proposal && <Status {...PROPOSAL_STATUSES[proposal.status]} />}
      about={
        proposal &&
        `Proposed by ${actorInWords(proposal.proposedBy)}, ${formatTime(proposal.createdAt)}${proposal.status === 'approved' ? '' : '. It has changed nothing.'}`
      }
      actions={proposal?.status === 'pending' && <Decisions proposal={proposal} />}
    >
      <Loaded query={query}>
        {(loaded) => (
          <Stack gap={24} maw={760}>
            <Section
              title="What it does"
              actions={<Link {...proposalInWords(loaded).link}>See what it is about</Link>}
            >
              <Effect proposal={loaded} />
            </Section>
            {loaded.status === 'pending' && (
              <Section title="Approvals">
                <Text size="sm">{needInWords(loaded)}</Text>
              </Section>
            )}
            <SubjectHistory subject={proposalId} />
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}

function Effect({ proposal }: { proposal: Proposal }): ReactNode {
  const { effect, risk, facts, totals } = proposalInWords(proposal);
  const { bankAccountId = proposal.subject } = proposal.detail as { bankAccountId?: string };
  const bankAccount = useBankAccount(bankAccountId);
  return (
    <>
      <Text size="sm">{effect}</Text>
      {risk && <Notice tone="warning">{risk}</Notice>}
      <Facts
        of={{
          Amount: formatTotals(totals),
          'Bank account': bankAccount && bankAccountTitle(bankAccount),
          ...Object.fromEntries(
            Object.entries(facts).map(([label, fact]) => [
              label,
              Array.isArray(fact)
                ? fact.length > 0 &&
                  fact.map((line, index) => (
                    <Text key={index} inherit mb={4}>
                      {line}
                    </Text>
                  ))
                : fact,
            ]),
          ),
        }}
      />
    </>
  );
}

function Decisions({ proposal }: { proposal: Proposal }): ReactNode {
  const { actor } = useMe();
  const { proposalId, proposedBy, ownedBy, approvals, missing, awaiting } = proposal;
  const params = { path: { proposalId } };
  const [isApprover, isProposer] = [
    useMay('approve'),
    [proposedBy.id, ownedBy?.id].includes(actor.id),
  ];
  const hasApproved = approvals.some((approval) => approval.actor.id === actor.id);
  const isAwaited = awaiting.some(({ id }) => id === actor.id);

  async function approve(_values: unknown, { write }: Sending<unknown>): Promise<string> {
    const answer = await bodyOf(
      write.POST('/api/proposals/{proposalId}/approve', { params }),
    ).catch((error: unknown) => {
      // The usual sentence would say that it changed while this page was open.
      const problem = problemIn(error);
      throw problem?.error === 'changed_meanwhile' ? new Error(problem.detail) : error;
    });
    return answer.status === 'approved'
      ? 'Approved, and done.'
      : `Approved. ${needInWords(answer)}`;
  }
  async function reject(body: { reason: string }, { write }: Sending<unknown>): Promise<string> {
    await write.POST('/api/proposals/{proposalId}/reject', { params, body });
    return `The proposal is ${isProposer ? 'withdrawn' : 'rejected'}. It has changed nothing.`;
  }
  return (
    <>
      {(isApprover || isProposer) && (
        <ActionDialog
          name="reject"
          label={isProposer ? 'Withdraw' : 'Reject'}
          title={`${isProposer ? 'Withdraw' : 'Reject'} this proposal`}
          confirm={`${isProposer ? 'Withdraw' : 'Reject'} proposal`}
          isDestructive
          initial={{ reason: '' }}
          send={reject}
        >
          {(form) => <TextField form={form} path="reason" label="Reason" data-autofocus />}
        </ActionDialog>
      )}
      {isApprover && !isProposer && (!hasApproved || missing === 0) && (
        <ActionDialog
          name="approve"
          label="Approve"
          title={proposalInWords(proposal).title}
          confirm="Approve proposal"
          button={{ variant: isAwaited ? 'filled' : 'default' }}
          size="lg"
          initial={{}}
          send={approve}
        >
          {() => (
            <>
              <Effect proposal={proposal} />
              <Text size="sm" c="dimmed">
                It is done as soon as the last approval that it needs is given. It is refused if
                what it is about has changed since it was proposed.
              </Text>
            </>
          )}
        </ActionDialog>
      )}
    </>
  );
}
