import {
  Checkbox,
  Group,
  NativeSelect,
  SimpleGrid,
  TextInput,
  type TextInputProps,
} from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { STARTING_ACCOUNTS, useAccountChoices, useAssetCodes } from '../api/lookups';
import { formatWholeDay } from '../format/dates';
import { decimalMarkOf } from '../format/typed-amount';
import { dayIn } from '../format/typed-day';
import { DayInput } from '../ui/day-input';

export interface FieldProps {
  form: Pick<UseFormReturnType<Record<string, unknown>>, 'getInputProps'>;
  path: string;
  label: string;
  description?: string;
}

export function Fields({
  columns = 2,
  children,
}: {
  columns?: number;
  children: ReactNode;
}): ReactNode {
  return (
    <SimpleGrid cols={{ base: 1, xs: 2, sm: columns }} spacing="sm">
      {children}
    </SimpleGrid>
  );
}

export function TextField(props: FieldProps & Omit<TextInputProps, 'form'>): ReactNode {
  const { form, path, ...input } = props;
  return <TextInput autoComplete="off" {...input} {...form.getInputProps(path)} />;
}

/** Text, not a number input, which would make a float of it. `readAmount` reads it. */
export function AmountField(props: FieldProps): ReactNode {
  return <TextField inputMode="decimal" placeholder={`0${decimalMarkOf()}00`} {...props} />;
}

type Choice = string | { value: string; label: string } | { group: string; items: string[] };

export function ChoiceField(props: FieldProps & { choices: Choice[] }): ReactNode {
  const { form, path, choices, ...input } = props;
  return <NativeSelect data={choices} {...input} {...form.getInputProps(path)} />;
}

export const NO_CHOICE = { value: '', label: 'Choose…' };

export function AssetField({ payable, ...field }: FieldProps & { payable?: true }): ReactNode {
  return <ChoiceField {...field} choices={[NO_CHOICE, ...useAssetCodes(payable)]} />;
}

/** It offers the person's own accounts, unless it is `ofAnybody`. */
export function AccountField({
  ofAnybody,
  ...field
}: FieldProps & { ofAnybody?: true }): ReactNode {
  const chosen = field.form.getInputProps(field.path).value as string;
  const choices = useAccountChoices([chosen])
    .filter(({ isOwn }) => isOwn || ofAnybody)
    .map(({ value, label }) => ({ value, label }));
  return <ChoiceField {...field} choices={[NO_CHOICE, ...choices]} />;
}

/** Boxes to tick. `withUnused` is for where an account gets its first use. */
export function AccountsField({
  form,
  path,
  withUnused,
  ...group
}: FieldProps & { withUnused?: true }): ReactNode {
  const input = form.getInputProps(path);
  const choices = useAccountChoices(withUnused ? STARTING_ACCOUNTS : (input.value as string[]));
  return (
    <Checkbox.Group {...group} {...input}>
      <Group gap="sm" my={6} mah={140} style={{ overflowY: 'auto' }}>
        {choices.map(({ value }) => (
          <Checkbox key={value} size="xs" value={value} label={value} />
        ))}
      </Group>
    </Checkbox.Group>
  );
}

/** `readDay` reads it. It spells out the day that it is taken for, as people differ on which number is the month. */
export function DayField({ form, path, description, ...input }: FieldProps): ReactNode {
  const field = form.getInputProps(path) as { value: string; onChange: (typed: string) => void };
  const day = dayIn(field.value);
  return <DayInput {...input} {...field} description={day ? formatWholeDay(day) : description} />;
}

export function CodeField(props: Omit<FieldProps, 'label'> & { label?: string }): ReactNode {
  return (
    <TextField
      label="Code (optional)"
      description="An account in your general ledger."
      {...props}
    />
  );
}
