import { Checkbox, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { BankAccount } from '../api/types';
import { SecondPersonNote } from '../approvals/second-person';
import { addDays, formatDay } from '../format/dates';
import { bankAccountTitle } from '../format/text';
import { ActionDialog } from '../forms/action-dialog';
import { TextField } from '../forms/fields';
import type { Subject } from '../forms/subject';
import type { Sending } from '../forms/use-action-form';

function subjectOf({ closedThrough }: BankAccount): Subject {
  return {
    version: closedThrough ?? '',
    facts: { 'Closed through': closedThrough ? formatDay(closedThrough) : undefined },
  };
}

export function ClosePeriod({
  bankAccount,
  through,
}: {
  bankAccount: BankAccount;
  through: string;
}): ReactNode {
  const { bankAccountId } = bankAccount;
  async function send(_values: unknown, { write }: Sending<unknown>): Promise<string> {
    await write.POST('/api/bank-accounts/{bankAccountId}/close', {
      params: { path: { bankAccountId } },
      body: { through },
    });
    return `It is closed through ${formatDay(through)}. Its journal can be handed on.`;
  }
  return (
    <ActionDialog
      name={`close-${bankAccountId}-${through}`}
      label="Close month"
      title={`Close ${bankAccountTitle(bankAccount)}`}
      confirm={`Lock through ${formatDay(through)}`}
      button={{ variant: 'filled' }}
      initial={{}}
      subject={subjectOf(bankAccount)}
      send={send}
    >
      {() => (
        <Text size="sm">
          The journal of every day through {formatDay(through)} then stays as it is, and nothing can
          be done to those lines. A line that comes late goes into the first open day. No money
          moves.
        </Text>
      )}
    </ActionDialog>
  );
}

export function ReopenPeriod({
  bankAccount,
  from,
}: {
  bankAccount: BankAccount;
  from: string;
}): ReactNode {
  const { bankAccountId, closedThrough } = bankAccount;
  async function send(
    { note, isWhole }: { note: string; isWhole: boolean },
    { write, version }: Sending<unknown>,
  ): Promise<string> {
    const body = { note, through: isWhole ? undefined : addDays(from, -1), closedThrough: version };
    await write.POST('/api/bank-accounts/{bankAccountId}/reopen-period', {
      params: { path: { bankAccountId } },
      body,
    });
    return 'Those days are open again.';
  }
  return (
    <ActionDialog
      name={`reopen-${bankAccountId}-${from}`}
      label="Reopen"
      title={`Reopen ${bankAccountTitle(bankAccount)}`}
      confirm="Reopen period"
      isDestructive
      initial={{ note: '', isWhole: false }}
      subject={subjectOf(bankAccount)}
      send={send}
    >
      {(form) => (
        <>
          <Text size="sm">
            {form.values.isWhole ? 'Every day' : `The days from ${formatDay(from)}`} through{' '}
            {closedThrough && formatDay(closedThrough)} can then change. If their journal has been
            handed on, it must be corrected there too.
          </Text>
          <TextField form={form} path="note" label="Why?" data-autofocus />
          <Checkbox
            size="xs"
            label="Reopen all earlier days too"
            description="Only then does a statement count that is older than the first."
            {...form.getInputProps('isWhole', { type: 'checkbox' })}
          />
          <SecondPersonNote />
        </>
      )}
    </ActionDialog>
  );
}
