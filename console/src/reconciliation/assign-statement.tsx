import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { FieldFault } from '../api/errors';
import { useBankAccounts } from '../api/lookups';
import type { Statement } from '../api/types';
import { accountNumberOf } from '../format/text';
import { ActionDialog } from '../forms/action-dialog';
import { ChoiceField, NO_CHOICE } from '../forms/fields';
import type { Sending } from '../forms/use-action-form';

/** For a statement of no bank account, or of one that it does not name by its very number. */
export function AssignStatement({ statement }: { statement: Statement }): ReactNode {
  const { statementId, number, asset } = statement;
  const candidates = useBankAccounts().data?.filter((one) => one.asset === asset);
  const own = candidates?.find(({ bankAccountId }) => bankAccountId === statement.bankAccountId);
  if (!candidates || (own && (own.IBAN === number || candidates.length === 1))) return null;
  const choices = candidates
    .filter((one) => one !== own)
    .map((one) => ({
      value: one.bankAccountId,
      label: `${one.label ?? one.name}, ${accountNumberOf(one)}`,
    }));

  async function send(
    body: { bankAccountId: string },
    { write }: Sending<unknown>,
  ): Promise<string> {
    if (!body.bankAccountId) throw new FieldFault('bankAccountId', 'must be chosen');
    await write.POST('/api/bank/statements/{statementId}/assign', {
      params: { path: { statementId } },
      body,
    });
    return `Statements for ${number} now belong to that bank account.`;
  }
  return (
    <ActionDialog
      name={`assign-${statementId}`}
      label={own ? 'Reassign' : 'Assign'}
      title={`Whose account is ${number}?`}
      confirm="Assign statements"
      initial={{ bankAccountId: '' }}
      isBlocked={choices.length === 0}
      send={send}
    >
      {(form) => (
        <>
          <Text size="sm">
            Every {asset} statement with this number, earlier or later, then belongs to the bank
            account that you choose. Its lines settle the payments that they name, and its rules
            apply. Until one of the lines is explained, you can move them to another bank account.
          </Text>
          {choices.length > 0 && (
            <ChoiceField
              form={form}
              path="bankAccountId"
              label="Bank account"
              choices={[NO_CHOICE, ...choices]}
            />
          )}
          <Text size="sm" c="dimmed">
            {choices.length > 0
              ? 'If it is none of these,'
              : `There is no bank account in ${asset}, so`}{' '}
            an admin adds it under Bank accounts, and the statements then find it by themselves.
          </Text>
        </>
      )}
    </ActionDialog>
  );
}
