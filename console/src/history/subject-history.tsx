import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import type { HistoryEntry } from '../api/types';
import { formatTime } from '../format/dates';
import { Loaded } from '../ui/loaded';
import { Section } from '../ui/page';
import { type Moment, Timeline } from '../ui/timeline';
import { actionInWords, actorInWords, detailInWords } from './history-words';

const MOST_SHOWN = 10;

export function momentOf(entry: HistoryEntry): Moment {
  // What a plan was created with stands on its own page.
  const detail = entry.action === 'plan.created' ? [] : detailInWords(entry);
  const what = `${actionInWords(entry)} by ${actorInWords(entry.actor)}`;
  const { replacedByPlanId: planId } = entry.detail as { replacedByPlanId?: string };
  return {
    what: planId ? (
      <Link to="/plans/$planId" params={{ planId }} className="inline-link">
        {what}
      </Link>
    ) : (
      what
    ),
    detail: [formatTime(entry.at), ...detail].join(' · '),
  };
}

/** Who did what to one object, oldest first. */
export function SubjectHistory({ subject }: { subject: string }): ReactNode {
  const history = useApi('get', '/api/history', {
    params: { query: { subject, limit: MOST_SHOWN } },
  });
  if (history.data?.data.length === 0) return null;
  const all = history.data?.nextCursor && (
    <Link to="/history" search={{ subject }}>
      See all
    </Link>
  );
  return (
    <Section title="History" actions={all}>
      <Loaded query={history}>
        {({ data }) => <Timeline moments={data.toReversed().map(momentOf)} />}
      </Loaded>
    </Section>
  );
}
