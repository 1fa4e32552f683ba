import { NativeSelect, SimpleGrid, TextInput, type TextInputProps } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAccounts, useAssetCodes } from '../api/lookups';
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

export function AccountField(props: FieldProps): ReactNode {
  const names = useAccounts().data?.map(({ name }) => name) ?? [];
  return <ChoiceField {...props} choices={[NO_CHOICE, ...names]} />;
}

/** `readDay` reads it. It spells out the day that it is taken for, as people differ on which number is the month. */
export function DayField({ form, path, description, ...input }: FieldProps): ReactNode {
  const field = form.getInputProps(path) as { value: string; onChange: (typed: string) => void };
  const day = dayIn(field.value);
  return <DayInput {...input} {...field} description={day ? formatWholeDay(day) : description} />;
}
