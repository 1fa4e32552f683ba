import { Text } from '@mantine/core';
import { FieldFault } from '../../api/errors';
import type { Expected, Line } from '../../api/types';
import {
  formatMoney,
  isLess,
  isNegative,
  isZero,
  magnitude,
  negated,
  sum,
} from '../../format/amounts';
import { formatDay } from '../../format/dates';
import type { FormProps } from '../../forms/dialog-form';
import { ChoiceField, NO_CHOICE } from '../../forms/fields';
import { subjectOfLines } from '../line-words';

const MOST_OFFERED = 100;

/** Those that go the line's way: first the ones that its text names, and then by how near their amount is. */
export function expectedFor({ open, text }: Line, items: Expected[]): Expected[] {
  const isNamed = ({ reference }: Expected): number =>
    Number(text?.toUpperCase().includes(reference.toUpperCase()) ?? false);
  const distance = ({ amount }: Expected): string => magnitude(sum([amount, negated(open)]));
  return items
    .filter(({ amount }) => isNegative(amount) === isNegative(open))
    .sort(
      (one, other) =>
        isNamed(other) - isNamed(one) ||
        Number(isLess(distance(other), distance(one))) -
          Number(isLess(distance(one), distance(other))),
    )
    .slice(0, MOST_OFFERED);
}

/** The only one of the line's amount. Booking the line in another way would leave it in the forecast. */
export function likelyItem({ open }: Line, items: Expected[]): Expected | undefined {
  const [only, another] = items.filter(({ amount }) => amount === open);
  return another ? undefined : only;
}

/** Books a line as an expected item that it did not fit by itself. */
export function expectedForm(line: Line, items: Expected[]): FormProps<{ expectedId: string }> {
  const { lineId, asset, open } = line;
  const choices = items.map((item) => ({
    value: item.expectedId,
    label: [item.reference, item.counterparty, formatMoney(item), formatDay(item.date)]
      .filter(Boolean)
      .join(' · '),
  }));
  return {
    name: `expected-${lineId}`,
    confirm: 'Book as expected',
    initial: { expectedId: likelyItem(line, items)?.expectedId ?? '' },
    subject: subjectOfLines([line]),
    blame: { expected_received: 'expectedId', not_found: 'expectedId' },
    async send({ expectedId }, { write, version }) {
      if (!expectedId) throw new FieldFault('expectedId', 'choose one');
      await write.POST('/api/bank/lines/{lineId}/book', {
        params: { path: { lineId } },
        body: { expectedId, version },
      });
      return 'The line is booked, and the item is received.';
    },
    children: (form) => {
      const item = items.find(({ expectedId }) => expectedId === form.values.expectedId);
      const difference = item && sum([magnitude(item.amount), negated(magnitude(open))]);
      return (
        <>
          <ChoiceField
            form={form}
            path="expectedId"
            label="Expected item"
            choices={[NO_CHOICE, ...choices]}
          />
          {item && (
            <Text size="sm">
              This books {formatMoney({ asset, amount: open })} on {item.account}
              {item.code && `, with the code ${item.code}`}, and the item leaves the forecast.{' '}
              {difference && !isZero(difference) && (
                <strong>
                  That is {formatMoney({ asset, amount: magnitude(difference) })}{' '}
                  {isNegative(difference) ? 'more' : 'less'} than was expected.
                </strong>
              )}
            </Text>
          )}
        </>
      );
    },
  };
}
