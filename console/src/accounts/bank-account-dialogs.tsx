import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { bodyOf } from '../api/client';
import type { BankAccount } from '../api/types';
import { SecondPersonNote } from '../approvals/second-person';
import { formatAmount, isLess } from '../format/amounts';
import { formatDay } from '../format/dates';
import { addressInWords, bankAccountTitle } from '../format/text';
import { asTyped, readableAmount, readAmount } from '../format/typed-amount';
import { ActionDialog } from '../forms/action-dialog';
import {
  AccountsField,
  AmountField,
  AssetField,
  type FieldProps,
  Fields,
  TextField,
} from '../forms/fields';
import {
  AddressFields,
  BLANK_ADDRESS,
  BLANK_PARTY,
  NumberFields,
  partyFieldAt,
  readAddress,
  readParty,
} from '../forms/party';
import type { Subject } from '../forms/subject';
import type { Sending } from '../forms/use-action-form';
import { BankDaysFields, CALENDARS, PROPOSED_DAYS, readDays } from './bank-days';

const BLANK = {
  ...BLANK_PARTY,
  ...PROPOSED_DAYS,
  asset: '',
  label: '',
  initiatorId: '',
  accounts: [] as string[],
};
const BLAME = { account_already_banked: 'accounts', unknown_account: 'accounts' };

export function NewBankAccount(): ReactNode {
  async function send(values: typeof BLANK, { write }: Sending<unknown>): Promise<string> {
    const { asset, label, initiatorId, accounts } = values;
    await write.POST('/api/bank-accounts', {
      body: { ...readParty(values), ...readDays(values), asset, label, initiatorId, accounts },
    });
    return 'The bank account is added.';
  }
  return (
    <ActionDialog
      name="new"
      label="Add bank account"
      title="Add a bank account"
      confirm="Add"
      size="lg"
      initial={BLANK}
      blame={{ ...BLAME, bank_account_exists: 'IBAN' }}
      fieldAt={partyFieldAt}
      send={send}
    >
      {(form) => (
        <>
          <Text size="sm">Its currency and number can never be changed. No money moves.</Text>
          <Fields>
            <TextField form={form} path="name" label="Holder's name" />
            <AssetField form={form} path="asset" label="Currency" payable />
            <NumberFields form={form} at="" party={form.values} />
          </Fields>
          <ChangeableFields form={form} />
        </>
      )}
    </ActionDialog>
  );
}

const BLANK_COMPANY = { ...BLANK_PARTY, ...PROPOSED_DAYS, asset: '', account: '' };

export function NewCompany(): ReactNode {
  async function send(values: typeof BLANK_COMPANY, { write }: Sending<unknown>): Promise<string> {
    const body = {
      ...readParty(values),
      ...readDays(values),
      asset: values.asset,
      account: values.account,
    };
    const { name, accounts } = await bodyOf(write.POST('/api/companies', { body }));
    return `${name} is added, with the account ${accounts.join()} and its bank account.`;
  }

  return (
    <ActionDialog
      name="company"
      label="Add company"
      title="Add a company"
      confirm="Add"
      button={{ variant: 'filled' }}
      size="lg"
      initial={BLANK_COMPANY}
      blame={{ bank_account_exists: 'IBAN', account_exists: 'account' }}
      fieldAt={partyFieldAt}
      send={send}
    >
      {(form) => (
        <>
          <Text size="sm">
            This opens its account in the books, and adds the bank account that pays for it. No
            money moves.
          </Text>
          <Fields>
            <TextField
              form={form}
              path="name"
              label="Company's name"
              description="As its bank has it."
              data-autofocus
            />
            <TextField
              form={form}
              path="account"
              label="Short name (optional)"
              description="For lists. It can never be changed."
            />
            <AssetField form={form} path="asset" label="Currency" payable />
            <NumberFields form={form} at="" party={form.values} />
          </Fields>
          <BankDaysFields form={form} />
          <AddressFields form={form} at="" />
        </>
      )}
    </ActionDialog>
  );
}

