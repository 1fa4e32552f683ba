import { Button } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { Schemas } from '../api/types';
import { counted } from '../format/text';
import { Notice } from '../ui/notice';
import { MESSAGE_WORDS } from './message-words';
import { UNASSIGNED, faultsOf } from './statement-words';
import { StatementName } from './statements';

export type UploadResult = Schemas['ArchiveMemberView'];

const MOST_SHOWN_AT_FIRST = 10;
const MOST_STATEMENTS_SHOWN = 20;

/** A statement's entries that name no payment are just its lines. */
function unmatchedIn({ duplicate, statements, outcomes }: UploadResult): number {
  return duplicate || statements ? 0 : (outcomes?.unmatched ?? 0);
}

function needsAttention(result: UploadResult): boolean {
  const { error, flagged = 0, statements = [] } = result;
  return (
    error !== undefined ||
    flagged + unmatchedIn(result) + (result.setAside ?? 0) > 0 ||
    statements.some((one) => faultsOf(one).length > 0)
  );
}

/** What each message did. Those that need a person come first, so that a long ZIP hides none. */
export function UploadResults({ results }: { results: UploadResult[] }): ReactNode {
  const [isWhole, showAll] = useState(false);
  if (results.length === 0) return null;
  const doubtful = results.filter(needsAttention);
  const ordered = [...doubtful, ...results.filter((result) => !needsAttention(result))];
  const shown = isWhole ? ordered : ordered.slice(0, MOST_SHOWN_AT_FIRST);
  const tone = results.some(({ error }) => error)
    ? 'bad'
    : doubtful.length > 0
      ? 'warning'
      : 'good';
  const rest =
    doubtful.length > 0 ? `, of which ${counted(doubtful.length, 'needs', 'need')} attention` : '';
  return (
    <Notice
      tone={tone}
      title={results.length > 1 ? counted(results.length, 'file') + rest : undefined}
    >
      {shown.map((result, index) => (
        <div key={index}>
          <strong>
            <bdi>{result.name}</bdi>
          </strong>
          : <Result result={result} />
        </div>
      ))}
      {shown.length < results.length && (
        <Button variant="default" mt="xs" onClick={() => showAll(true)}>
          Show all {results.length}
        </Button>
      )}
    </Notice>
  );
}

function Result({ result }: { result: UploadResult }): ReactNode {
  const { error, duplicate, type = '', outcomes, flagged = 0, statements = [] } = result;
  if (error) return error;
  if (duplicate) return 'Uploaded before, so nothing changed.';
  const [applied, unmatched] = [outcomes?.applied ?? 0, unmatchedIn(result)];
  const faultyFirst = statements.toSorted(
    (one, other) => faultsOf(other).length - faultsOf(one).length,
  );
  return (
    <>
      Read as {MESSAGE_WORDS[type]} ({type}).{' '}
      {applied > 0
        ? `${counted(applied, 'item')} changed a payment.`
        : flagged === 0 && 'It changed no payment.'}{' '}
      {flagged > 0 && (
        <Link to="/payments" search={{ status: 'attention' }} className="inline-link">
          {counted(flagged, 'payment needs', 'payments need')} attention now.{' '}
        </Link>
      )}
      {result.setAside !== undefined &&
        `${counted(result.setAside, 'statement is', 'statements are')} older than the first, and will make no lines while any day is closed. `}
      {unmatched > 0 && (
        <Link to="/reconciliation" search={{ view: 'unmatched' }} className="inline-link">
          {counted(unmatched, 'item')} matched no payment.
        </Link>
      )}
      {statements.some(({ bankAccountId }) => !bankAccountId) && (
        <Link to="/reconciliation" search={UNASSIGNED} className="inline-link">
          Assign it to a bank account.
        </Link>
      )}
      {statements.length > 0 && (
        <ul>
          {faultyFirst.slice(0, MOST_STATEMENTS_SHOWN).map((statement) => (
            <li key={statement.statementId}>
              <StatementName statement={statement} />
            </li>
          ))}
          {statements.length > MOST_STATEMENTS_SHOWN && (
            <li>And {statements.length - MOST_STATEMENTS_SHOWN} more.</li>
          )}
        </ul>
      )}
    </>
  );
}
