import { Checkbox, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import { FieldFault } from '../api/errors';
import type { Person, Schemas } from '../api/types';
import { SecondPersonNote, useConfirm } from '../approvals/second-person';
import { ActionDialog } from '../forms/action-dialog';
import { AccountsField, type FieldProps, TextField } from '../forms/fields';
import type { Sending } from '../forms/use-action-form';
import { useMe } from '../session/session';
import { Notice } from '../ui/notice';
import { ROLES, type Role, roleInWords } from './role-words';

type Typed = { roles: Role[]; groups: string; isLimited: boolean; accounts: string[] };

const BLANK = {
  email: '',
  roles: [] as Role[],
  groups: '',
  isLimited: false,
  accounts: [] as string[],
};
const fieldAt = (path: string): string => path.replace(/\.\d+$/, '');

function readGrants({
  roles,
  groups,
  isLimited,
  accounts,
}: Typed): Omit<Schemas['AddPersonDto'], 'email'> {
  if (roles.length === 0) throw new FieldFault('roles', 'must have at least one tick');
  if (isLimited && accounts.length === 0)
    throw new FieldFault('accounts', 'must have at least one tick');
  return {
    roles,
    groups: groups.split(/[,;]/).filter((group) => group.trim()),
    accounts: isLimited ? accounts : undefined,
  };
}

function GrantFields({ form, values }: Pick<FieldProps, 'form'> & { values: Typed }): ReactNode {
  return (
    <>
      <Checkbox.Group label="Roles" {...form.getInputProps('roles')}>
        <Stack gap={6} my={6}>
          {(Object.keys(ROLES) as Role[]).map((role) => (
            <Checkbox key={role} size="xs" value={role} label={roleInWords(role)} />
          ))}
        </Stack>
      </Checkbox.Group>
      <TextField
        form={form}
        path="groups"
        label="Groups (optional)"
        description="With commas between them, such as cfo. The policy can ask for the approval of somebody in a group."
      />
      <Checkbox
        size="xs"
        label="Only for some accounts"
        {...form.getInputProps('isLimited', { type: 'checkbox' })}
      />
      {values.isLimited && (
        <AccountsField
          form={form}
          path="accounts"
          label="Their accounts"
          description="They see and act on these alone."
        />
      )}
      <SecondPersonNote />
    </>
  );
}

export function AddPerson(): ReactNode {
  const methods = useApi('get', '/auth/methods').data;
  async function send(values: typeof BLANK, { write }: Sending<unknown>): Promise<string> {
    await write.POST('/api/people', { body: { email: values.email, ...readGrants(values) } });
    return `${values.email.trim()} is added.`;
  }
  return (
    <ActionDialog
      name="new"
      label="Add person"
      title="Add a person"
      confirm={useConfirm('Add', 'Propose')}
      button={{ variant: 'filled' }}
      size="lg"
      initial={BLANK}
      blame={{ person_exists: 'email' }}
      fieldAt={fieldAt}
      send={send}
    >
      {(form) => (
        <>
          <TextField
            form={form}
            path="email"
            label="Email address"
            inputMode="email"
            data-autofocus
            description={
              methods && !methods.email && !methods.oidc
                ? 'To sign in, they will need a link from whoever runs this service.'
                : 'They sign in with it. It can never be changed.'
            }
          />
          <GrantFields form={form} values={form.values} />
        </>
      )}
    </ActionDialog>
  );
}

export function EditPerson({ person }: { person: Person }): ReactNode {
  const { personId, email, roles, groups, accounts } = person;
  const initial: Typed = {
    roles,
    groups: groups.join(', '),
    isLimited: accounts !== null,
    accounts: accounts ?? [],
  };
  async function send(values: Typed, { write, version }: Sending<Typed>): Promise<string> {
    const body = {
      ...readGrants(values),
      clear: values.isLimited ? undefined : ['accounts'],
      version,
    };
    await write.PATCH('/api/people/{personId}', { params: { path: { personId } }, body });
    return `What ${email} may do is saved.`;
  }
  const facts = {
    Roles: roles.join(', '),
    Groups: groups.join(', '),
    Accounts: accounts?.join(', ') ?? 'all',
  };
  return (
    <ActionDialog<Typed>
      name={`edit-${personId}`}
      label="Edit"
      title={email}
      confirm={useConfirm('Save changes', 'Propose changes')}
      size="lg"
      initial={initial}
      subject={{ version: person.version, facts }}
      fieldAt={fieldAt}
      send={send}
    >
      {(form) => <GrantFields form={form} values={form.values} />}
    </ActionDialog>
  );
}

export function RemovePerson({
  person: { personId, email, roles },
}: {
  person: Person;
}): ReactNode {
  const { actor, controls } = useMe();
  async function send(_values: unknown, { write }: Sending<unknown>): Promise<string> {
    await write.DELETE('/api/people/{personId}', { params: { path: { personId } } });
    return `${email} is removed.`;
  }
  return (
    <ActionDialog
      name={`remove-${personId}`}
      label="Remove"
      title={`Remove ${email}`}
      confirm="Remove person"
      isDestructive
      initial={{}}
      send={send}
    >
      {() => (
        <>
          <Text size="sm">
            {actor.id === personId ? 'You are' : 'They are'} signed out at once. Their approvals of
            drafts stop counting, and their proposals are rejected. The history keeps what they did.
          </Text>
          {controls.secondPerson && roles.includes('approver') && (
            <Notice tone="warning">
              Adding somebody needs every approval that the policy can ask for. If that could not be
              had without them, add their successor first.
            </Notice>
          )}
        </>
      )}
    </ActionDialog>
  );
}
