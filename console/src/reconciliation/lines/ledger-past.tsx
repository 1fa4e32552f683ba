import { Radio, Stack, Text } from '@mantine/core';
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { api } from '../../api/client';
import { FieldFault } from '../../api/errors';
import { readList } from '../../api/lookups';
import type { Line } from '../../api/types';
import { formatMoney, isZero, negated, sum } from '../../format/amounts';
import { formatDay } from '../../format/dates';
import { counted } from '../../format/text';
import type { FormProps } from '../../forms/dialog-form';
import { type Outstanding, subjectOfLines } from '../line-words';

// One match takes no more.
const MOST_BOOKINGS = 50_000;

/** For an opening balance: the bookings that no statement explains, oldest first. It asks nothing for other lines. */
export function useLedgerPast(line: Line | undefined): UseQueryResult<Outstanding[]> {
  const bankAccountId = line?.bankAccountId ?? '';
  return useQuery({
    queryKey: ['ledger-past', bankAccountId],
    enabled: line?.kind === 'opening',
    async queryFn() {
      const bookings = await readList(
        (query) =>
          api.GET('/api/bank-accounts/{bankAccountId}/outstanding', {
            params: { path: { bankAccountId }, query },
          }),
        { fits: ({ bookingId }) => bookingId !== null, enough: MOST_BOOKINGS },
      );
      return bookings.reverse();
    },
  });
}

/** How many of the oldest bookings the balance may stand for, likeliest first. */
function cutsOf({ open, bookedOn }: Line, past: Outstanding[]): Map<number, string> {
  let left = open;
  const exact = 1 + past.findIndex(({ amount }) => isZero((left = sum([left, negated(amount)]))));
  const earlier = past.filter(({ createdAt }) => (createdAt ?? '') < bookedOn).length;
  const cuts = new Map<number, string>();
  for (const [count, label] of [
    [exact, 'The oldest bookings, which add up to it exactly'],
    [earlier, `All that was booked before ${formatDay(bookedOn)}`],
    [past.length, 'All that is on no statement'],
  ] as const) {
    if (count > 0 && !cuts.has(count)) cuts.set(count, label);
  }
  return cuts;
}

export function pastForm(line: Line, past: Outstanding[]): FormProps<{ count: string }> {
  const { lineId, asset } = line;
  const cuts = cutsOf(line, past);
  const inWords = (count: number): string => {
    const amount = sum(past.slice(0, count).map((booking) => booking.amount));
    const left = formatMoney({ asset, amount: sum([line.open, negated(amount)]) });
    return `${counted(count, 'booking')}, ${formatMoney({ asset, amount })}. ${left} would be left to explain.`;
  };
  return {
    name: `past-${lineId}`,
    confirm: 'Match bookings',
    initial: { count: String([...cuts.keys()][0]) },
    subject: subjectOfLines([line]),
    async send(values, { write, version }) {
      const count = Number(values.count);
      if (!cuts.has(count))
        throw new FieldFault('count', 'must be chosen again, as the books have changed');
      const bookingIds = past.slice(0, count).flatMap(({ bookingId }) => bookingId ?? []);
      await write.POST('/api/bank/lines/{lineId}/match', {
        params: { path: { lineId } },
        body: { bookingIds, version },
      });
      return `The opening balance is matched with ${counted(count, 'booking')}.`;
    },
    children: (form) => (
      <>
        <Text size="sm">
          The books may hold this money already, as what was booked before the first statement.
          Matching ties those bookings to the balance, and moves no money. To choose them one by
          one, use Search.
        </Text>
        <Radio.Group label="Which bookings does it stand for?" {...form.getInputProps('count')}>
          <Stack gap="xs" my={6}>
            {[...cuts].map(([count, label]) => (
              <Radio key={count} value={String(count)} label={label} description={inWords(count)} />
            ))}
          </Stack>
        </Radio.Group>
      </>
    ),
  };
}
