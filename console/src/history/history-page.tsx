import { keepPreviousData } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, useApi } from '../api/client';
import type { HistoryEntry, Proposal } from '../api/types';
import { PROPOSED } from '../approvals/proposal-words';
import { formatTime, instantsOf } from '../format/dates';
import { inWords, shortId } from '../format/text';
import { AS_CSV, DownloadButton, FOR_EXCEL } from '../ui/download';
import { ChoiceFilter, DayFilters, Filters, TextFilter } from '../ui/lists/filters';
import { PagedTable } from '../ui/lists/paged-table';
import { type Column, Detail } from '../ui/lists/table';
import { Page } from '../ui/page';
import { useSearch } from '../ui/use-search';
import { actionInWords, actorInWords, detailInWords } from './history-words';

const UUID = /^[\da-f-]{36}$/;

const KINDS = {
  plan: 'Plans',
  'plan.approved': 'Approvals of plans',
  'plan.executed': 'Executions of plans',
  payment: 'Payments',
  file: 'Bank files',
  line: 'Statement lines',
  bank_message: "The bank's messages",
  rule: 'Rules',
  expected: 'Expected money',
  period: 'Closing',
  deposit: 'Deposits',
  withdrawal: 'Withdrawals',
  bank_account: 'Bank accounts',
  beneficiary: 'Beneficiaries',
  rates: 'Rates',
  policy: 'The policy',
  proposal: 'Proposals',
  person: 'People and sign-ins',
  key: 'API keys',
};

/** To the object's own page, or else to the rest of its history. */
function SubjectLink({ action, subject, subjectName, detail }: HistoryEntry): ReactNode {
  const kind = action.replace(/\..*/, '');
  // What has been deleted is named by its entry.
  const { name, text, origin, action: proposed } = detail as Record<string, string | undefined>;
  const called =
    subjectName ?? name ?? text ?? origin ?? (proposed && PROPOSED[proposed as Proposal['action']]);
  const words = !UUID.test(subject)
    ? subject
    : called
      ? `${inWords(kind)}: ${called}`
      : `${inWords(kind)} ${shortId(subject)}`;
  switch (kind) {
    case 'plan':
      return (
        <Link to="/plans/$planId" params={{ planId: subject }}>
          {words}
        </Link>
      );
    case 'payment':
      return (
        <Link to="/payments/$paymentId" params={{ paymentId: subject }}>
          {words}
        </Link>
      );
    case 'proposal':
      return (
        <Link to="/proposals/$proposalId" params={{ proposalId: subject }}>
          {words}
        </Link>
      );
    case 'beneficiary':
      return (
        <Link to="/beneficiaries/$beneficiaryId" params={{ beneficiaryId: subject }}>
          {words}
        </Link>
      );
    case 'file':
      return (
        <Link to="/payments" search={{ fileId: subject }}>
          {words}
        </Link>
      );
    case 'account':
    case 'deposit':
    case 'withdrawal':
      return (
        <Link to="/accounts/$name" params={{ name: subject }}>
          {words}
        </Link>
      );
    default:
      return (
        <Link to="/history" search={{ subject }}>
          {words}
        </Link>
      );
  }
}

const COLUMNS: Column<HistoryEntry>[] = [
  { header: 'When', kind: 'snug', wideOnly: true, cell: ({ at }) => formatTime(at) },
  {
    header: 'What',
    cell: (entry) => (
      <>
        <span style={{ fontWeight: 500 }}>{actionInWords(entry)}</span>
        <Detail>{detailInWords(entry).join(' · ')}</Detail>
        <Detail narrowOnly>
          {actorInWords(entry.actor)}, {formatTime(entry.at)}
        </Detail>
      </>
    ),
  },
  { header: 'Who', kind: 'snug', wideOnly: true, cell: ({ actor }) => actorInWords(actor) },
  { header: 'About', kind: 'share', cell: (entry) => <SubjectLink {...entry} /> },
];

export function HistoryPage(): ReactNode {
  const [search] = useSearch();
  const filter = {
    subject: search.subject?.trim() || undefined,
    actor: search.actor?.trim() || undefined,
    action: search.action,
    ...instantsOf(search),
  };
  const history = useApi(
    'get',
    '/api/history',
    { params: { query: { ...filter, cursor: search.cursor } } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Page
      title="History"
      about="Who made each change. No entry can be altered or removed."
      actions={
        <DownloadButton
          fileName="history.csv"
          read={() =>
            api.GET('/api/history', { params: { query: { ...filter, ...FOR_EXCEL } }, ...AS_CSV })
          }
        />
      }
    >
      <Filters names={['subject', 'actor', 'action', 'from', 'to']}>
        <TextFilter name="subject" label="An object's id, or an account's name" />
        <TextFilter name="actor" label="Who: a whole email address" />
        <ChoiceFilter
          name="action"
          label="What"
          all="Any change"
          choices={Object.entries(KINDS).map(([value, label]) => ({ value, label }))}
        />
        <DayFilters />
      </Filters>
      <PagedTable
        label="History"
        query={history}
        columns={COLUMNS}
        keyOf={(_, index) => index}
        empty="No change fits these filters."
      />
    </Page>
  );
}
