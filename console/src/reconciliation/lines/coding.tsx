import { Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { FieldFault } from '../../api/errors';
import type { Line, LineDetails, Schemas } from '../../api/types';
import {
  formatAmount,
  formatMoney,
  isNegative,
  isZero,
  magnitude,
  negated,
  sum,
} from '../../format/amounts';
import { readSignedAmount } from '../../format/typed-amount';
import type { FormProps } from '../../forms/dialog-form';
import { AmountField, ChoiceField, CodeField, TextField } from '../../forms/fields';
import type { Form } from '../../forms/use-action-form';
import { subjectOfLines } from '../line-words';

export type TypedBooking = {
  account: string;
  note: string;
  code: string;
  parts: { amount: string; code: string }[];
  /** The line that the parts were typed for. A form for the chosen lines outlives a change of choice. */
  splitLineId: string;
};

function isSplit({ parts, splitLineId }: TypedBooking, line: Line | undefined): boolean {
  return parts.length > 0 && splitLineId === line?.lineId;
}

/** A part is typed as a share of the line, so only one that goes the other way has a minus sign. */
function readParts({ parts }: TypedBooking, open: string): Schemas['PartDto'][] {
  return parts.map(({ amount: typed, code }, index) => {
    const amount = readSignedAmount(typed, `parts.${index}.amount`);
    return { amount: isNegative(open) ? negated(amount) : amount, code };
  });
}

/** `line` is undefined where several are booked. */
export function readCoding(
  typed: TypedBooking,
  line: Line | undefined,
): Pick<Schemas['BookLineDto'], 'code' | 'parts'> {
  if (!line || !isSplit(typed, line)) return { code: typed.code, parts: undefined };
  const parts = readParts(typed, line.open);
  const rest = restOf(typed, line.open);
  if (rest && !isZero(rest))
    throw new FieldFault(
      `parts.${parts.length - 1}.amount`,
      `leaves ${formatAmount(rest)} of the line in no part`,
    );
  return { code: undefined, parts };
}

/** Undefined while an amount cannot be read. */
function restOf({ parts }: TypedBooking, open: string): string | undefined {
  try {
    return sum([
      magnitude(open),
      ...parts.map(({ amount }) => negated(readSignedAmount(amount, 'amount') || '0')),
    ]);
  } catch {
    return undefined;
  }
}

interface CodingProps {
  form: Form<TypedBooking>;
  /** Only one line at a time can be split. */
  line: Line | undefined;
  suggestedCode?: string | null;
}

export function CodingFields({ form, line, suggestedCode }: CodingProps): ReactNode {
  const { code, parts } = form.values;
  const blank = { amount: '', code: '' };
  if (!line || !isSplit(form.values, line)) {
    return (
      <Group align="flex-start" gap="xs">
        <div style={{ flex: 1 }}>
          <CodeField
            form={form}
            path="code"
            {...(code === suggestedCode && { description: 'This party had this code last time.' })}
          />
        </div>
        {line && (
          <Button
            variant="subtle"
            mt={26}
            onClick={() =>
              form.setValues({ parts: [{ ...blank, code }, blank], splitLineId: line.lineId })
            }
          >
            Split into parts
          </Button>
        )}
      </Group>
    );
  }
  const rest = restOf(form.values, line.open);
  return (
    <>
      {parts.map((_, index) => (
        <Group key={index} align="flex-start" gap="xs" wrap="nowrap">
          <Group grow align="flex-start" gap="xs" wrap="nowrap" flex={1}>
            <AmountField
              form={form}
              path={`parts.${index}.amount`}
              label={`Amount of part ${index + 1}`}
            />
            <TextField
              form={form}
              path={`parts.${index}.code`}
              label={`Code of part ${index + 1}`}
            />
          </Group>
          <Button
            variant="subtle"
            mt={26}
            aria-label={`Remove part ${index + 1}`}
            onClick={() => form.removeListItem('parts', index)}
          >
            Remove
          </Button>
        </Group>
      ))}
      <Group justify="space-between" gap="xs">
        <span className="muted" role="status">
          {rest && `${formatMoney({ asset: line.asset, amount: rest })} is left.`} A part that goes
          the other way, such as a discount, has a minus sign.
        </span>
        <Button variant="subtle" onClick={() => form.insertListItem('parts', blank)}>
          Add a part
        </Button>
      </Group>
    </>
  );
}

/** Changes the code of one payment on the line, or of all its other bookings. */
export function recodeForm(line: LineDetails): FormProps<{ code: string; paymentId: string }> {
  const { lineId, ties, suggestedCode } = line;
  const payments = new Map(
    ties.flatMap(({ paymentId, label }) =>
      paymentId ? [[paymentId, `The payment to ${label ?? 'a confidential payee'}`]] : [],
    ),
  );
  const others = ties.filter(({ paymentId }) => !paymentId);
  const choices = [
    { value: '', label: others.length > 0 ? 'All but its payments' : 'All its payments' },
    ...[...payments].map(([value, label]) => ({ value, label })),
  ];
  const [only, another] = new Set(ties.flatMap(({ codes }) => codes));
  return {
    name: `code-${lineId}`,
    confirm: 'Change code',
    initial: { code: another ? '' : (only ?? suggestedCode ?? ''), paymentId: '' },
    subject: subjectOfLines([line]),
    async send({ code, paymentId }, { write, version }) {
      await write.POST('/api/bank/lines/{lineId}/code', {
        params: { path: { lineId } },
        body: { code, paymentId: paymentId || undefined, version },
      });
      return 'The code is changed.';
    },
    children: (form) => (
      <>
        <Text size="sm">
          This changes the journal alone. No money moves.{' '}
          {others.some(({ codes }) => codes.length > 1) &&
            'Every part gets this code. To split the line in another way, reopen it and book it again.'}
        </Text>
        {payments.size + Math.min(others.length, 1) > 1 && (
          <ChoiceField form={form} path="paymentId" label="For" choices={choices} />
        )}
        <CodeField form={form} path="code" label="Code" />
      </>
    ),
  };
}
