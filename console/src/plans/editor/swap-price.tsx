import { Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useApi } from '../../api/client';
import { causeOf } from '../../api/refusal-words';
import type { Schemas } from '../../api/types';
import { formatAmount, formatMoney } from '../../format/amounts';
import { counted } from '../../format/text';
import { readableAmount } from '../../format/typed-amount';
import { TYPING_PAUSE_MS } from '../../ui/search-field';
import type { TypedStep } from './typed-step';

/** The rate, and what the typed amount would cost or buy at it. */
export function SwapPrice({
  step: { type, from, to, side, amount: typed, source },
}: {
  step: TypedStep;
}): ReactNode {
  const [amount] = useDebouncedValue(source ? undefined : readableAmount(typed), TYPING_PAUSE_MS);
  const query = { from, to, ...(side === 'sell' ? { amount } : { buyAmount: amount }) };
  const { data: quote, error } = useApi('get', '/api/rates/quote', { params: { query } });
  return (
    <Text size="sm" c={error ? 'red' : 'dimmed'} role="status" mih="1lh">
      {error instanceof Error
        ? causeOf(error)
        : quote &&
          `${priceInWords(from, to, quote)} ${type === 'pay' ? "The bank's own rate decides what it costs." : 'The rate at execution counts.'}`}
    </Text>
  );
}

function priceInWords(
  from: string,
  to: string,
  { rate, spreadBps, amount, buyAmount }: Schemas['QuoteView'],
): string {
  const spread = spreadBps > 0 ? `, after a spread of ${counted(spreadBps, 'basis point')}` : '';
  const cost =
    amount &&
    buyAmount &&
    `${formatMoney({ asset: to, amount: buyAmount })} would cost ${formatMoney({ asset: from, amount })}. `;
  return `${cost ?? ''}Today 1 ${from} buys ${formatAmount(rate)} ${to}${spread}.`;
}
