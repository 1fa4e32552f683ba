import { Text } from '@mantine/core';
import type { BankAccount, Line, LineDetails } from '../../api/types';
import { formatMoney, isNegative, magnitude, sum } from '../../format/amounts';
import { counted } from '../../format/text';
import type { FormProps } from '../../forms/dialog-form';
import { TextField } from '../../forms/fields';
import { Notice } from '../../ui/notice';
import { KeptAccountField, soleAccountOf } from '../kept-account-field';
import { lineTitle, subjectOfLines } from '../line-words';
import { CodingFields, readCoding, type TypedBooking } from './coding';

function bookingsInWords(asset: string, lines: Line[]): string {
  const amounts = lines.map(({ open }) => open);
  const sides = [
    ['deposits', amounts.filter((amount) => !isNegative(amount)), 'into'],
    ['withdraws', amounts.filter(isNegative), 'from'],
  ] as const;
  return sides
    .filter(([, own]) => own.length > 0)
    .map(
      ([verb, own, way]) => `${verb} ${formatMoney({ asset, amount: magnitude(sum(own)) })} ${way}`,
    )
    .join(' and ');
}

/** `doubtful` are those of the lines that look like something that is in the books already. */
export function bookForm(
  bankAccount: BankAccount,
  lines: Line[],
  doubtful: Line[],
  suggestedCode?: string | null,
): FormProps<TypedBooking> {
  const soleLine = lines.length === 1 ? lines[0] : undefined;
  return {
    name: `book-${lines[0]?.lineId}`,
    confirm: `Book ${lines.length === 1 ? 'line' : 'lines'}`,
    initial: {
      account: soleAccountOf(bankAccount),
      note: '',
      code: suggestedCode ?? '',
      parts: [],
      splitLineId: '',
    },
    blame: { item_mismatch: 'account', unknown_account: 'account' },
    subject: subjectOfLines(lines),
    async send(values, { write }) {
      const [{ account, note }, coding] = [values, readCoding(values, soleLine)];
      for (const { lineId, version } of lines) {
        const body = { account, note, ...coding, version };
        await write.POST('/api/bank/lines/{lineId}/book', { params: { path: { lineId } }, body });
      }
      return `Booked ${counted(lines.length, 'line')} on ${account}.`;
    },
    children: (form) => (
      <>
        <Text size="sm">
          This {bookingsInWords(bankAccount.asset, lines)}{' '}
          {form.values.account || 'the account that you choose'}. It changes the books alone, to
          follow the bank.
        </Text>
        {doubtful.length > 0 && (
          <Notice tone="warning">
            {lines.length === 1 ? 'This line' : `${doubtful.length} of these`} may be in the books
            already, and booking would then count the money twice. Look for a match first.
            <ul>
              {doubtful.map((line) => (
                <li key={line.lineId}>
                  <bdi>{lineTitle(line)}</bdi>, {formatMoney({ ...line, amount: line.open })}
                </li>
              ))}
            </ul>
          </Notice>
        )}
        <KeptAccountField form={form} bankAccount={bankAccount} />
        <CodingFields form={form} line={soleLine} suggestedCode={suggestedCode} />
        <TextField form={form} path="note" label="Note (optional)" />
      </>
    ),
  };
}

export function dismissForm(line: Line): FormProps<{ note: string }> {
  const { lineId } = line;
  return {
    name: `dismiss-${lineId}`,
    confirm: 'Dismiss line',
    initial: { note: '' },
    subject: subjectOfLines([line]),
    async send({ note }, { write, version }) {
      const body = { note, version };
      await write.POST('/api/bank/lines/{lineId}/dismiss', { params: { path: { lineId } }, body });
      return 'The line is dismissed.';
    },
    children: (form) => (
      <>
        <Text size="sm">
          Only for a line that repeats another. It then counts nowhere. No money moves.
        </Text>
        <TextField form={form} path="note" label="Which line does it repeat?" />
      </>
    ),
  };
}

export function reopenForm(line: LineDetails): FormProps<Record<string, never>> {
  const { lineId } = line;
  return {
    name: `reopen-${lineId}`,
    confirm: 'Reopen line',
    isDestructive: true,
    initial: {},
    subject: subjectOfLines([line]),
    async send(_values, { write, version }) {
      await write.POST('/api/bank/lines/{lineId}/reopen', {
        params: { path: { lineId } },
        body: { version },
      });
      return 'The line is open again.';
    },
    children: () => <Text size="sm">{effectsOfReopening(line).join(' ')}</Text>,
  };
}

function effectsOfReopening({ asset, dismissed, ties }: LineDetails): string[] {
  if (dismissed) return ['Reopening makes the line count again. No money moves.'];
  const booked = ties.filter(({ madeBy }) => madeBy === 'book');
  const hasMatch = ties.some(({ madeBy, paymentId }) => madeBy === 'match' && paymentId);
  return [
    'Reopening unties all that explains the line.',
    ...booked.map(({ account, amount }) => {
      const money = formatMoney({ asset, amount: magnitude(amount) });
      return isNegative(amount)
        ? `${money} goes back to ${account}.`
        : `${money} is taken out of ${account} again.`;
    }),
    hasMatch
      ? 'A payment that was matched to it by hand goes back to what it was before, and its money with it, unless the bank or a person has confirmed it since.'
      : booked.length === 0
        ? 'No money moves.'
        : '',
  ];
}
