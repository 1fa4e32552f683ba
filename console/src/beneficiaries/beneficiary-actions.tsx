import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Registered } from '../api/types';
import { accountNumberOf } from '../format/text';
import { ActionDialog } from '../forms/action-dialog';
import { TextField } from '../forms/fields';
import type { Sending } from '../forms/use-action-form';
import { useMay, useMe } from '../session/session';
import { Notice } from '../ui/notice';
import { BENEFICIARY_STATUSES } from './beneficiary-words';

type Note = { note: string };

export function BeneficiaryActions({ entry }: { entry: Registered }): ReactNode {
  const { beneficiaryId, name, status, note, version, createdBy, ownedBy } = entry;
  const params = { path: { beneficiaryId } };
  const [{ actor }, mayStop, isApprover] = [useMe(), useMay('stop'), useMay('approve')];
  const mayVerify =
    isApprover && status !== 'verified' && ![createdBy.id, ownedBy?.id].includes(actor.id);
  const account = <strong>{accountNumberOf(entry)}</strong>;

  async function verify(values: Note, { write, version }: Sending<Note>): Promise<string> {
    await write.POST('/api/beneficiaries/{beneficiaryId}/verify', {
      params,
      body: { ...values, version },
    });
    return `${name} is verified.`;
  }
  async function block(body: Note, { write }: Sending<Note>): Promise<string> {
    await write.POST('/api/beneficiaries/{beneficiaryId}/block', { params, body });
    return 'The account is blocked.';
  }
  async function remove(body: Note, { write }: Sending<Note>): Promise<string> {
    await write.DELETE('/api/beneficiaries/{beneficiaryId}', { params, body });
    return 'The beneficiary is deleted.';
  }
  return (
    <>
      {mayStop && status !== 'blocked' && (
        <>
          <ActionDialog
            name="delete"
            label="Delete"
            title={`Delete ${name}`}
            confirm="Delete beneficiary"
            isDestructive
            initial={{ note: '' }}
            send={remove}
          >
            {(form) => (
              <>
                <Text size="sm">
                  {account} then counts as any account that is not in the register, and can still be
                  paid. To stop that, block it instead.
                </Text>
                <TextField form={form} path="note" label="Why? (optional)" data-autofocus />
              </>
            )}
          </ActionDialog>
          <ActionDialog
            name="block"
            label="Block"
            title={`Block this account of ${name}`}
            confirm="Block account"
            isDestructive
            initial={{ note: '' }}
            send={block}
          >
            {(form) => (
              <>
                <Text size="sm">
                  No plan that pays {account} can then be approved or executed. Payments that are
                  queued already are not stopped: cancel those under Payments.
                </Text>
                <TextField form={form} path="note" label="Why?" data-autofocus />
              </>
            )}
          </ActionDialog>
        </>
      )}
      {mayVerify && (
        <ActionDialog
          name="verify"
          label={status === 'blocked' ? 'Unblock and verify' : 'Verify'}
          title={`Verify ${name}`}
          confirm="Verify account"
          button={{ variant: status === 'blocked' ? 'default' : 'filled' }}
          initial={{ note: '' }}
          subject={{
            version,
            facts: { Status: BENEFICIARY_STATUSES[status].label, Note: note ?? undefined },
          }}
          send={verify}
        >
          {(form) => (
            <>
              <Text size="sm">
                You vouch that {account} is theirs. Confirm it with a contact that you already had,
                never with one from the letter or invoice that gave the account.
              </Text>
              {status === 'blocked' && (
                <Notice tone="bad" title="This ends its block">
                  It was blocked with the note: <bdi>{note}</bdi>
                </Notice>
              )}
              <TextField form={form} path="note" label="How was it confirmed?" data-autofocus />
            </>
          )}
        </ActionDialog>
      )}
    </>
  );
}
