import { Checkbox, Stack } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Write } from '../../api/attempt';
import { bodyOf } from '../../api/client';
import { FieldFault } from '../../api/errors';
import type { Plan, Step } from '../../api/types';
import { readDay } from '../../format/typed-day';
import { AccountField, DayField, type FieldProps, Fields, TextField } from '../../forms/fields';
import { useMe } from '../../session/session';

export const BLANK_TERMS = {
  account: '',
  reference: '',
  executionDate: '',
  isPayroll: false,
  batchBooking: false,
};
export type Terms = typeof BLANK_TERMS;

export const TERMS_BLAME = { duplicate_reference: 'reference' };

/** What a new draft takes over from an earlier plan, besides what its form shows. */
export type Inherited = Pick<Plan, 'metadata' | 'maxLTV' | 'categoryPurpose'>;

/** `replaces` is the draft that is aborted as the new one is made. */
type SavePlan = (write: Write, terms: Terms, steps: Step[], replaces?: string) => Promise<string>;

/** Gives the function that creates a draft and opens it. */
export function useSavePlan(inherited: Inherited = {}): SavePlan {
  const { actor } = useMe();
  const navigate = useNavigate();
  return async (
    write,
    { account, reference, executionDate, isPayroll, batchBooking },
    steps,
    replaces,
  ) => {
    // The API would take `main`, and in a group that is another company's money.
    if (!account) throw new FieldFault('account', 'is required');
    const borrows = steps.filter(({ type }) => type === 'borrow').length;
    const otherPurpose =
      inherited.categoryPurpose === 'SALA' ? undefined : inherited.categoryPurpose;
    const body = {
      ...inherited,
      creator: actor.name,
      account,
      reference,
      executionDate: readDay(executionDate, 'executionDate'),
      categoryPurpose: isPayroll ? 'SALA' : otherPurpose,
      batchBooking: batchBooking || undefined,
      maxRecursion: borrows || undefined,
      steps,
    };
    const { planId } = await bodyOf(
      replaces
        ? write.POST('/api/plans/{planId}/replace', {
            params: { path: { planId: replaces } },
            body,
          })
        : write.POST('/api/plans', { body }),
    );
    // Waited for, since the form's key must last until the address leads to the draft.
    await navigate({ to: '/plans/$planId', params: { planId } });
    return replaces
      ? 'The edited draft is saved, and the earlier one is aborted. No money has moved.'
      : 'The draft is saved. No money has moved.';
  };
}

export function TermsFields({ form }: Pick<FieldProps, 'form'>): ReactNode {
  // A payroll is booked as one line, so that the bank's statement shows no salary.
  const tick = (path: string, isTicked: boolean): void =>
    (form.getInputProps(path).onChange as (value: boolean) => void)(isTicked);
  return (
    <Stack gap="sm">
      <Fields columns={3}>
        <AccountField form={form} path="account" label="From account" />
        <TextField
          form={form}
          path="reference"
          label="Reference (optional)"
          description="No two plans can share one."
        />
        <DayField
          form={form}
          path="executionDate"
          label="Pay on (optional)"
          description="As soon as possible, if empty."
        />
      </Fields>
      <Checkbox
        size="xs"
        label="These are salaries"
        description="Only you, approvers and people with the role payroll will see who is paid."
        {...form.getInputProps('isPayroll', { type: 'checkbox' })}
        onChange={({ currentTarget: { checked } }) => {
          tick('isPayroll', checked);
          if (checked) tick('batchBooking', true);
        }}
      />
      <Checkbox
        size="xs"
        label="Ask the bank for one statement line for the whole batch"
        {...form.getInputProps('batchBooking', { type: 'checkbox' })}
      />
    </Stack>
  );
}
