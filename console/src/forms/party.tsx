import type { ReactNode } from 'react';
import type { Schemas } from '../api/types';
import { ChoiceField, type FieldProps, Fields, TextField } from './fields';

export const BLANK_ADDRESS = { street: '', postCode: '', town: '', state: '', country: '' };

/** A named account as it is typed: a beneficiary's, or one of our own. */
export const BLANK_PARTY = {
  name: '',
  numbering: 'IBAN' as keyof typeof NUMBERINGS,
  IBAN: '',
  accountNumber: '',
  BIC: '',
  sortCode: '',
  routingNumber: '',
  accountType: '' as NonNullable<Schemas['BeneficiaryDto']['accountType']> | '',
  address: BLANK_ADDRESS,
};
export type TypedParty = typeof BLANK_PARTY;

const NUMBERINGS = {
  IBAN: 'IBAN',
  sortCode: 'UK account and sort code',
  routingNumber: 'US account and routing number',
  BIC: 'Other account and BIC',
};

const ACCOUNT_TYPES = [
  { value: '', label: 'Checking' },
  { value: 'savings', label: 'Savings' },
];

export function readAddress(address: typeof BLANK_ADDRESS): Schemas['AddressDto'] | undefined {
  return Object.values(address).some((part) => part.trim()) ? address : undefined;
}

/** Only the fields that are on show, whatever was typed under another kind of account. */
export function readParty(typed: TypedParty): Schemas['BeneficiaryDto'] {
  const { name, numbering, accountNumber, BIC } = typed;
  const named = { name, address: readAddress(typed.address) };
  if (numbering === 'IBAN') return { ...named, IBAN: typed.IBAN, BIC };
  const accountType = (numbering === 'routingNumber' && typed.accountType) || undefined;
  return {
    ...named,
    accountNumber,
    // Without the sort code or routing number, a BIC would pass for another kind of account.
    BIC: typed[numbering].trim() && BIC,
    [numbering]: typed[numbering],
    accountType,
  };
}

export function asTypedParty(party: Schemas['BeneficiaryView']): TypedParty {
  const {
    name,
    IBAN = '',
    accountNumber = '',
    BIC = '',
    sortCode = '',
    routingNumber = '',
    address,
  } = party;
  const numbering =
    (['IBAN', 'sortCode', 'routingNumber'] as const).find((field) => party[field]) ?? 'BIC';
  return {
    name,
    numbering,
    IBAN,
    accountNumber,
    BIC,
    sortCode,
    routingNumber,
    accountType: party.accountType ?? '',
    address: { ...BLANK_ADDRESS, ...address },
  };
}

/** The API blames a missing IBAN or BIC, where the form may show other fields in their place. */
export function partyFieldAt(field: string, typed: TypedParty): string {
  const { numbering } = typed;
  if (numbering === 'IBAN') return field;
  const bankField = typed[numbering].trim() ? 'BIC' : numbering;
  return field.replace(/IBAN$/, 'accountNumber').replace(/BIC$/, bankField);
}

interface PartyProps extends Pick<FieldProps, 'form'> {
  /** What the fields' paths start with. */
  at: string;
}

export function NumberFields({
  form,
  at,
  party,
  isPayee,
}: PartyProps & { party: TypedParty; isPayee?: true }): ReactNode {
  const { numbering } = party;
  const choices = Object.entries(NUMBERINGS).map(([value, label]) => ({ value, label }));
  const bankLabel = {
    IBAN: 'BIC (optional)',
    BIC: 'BIC',
    sortCode: 'Sort code',
    routingNumber: 'Routing number',
  }[numbering];
  return (
    <>
      <ChoiceField form={form} path={`${at}numbering`} label="Kind of account" choices={choices} />
      {numbering === 'IBAN' ? (
        <TextField form={form} path={`${at}IBAN`} label="IBAN" />
      ) : (
        <TextField form={form} path={`${at}accountNumber`} label="Account number" />
      )}
      <TextField
        form={form}
        path={at + (numbering === 'IBAN' ? 'BIC' : numbering)}
        label={bankLabel}
      />
      {(numbering === 'sortCode' || numbering === 'routingNumber') && (
        <TextField form={form} path={`${at}BIC`} label="BIC (optional)" />
      )}
      {isPayee && numbering === 'routingNumber' && (
        <ChoiceField
          form={form}
          path={`${at}accountType`}
          label="Account type"
          choices={ACCOUNT_TYPES}
        />
      )}
    </>
  );
}

export function AddressFields({ form, at, columns }: PartyProps & { columns?: number }): ReactNode {
  return (
    <Fields columns={columns}>
      <TextField form={form} path={`${at}address.street`} label="Street" />
      <TextField form={form} path={`${at}address.postCode`} label="Post code" />
      <TextField form={form} path={`${at}address.town`} label="Town" />
      <TextField form={form} path={`${at}address.state`} label="State or province" />
      <TextField form={form} path={`${at}address.country`} label="Country code" placeholder="DE" />
    </Fields>
  );
}