export function EditBankAccount({ bankAccount }: { bankAccount: BankAccount }): ReactNode {
  const { bankAccountId, name, accounts } = bankAccount;
  const initial = {
    name,
    accounts,
    timeZone: bankAccount.timeZone,
    calendar: bankAccount.calendar,
    overdraft: asTyped(bankAccount.overdraft ?? ''),
    label: bankAccount.label ?? '',
    initiatorId: bankAccount.initiatorId ?? '',
    address: { ...BLANK_ADDRESS, ...bankAccount.address },
  };
  async function send(
    _values: unknown,
    { write, edits, version }: Sending<typeof initial>,
  ): Promise<string> {
    const given = {
      ...edits,
      address: edits.address && readAddress(edits.address),
      overdraft: edits.overdraft && readAmount(edits.overdraft, 'overdraft'),
    };
    // To the API an empty field is one that is left as it is.
    const clear = (['label', 'initiatorId', 'address', 'overdraft'] as const).filter(
      (field) => field in edits && !given[field],
    );
    await write.PATCH('/api/bank-accounts/{bankAccountId}', {
      params: { path: { bankAccountId } },
      body: { ...given, clear: clear.length > 0 ? clear : undefined, version },
    });
    return 'The bank account is changed.';
  }
  return (
    <ActionDialog
      name={`edit-${bankAccountId}`}
      label="Edit"
      title={bankAccountTitle(bankAccount)}
      confirm="Save changes"
      size="lg"
      initial={initial}
      subject={subjectOf(bankAccount)}
      blame={{ ...BLAME, overdraft_not_allowed: 'overdraft' }}
      send={send}
    >
      {(form) => (
        <>
          <Text size="sm">
            No money moves, and executed payments keep their bank account. A draft that another bank
            account would now pay loses its approvals.
          </Text>
          <TextField form={form} path="name" label="Holder's name" />
          <AmountField
            form={form}
            path="overdraft"
            label={`Overdraft in ${bankAccount.asset} (optional)`}
            description="How far below zero the bank lets it go. Plans may then spend that much more."
          />
          <ChangeableFields form={form} />
          {isLess(bankAccount.overdraft ?? '0', readableAmount(form.values.overdraft) ?? '0') && (
            <SecondPersonNote>That is because it raises the overdraft.</SecondPersonNote>
          )}
          {accounts.some((account) => !form.values.accounts.includes(account)) && (
            <SecondPersonNote>That is because it takes an account off the list.</SecondPersonNote>
          )}
        </>
      )}
    </ActionDialog>
  );
}

function subjectOf(bankAccount: BankAccount): Subject {
  const { version, name, accounts, label, initiatorId, address, BIC, isDefault, connection } =
    bankAccount;
  const facts = {
    "Holder's name": name,
    'Pays for': accounts.join(', '),
    Label: label ?? undefined,
    'Customer id': initiatorId ?? undefined,
    Address: addressInWords(address),
    BIC: BIC ?? undefined,
    'Time zone': bankAccount.timeZone,
    'Working days': CALENDARS[bankAccount.calendar],
    Overdraft: bankAccount.overdraft ? formatAmount(bankAccount.overdraft) : undefined,
    'Closed through': bankAccount.closedThrough ? formatDay(bankAccount.closedThrough) : undefined,
    Default: isDefault ? 'yes' : 'no',
    Connection: connection ?? undefined,
  };
  return { version, facts };
}

function ChangeableFields({ form }: Pick<FieldProps, 'form'>): ReactNode {
  return (
    <>
      <AccountsField
        form={form}
        path="accounts"
        label="Pays for these accounts"
        description="An account that is ticked on any bank account stops using the default ones."
        withUnused
      />
      <Fields>
        <TextField form={form} path="label" label="Label (optional)" />
        <TextField form={form} path="initiatorId" label="Customer id at the bank (optional)" />
      </Fields>
      <BankDaysFields form={form} />
      <AddressFields form={form} at="" />
    </>
  );
}
