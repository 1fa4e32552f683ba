import { Text, Textarea } from '@mantine/core';
import { type ReactNode, useMemo } from 'react';
import type { Write } from '../api/attempt';
import { bodyOf } from '../api/client';
import { FieldFault } from '../api/errors';
import { useBankAccount, useBankAccountChoices, useBankAccountFinder } from '../api/lookups';
import type { BankAccount, Schemas } from '../api/types';
import { SecondPersonNote } from '../approvals/second-person';
import { formatMoney, isNegative, magnitude, negated, sum } from '../format/amounts';
import { formatDay } from '../format/dates';
import { capitalised, counted } from '../format/text';
import { readAmount } from '../format/typed-amount';
import { readDay } from '../format/typed-day';
import { ActionDialog } from '../forms/action-dialog';
import {
  AmountField,
  ChoiceField,
  CodeField,
  DayField,
  type FieldProps,
  Fields,
  NO_CHOICE,
  TextField,
} from '../forms/fields';
import type { Sending } from '../forms/use-action-form';
import { KeptAccountField, soleAccountOf } from '../reconciliation/kept-account-field';
import { Amount } from '../ui/amount';
import { type Column, Detail, Table } from '../ui/lists/table';
import { Notice } from '../ui/notice';
import { type PastedItem, pastedItems, readPastedItems } from './pasted-items';

type Place = { bankAccountId: string; account: string };

const DIRECTIONS = [
  { value: 'in', label: 'Money in' },
  { value: 'out', label: 'Money out' },
];
const BLAME = { item_mismatch: 'account', unknown_account: 'account', not_found: 'bankAccountId' };
const NO_PLACE: Place = { bankAccountId: '', account: '' };
const MOST_PREVIEWED = 5;

/** The account is asked for only where the bank account leaves a doubt. */
function readPlace(bankAccount: BankAccount | undefined, { bankAccountId, account }: Place): Place {
  if (!bankAccount) throw new FieldFault('bankAccountId', 'is required');
  return { bankAccountId, account: soleAccountOf(bankAccount) || account };
}

function PlaceFields({
  form,
  bankAccountId,
}: Pick<FieldProps, 'form'> & Pick<Place, 'bankAccountId'>): ReactNode {
  const bankAccount = useBankAccount(bankAccountId);
  return (
    <>
      <ChoiceField
        form={form}
        path="bankAccountId"
        label="Bank account"
        choices={[NO_CHOICE, ...useBankAccountChoices()]}
      />
      {bankAccount && !soleAccountOf(bankAccount) && (
        <KeptAccountField form={form} bankAccount={bankAccount} />
      )}
    </>
  );
}

