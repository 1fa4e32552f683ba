import { Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Write } from '../../api/attempt';
import { useApi } from '../../api/client';
import { usePayments } from '../../api/lookups';
import type { Line, LineDetails, Payment, Schemas } from '../../api/types';
import { isNegative } from '../../format/amounts';
import { formatDayOf } from '../../format/dates';
import { inWords, referenceInWords } from '../../format/text';
import { DialogForm } from '../../forms/dialog-form';
import { subjectWithPayments } from '../../payments/payment-words';
import { Detail } from '../../ui/lists/table';
import { Loaded } from '../../ui/loaded';
import { Notice } from '../../ui/notice';
import { Status } from '../../ui/status';
import { useSearch } from '../../ui/use-search';
import { subjectOfLines } from '../line-words';
import { MatchEffects } from './match-effects';

export type Suggestion = Schemas['SuggestionView'];

export async function matchLine(
  write: Write,
  { lineId, version }: Line,
  { bookingId }: Suggestion,
  payment: Payment | undefined,
): Promise<string> {
  const body = bookingId
    ? { bookingIds: [bookingId], version }
    : {
        paymentIds: payment ? [payment.paymentId] : [],
        paymentVersions: payment && [payment.version],
        version,
      };
  await write.POST('/api/bank/lines/{lineId}/match', { params: { path: { lineId } }, body });
  return 'The line is matched.';
}

export function suggestionInWords({ kind, label, createdAt }: Suggestion): string {
  return [inWords(kind), referenceInWords(label), formatDayOf(createdAt)]
    .filter(Boolean)
    .join(', ');
}

export const idOf = ({ paymentId, bookingId }: Suggestion): string | undefined =>
  bookingId ?? paymentId;

/** A booking is only tied, even if it is a payment's. */
export const paymentToChange = ({ paymentId, bookingId }: Suggestion): string | undefined =>
  bookingId ? undefined : paymentId;

const isReturn = ({ bookingId }: Suggestion, { open }: Line): boolean =>
  !bookingId && !isNegative(open);

export const isRejected = ({ kind }: Suggestion): boolean => kind === 'rejected_payment';

/** What matching does to money: a payment changes its status, while a booking is only tied. */
export function effectOf(suggestion: Suggestion, line: Line): string {
  if (isReturn(suggestion, line)) return 'Match as returned';
  if (isRejected(suggestion)) return 'Match as paid after all';
  return suggestion.bookingId ? 'Match' : 'Match and settle';
}

/**
 * Those that a list shows. Most money in is no return, even at a payment's amount. And a line that
 * names a payment, yet has not settled it, has a doubt about it that only its own dialog tells.
 */
export function quickSuggestions(line: LineDetails | undefined): Suggestion[] {
  if (!line || line.namedPaymentIds.length + line.secondDebitOf.length > 0) return [];
  return line.suggestions.filter(
    (suggestion) => !isReturn(suggestion, line) && !isRejected(suggestion),
  );
}

interface SuggestedProps {
  line: Line;
  suggestion: Suggestion;
}

/** Its button only leads to the question. */
export function Suggested({ line, suggestion }: SuggestedProps): ReactNode {
  const [, change] = useSearch();
  return (
    <Group justify="space-between" gap={6} className="suggestion">
      <span>
        <span className="muted">Fits by amount:</span> {suggestionInWords(suggestion)}
        {isReturn(suggestion, line) && <Detail>Only if this is that payment coming back.</Detail>}
        {isRejected(suggestion) && (
          <Detail>It was refunded. Ask the bank whether it has paid it all the same.</Detail>
        )}
      </span>
      <Button
        variant="light"
        onClick={() => change({ line: line.lineId, suggestion: idOf(suggestion) })}
      >
        {effectOf(suggestion, line)}…
      </Button>
    </Group>
  );
}

/** The question stays if the line changes meanwhile, so that no other button takes the place of its own. */
export function ConfirmSuggestion(props: {
  line: LineDetails;
  id: string;
  close: () => void;
}): ReactNode {
  const { line, id, close } = props;
  const suggestion = line.suggestions.find((one) => idOf(one) === id);
  if (suggestion) return <SuggestionForm line={line} suggestion={suggestion} close={close} />;
  const action = (
    <Button variant="default" onClick={close}>
      Close
    </Button>
  );
  return (
    <Notice tone="warning" title="This suggestion no longer fits" action={action}>
      The line, or what was suggested for it, has been matched or changed meanwhile.
    </Notice>
  );
}

function SuggestionForm(props: SuggestedProps & { close: () => void }): ReactNode {
  const { line, suggestion, close } = props;
  const paymentId = paymentToChange(suggestion);
  const payments = usePayments(paymentId ? [paymentId] : []);
  return (
    <DialogForm
      name={`accept-${line.lineId}`}
      confirm={effectOf(suggestion, line)}
      initial={{}}
      subject={payments.data && subjectWithPayments(subjectOfLines([line]), payments.data)}
      send={(_, { write }) => matchLine(write, line, suggestion, payments.data?.[0])}
      close={close}
    >
      {() => (
        <>
          <Text size="sm" fw={600}>
            Match this line with: {suggestionInWords(suggestion)}?
          </Text>
          {paymentId ? (
            <Loaded query={payments}>
              {(found) => <MatchEffects line={line} payments={found} />}
            </Loaded>
          ) : (
            <Text size="sm">The booking is tied to the line. No money moves.</Text>
          )}
        </>
      )}
    </DialogForm>
  );
}

export function BestSuggestion({ line }: { line: Line }): ReactNode {
  const { data } = useApi('get', '/api/bank/lines/{lineId}', {
    params: { path: { lineId: line.lineId } },
  });
  const [best] = quickSuggestions(data);
  if (data?.namedPaymentIds.length && line.secondDebitOf.length === 0)
    return (
      <Detail>
        <Status tone="warning" label="Names a payment" />
      </Detail>
    );
  return best && <Suggested line={line} suggestion={best} />;
}
