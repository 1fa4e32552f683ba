import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, bodyOf } from '../api/client';
import type { Line, Payment, Schemas } from '../api/types';
import { formatMoney, isNegative, magnitude } from '../format/amounts';
import { formatDay, formatTime } from '../format/dates';
import { momentOf } from '../history/subject-history';
import { Loaded } from '../ui/loaded';
import { type Moment, Timeline } from '../ui/timeline';
import { bankReason, bookedMoneyOf } from './payment-words';

type Outcome = Schemas['OutcomeView'];

const OUTCOMES: Record<Outcome['status'], string> = {
  accepted: 'The bank accepted it',
  settled: 'It was paid',
  rejected: 'It was rejected, and refunded',
  returned: 'It was sent back',
};

/** Who made and allowed it, when it left, and what the bank said: oldest first. */
export function PaymentStory({ payment }: { payment: Payment }): ReactNode {
  const story = useQuery({
    queryKey: ['story', payment.paymentId, payment.version],
    queryFn: () => readStory(payment),
  });
  return <Loaded query={story}>{(moments) => <Timeline moments={moments} />}</Loaded>;
}

async function readStory(payment: Payment): Promise<Moment[]> {
  const { paymentId, planId, fileId } = payment;
  // A cancelled payment has left its file, which may have gone to the bank since.
  const isInFile = payment.status !== 'cancelled';
  const [outcomes, files, lines, ...histories] = await Promise.all([
    bodyOf(api.GET('/api/payments/{paymentId}/outcomes', { params: { path: { paymentId } } })),
    bodyOf(api.GET('/api/bank/files', { params: { query: { planId, limit: 500 } } })),
    bodyOf(api.GET('/api/bank/lines', { params: { query: { paymentId } } })),
    ...[planId, ...(isInFile ? [fileId] : []), paymentId].map((subject) =>
      bodyOf(api.GET('/api/history', { params: { query: { subject } } })),
    ),
  ]);
  const entries = histories.flatMap(({ data }) => data);
  const dated = entries.map((entry) => ({ at: entry.at, ...momentOf(entry) }));

  const file = files.data.find((one) => one.fileId === fileId);
  const isTold = entries.some(({ action }) => ['file.released', 'file.sent'].includes(action));
  if (file?.submittedAt && isInFile && !isTold) {
    const at = file.submittedAt;
    dated.push({ at, what: 'Its file was sent to the bank', detail: formatTime(at) });
  }
  for (const outcome of outcomes.data) {
    const isCurrent = outcome === outcomes.data.at(-1) && outcome.status === payment.status;
    dated.push({ at: outcome.at, ...momentOfOutcome(outcome, payment, isCurrent) });
  }
  dated.sort((one, other) => one.at.localeCompare(other.at));
  return [...dated, ...lines.data.toReversed().map(momentOfLine)];
}

/** The payment keeps only the reason for its current status. */
function momentOfOutcome(
  { status, at, returnedAmount }: Outcome,
  payment: Payment,
  isCurrent: boolean,
): Moment {
  const back =
    returnedAmount &&
    `${formatMoney({ asset: bookedMoneyOf(payment).asset, amount: returnedAmount })} in all`;
  return {
    what: OUTCOMES[status],
    detail: [formatTime(at), back, isCurrent && status !== 'settled' && bankReason(payment)]
      .filter(Boolean)
      .join(' · '),
  };
}

function momentOfLine({ asset, amount, bookedOn, bankAccountId, lineId }: Line): Moment {
  const shown = `${isNegative(amount) ? 'a debit' : 'a credit'} of ${formatMoney({ asset, amount: magnitude(amount) })}`;
  return {
    what: (
      <>
        The statement shows{' '}
        {bankAccountId ? (
          <Link
            to="/reconciliation/$bankAccountId"
            params={{ bankAccountId }}
            search={{ view: 'lines', line: lineId }}
          >
            {shown}
          </Link>
        ) : (
          shown
        )}
      </>
    ),
    detail: formatDay(bookedOn),
  };
}