async function addItems(write: Write, items: Schemas['CreateExpectedDto'][]): Promise<string> {
  const answer = await bodyOf(write.POST('/api/expected/batch', { body: { items } }));
  if (!('items' in answer)) return '';
  const booked = answer.items.filter(({ status }) => status === 'received').length;
  return [
    `Added ${counted(answer.items.length, 'item')}.`,
    answer.repeats > 0 &&
      `${counted(answer.repeats, 'item was', 'items were')} there already, and left out.`,
    booked > 0 &&
      `${counted(booked, 'line had come, and is', 'lines had come, and are')} now booked.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function NewExpected(): ReactNode {
  const findBankAccount = useBankAccountFinder();
  const initial = {
    ...NO_PLACE,
    direction: 'in',
    amount: '',
    date: '',
    reference: '',
    counterparty: '',
    code: '',
  };

  async function send(
    { direction, ...values }: typeof initial,
    { write }: Sending<unknown>,
  ): Promise<string> {
    const place = readPlace(findBankAccount(values.bankAccountId), values);
    const amount = readAmount(values.amount, 'amount');
    const body = {
      ...values,
      ...place,
      amount: direction === 'out' ? negated(amount) : amount,
      date: readDay(values.date, 'date'),
    };
    return addItems(write, [body]);
  }

  return (
    <ActionDialog
      name="new"
      label="Expect money"
      title="Expect money"
      confirm="Add"
      button={{ variant: 'filled' }}
      size="lg"
      initial={initial}
      blame={BLAME}
      fieldAt={(path) => path.replace('items.0.', '')}
      send={send}
    >
      {(form) => {
        const asset = findBankAccount(form.values.bankAccountId)?.asset;
        return (
          <>
            <Text size="sm">
              A line of exactly this amount, within ten days, with the reference in its text, then
              books itself.
            </Text>
            <PlaceFields form={form} bankAccountId={form.values.bankAccountId} />
            <Fields columns={3}>
              <ChoiceField form={form} path="direction" label="Direction" choices={DIRECTIONS} />
              <AmountField
                form={form}
                path="amount"
                label="Amount"
                description={asset && `In ${asset}`}
              />
              <DayField form={form} path="date" label="Due on" />
              <TextField
                form={form}
                path="reference"
                label="Reference"
                description="Such as the invoice's number."
              />
              <TextField form={form} path="counterparty" label="Party (optional)" />
              <CodeField form={form} path="code" />
            </Fields>
            {form.values.direction === 'out' && <SecondPersonNote />}
          </>
        );
      }}
    </ActionDialog>
  );
}

export function PasteExpected(): ReactNode {
  const findBankAccount = useBankAccountFinder();
  const initial = { ...NO_PLACE, rows: '' };

  async function send(values: typeof initial, { write }: Sending<unknown>): Promise<string> {
    const bankAccount = findBankAccount(values.bankAccountId);
    const [place, asset] = [readPlace(bankAccount, values), bankAccount?.asset ?? ''];
    return addItems(
      write,
      readPastedItems(values.rows, asset).map((item) => ({ ...item, ...place })),
    );
  }

  return (
    <ActionDialog
      name="paste"
      label="Paste many"
      title="Expect many items"
      confirm="Add all"
      size="lg"
      initial={initial}
      blame={BLAME}
      fieldAt={(path) => path.replace(/^items.*\.(account|bankAccountId)$/, '$1')}
      send={send}
    >
      {(form) => (
        <>
          <PlaceFields form={form} bankAccountId={form.values.bankAccountId} />
          <Textarea
            label="Rows from a spreadsheet"
            rows={7}
            wrap="off"
            description="The columns are day, amount and reference, and then party and code if you have them. Money out has a minus sign."
            {...form.getInputProps('rows')}
          />
          <Preview {...form.values} />
        </>
      )}
    </ActionDialog>
  );
}

function Preview({ bankAccountId, rows }: Place & { rows: string }): ReactNode {
  const asset = useBankAccount(bankAccountId)?.asset;
  const { items, faults } = useMemo(() => pastedItems(rows, asset ?? ''), [rows, asset]);
  if (!asset || items.length + faults.length === 0) return null;
  if (faults.length > 0)
    return (
      <Notice tone="warning" title={`${counted(faults.length, 'row')} cannot be read`}>
        <ul>
          {faults.slice(0, MOST_PREVIEWED).map((fault) => (
            <li key={fault}>{capitalised(fault)}.</li>
          ))}
        </ul>
      </Notice>
    );
  const amounts = items.map(({ amount }) => amount);
  const [credits, debits] = [
    amounts.filter((amount) => !isNegative(amount)),
    amounts.filter(isNegative),
  ];
  const columns: Column<PastedItem>[] = [
    { header: 'Due', kind: 'snug', cell: ({ date }) => formatDay(date) },
    {
      header: 'What',
      cell: ({ counterparty, reference, code }) => (
        <>
          {reference}
          <Detail>{[counterparty, code].filter(Boolean).join(' · ')}</Detail>
        </>
      ),
    },
    {
      header: 'Amount',
      kind: 'amount',
      cell: ({ amount }) => <Amount asset={asset} amount={amount} />,
    },
  ];
  return (
    <>
      <Table
        label="The first rows, as they are read"
        columns={columns}
        rows={items.slice(0, MOST_PREVIEWED)}
        keyOf={(_, index) => index}
      />
      <Text size="sm">
        {counted(items.length, 'item')}: {formatMoney({ asset, amount: sum(credits) })} in, and{' '}
        {formatMoney({ asset, amount: magnitude(sum(debits)) })} out.
      </Text>
      {debits.length > 0 && (
        <SecondPersonNote>That is because some of it is money out.</SecondPersonNote>
      )}
    </>
  );
}
