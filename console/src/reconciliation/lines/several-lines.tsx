import { Text } from '@mantine/core';
import { useQueries } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { apiQuery } from '../../api/client';
import { readPayment, usePayments } from '../../api/lookups';
import type { BankAccount, Line } from '../../api/types';
import { counted } from '../../format/text';
import { ActionDialog } from '../../forms/action-dialog';
import type { Sending } from '../../forms/use-action-form';
import { isOfStoppedFile, subjectWithPayments } from '../../payments/payment-words';
import { Amount } from '../../ui/amount';
import { type Column, Detail, Table } from '../../ui/lists/table';
import { Loaded } from '../../ui/loaded';
import { lineTitle, subjectOfLines } from '../line-words';
import { useLedgerPast } from './ledger-past';
import { bookForm } from './line-forms';
import { MatchEffects } from './match-effects';
import {
  type Suggestion,
  effectOf,
  idOf,
  matchLine,
  paymentToChange,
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
  const opening = lines.find(({ kind }) => kind === 'opening');
  const past = useLedgerPast(opening);
  if (lines.length === 0) return null;
  const suggestions = details.map(({ data }) => quickSuggestions(data));
  const pairs = pairUp(lines, suggestions);
  // Booking it beside the ledger's past would double the books, so that is only done in its own dialog.
  const bookable = lines.filter((line) => line !== opening || past.data?.length === 0);
  const doubtful = lines.filter(
    (line, index) =>
      bookable.includes(line) &&
      (suggestions[index]?.length ||
        details[index]?.data?.namedPaymentIds.length ||
        line.secondDebitOf.length),
  );
  const words = counted(bookable.length, 'line');
  return (
    <>
      {pairs.length > 0 && <MatchSeveral pairs={pairs} />}
      {bookable.length > 0 && (
        <ActionDialog
          label={`Book ${words}`}
          title={`Book ${words}`}
          button={{ variant: 'filled' }}
          {...bookForm(bankAccount, bookable, doubtful)}
          isBlocked={details.some(({ data }) => !data) || past.isLoading}
          name="book-chosen"
        />
      )}
    </>
  );
}

/** Each line with its best suggestion that no earlier line has taken. */
function pairUp(lines: Line[], suggestions: Suggestion[][]): Pair[] {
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
  const payments = usePayments(
    pairs.flatMap(({ suggestion }) => paymentToChange(suggestion) ?? []),
  );
  const debit = pairs.find(({ suggestion }) => paymentToChange(suggestion))?.line;
  async function send(_values: unknown, { write }: Sending<unknown>): Promise<string> {
    const matchedFiles = new Set<unknown>();
    for (const { line, suggestion } of pairs) {
      let payment = payments.data?.find((one) => one.paymentId === paymentToChange(suggestion));
      if (payment && matchedFiles.has(payment.fileId)) {
        const now = await readPayment(payment.paymentId);
        if (isOfStoppedFile(now)) payment = now;
      }
      await matchLine(write, line, suggestion, payment);
      matchedFiles.add(payment?.fileId);
    }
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
      subject={
        payments.data &&
        subjectWithPayments(subjectOfLines(pairs.map(({ line }) => line)), payments.data)
      }
      send={send}
    >
      {() => (
        <>
          <Table
            label="Matches"
            columns={PAIR_COLUMNS}
            rows={pairs}
            keyOf={({ line }) => line.lineId}
          />
          {debit ? (
            <Loaded query={payments}>
              {(found) => <MatchEffects line={debit} payments={found} />}
            </Loaded>
          ) : (
            <Text size="sm">Each booking is tied to its line. No money moves.</Text>
          )}
        </>
      )}
    </ActionDialog>
  );
}
