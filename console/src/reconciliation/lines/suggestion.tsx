import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { api, useApi } from '../../api/client';
import type { Line, Schemas } from '../../api/types';
import { isNegative } from '../../format/amounts';
import { formatDay } from '../../format/dates';
import { inWords } from '../../format/text';
import { ActionError } from '../../forms/action-error';
import { useAction } from '../../forms/use-action';
import { Detail } from '../../ui/lists/table';

export type Suggestion = Schemas['SuggestionView'];

export async function matchLine(
  lineId: string,
  { paymentId, bookingId }: Suggestion,
): Promise<string> {
  const body = bookingId
    ? { bookingIds: [bookingId] }
    : { paymentIds: paymentId ? [paymentId] : [] };
  await api.POST('/api/bank/lines/{lineId}/match', { params: { path: { lineId } }, body });
  return 'The line is matched.';
}

export function suggestionInWords({ kind, label, createdAt }: Suggestion): string {
  return [inWords(kind), label, formatDay(createdAt)].filter(Boolean).join(', ');
}

const isReturn = ({ bookingId }: Suggestion, { open }: Line): boolean =>
  !bookingId && !isNegative(open);

/** What matching does to money: a payment changes its status, while a booking is only tied. */
export function effectOf(suggestion: Suggestion, line: Line): string {
  if (isReturn(suggestion, line)) return 'Match as returned';
  return suggestion.bookingId ? 'Match' : 'Match and settle';
}

/**
 * Those that may be accepted without opening the line. Most money in is no return, even at a payment's
 * amount, and a payment that is wrongly marked as returned stays so, and gets paid again.
 */
export function quickSuggestions(line: Line, suggestions: Suggestion[] = []): Suggestion[] {
  return suggestions.filter((suggestion) => !isReturn(suggestion, line));
}

interface SuggestedProps {
  line: Line;
  suggestion: Suggestion;
  onDone?: () => void;
}

export function Suggested({ line, suggestion, onDone }: SuggestedProps): ReactNode {
  const { run, isRunning, error } = useAction();
  async function accept(): Promise<void> {
    if (await run(() => matchLine(line.lineId, suggestion))) onDone?.();
  }
  return (
    <>
      <Group justify="space-between" gap={6} className="suggestion">
        <span>
          <span className="muted">Same amount:</span> {suggestionInWords(suggestion)}
          {isReturn(suggestion, line) && (
            <Detail>Only if this is that payment coming back. It then stays returned.</Detail>
          )}
        </span>
        <Button variant="light" loading={isRunning} onClick={() => void accept()}>
          {effectOf(suggestion, line)}
        </Button>
      </Group>
      <ActionError error={error} />
    </>
  );
}

export function BestSuggestion({ line }: { line: Line }): ReactNode {
  const { data } = useApi('get', '/api/bank/lines/{lineId}', {
    params: { path: { lineId: line.lineId } },
  });
  const [best] = quickSuggestions(line, data?.suggestions);
  return best && <Suggested line={line} suggestion={best} />;
}
