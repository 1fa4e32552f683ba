import { Text } from '@mantine/core';
import { useQueries } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { apiQuery } from '../../api/client';
import type { BankAccount, Line } from '../../api/types';
import { counted } from '../../format/text';
import { ActionDialog } from '../../forms/action-dialog';
import { Amount } from '../../ui/amount';
import { type Column, Detail, Table } from '../../ui/lists/table';
import { lineTitle } from '../line-words';
import { bookForm } from './line-forms';
import { namedPaymentQuery } from './named-payment';
import {
  type Suggestion,
  effectOf,
  matchLine,
  quickSuggestions,
  suggestionInWords,
} from './suggestion';

interface Pair {
  line: Line;
  suggestion: Suggestion;
}

/** Each line is a write of its own, with its own key. A refusal stops there, and the rest stay chosen. */
export function SeveralLines({
  bankAccount,
  lines,
}: {
  bankAccount: BankAccount;
  lines: Line[];
}): ReactNode {
  const details = useQueries({
    queries: lines.map(({ lineId }) =>
      apiQuery('get', '/api/bank/lines/{lineId}', { params: { path: { lineId } } }),
    ),
  });
  const named = useQueries({ queries: lines.map(namedPaymentQuery) });
  if (lines.length === 0) return null;
  const suggestions = lines.map((line, index) =>
    quickSuggestions(line, details[index]?.data?.suggestions),
  );
  const pairs = pairUp(lines, suggestions);
  const doubtful = lines.filter((_, index) => suggestions[index]?.length || named[index]?.data);
  const words = counted(lines.length, 'line');
  return (
    <>
      {pairs.length > 0 && <MatchSeveral pairs={pairs} />}
      <ActionDialog
        label={`Book ${words}`}
        title={`Book ${words}`}
        button={{ variant: 'filled' }}
        {...bookForm(bankAccount, lines, doubtful)}
        isBlocked={[...details, ...named].some(({ isPending }) => isPending)}
        name="book-chosen"
      />
    </>
  );
}

/** Each line with its best suggestion that no earlier line has taken. */
function pairUp(lines: Line[], suggestions: Suggestion[][]): Pair[] {
  const idOf = ({ paymentId, bookingId }: Suggestion): unknown => bookingId ?? paymentId;
  const taken = new Set<unknown>();
  return lines.flatMap((line, index) => {
    const suggestion = suggestions[index]?.find((candidate) => !taken.has(idOf(candidate)));
    if (!suggestion) return [];
    taken.add(idOf(suggestion));
    return [{ line, suggestion }];
  });
}

const PAIR_COLUMNS: Column<Pair>[] = [
  {
    header: 'Line',
    cell: ({ line, suggestion }) => (
      <>
        {lineTitle(line)}
        <Detail>
          {effectOf(suggestion, line)} · {suggestionInWords(suggestion)}
        </Detail>
      </>
    ),
  },
  {
    header: 'Open',
    kind: 'amount',
    cell: ({ line }) => <Amount asset={line.asset} amount={line.open} />,
  },
];

function MatchSeveral({ pairs }: { pairs: Pair[] }): ReactNode {
  const words = counted(pairs.length, 'suggestion');
  async function send(): Promise<string> {
    for (const { line, suggestion } of pairs) await matchLine(line.lineId, suggestion);
    return `Matched ${counted(pairs.length, 'line')}.`;
  }
  return (
    <ActionDialog
      name="match-chosen"
      label={`Accept ${words}`}
      title={`Accept ${words}`}
      confirm="Match lines"
      size="lg"
      initial={{}}
      send={send}
    >
      {() => (
        <>
          <Text size="sm">A payment that is matched is settled. Other matches move no money.</Text>
          <Table
            label="Matches"
            columns={PAIR_COLUMNS}
            rows={pairs}
            keyOf={({ line }) => line.lineId}
          />
        </>
      )}
    </ActionDialog>
  );
}
