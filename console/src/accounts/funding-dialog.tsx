import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { bodyOf } from '../api/client';
import type { Account } from '../api/types';
import { formatMoney } from '../format/amounts';
import { readAmount } from '../format/typed-amount';
import { ActionDialog } from '../forms/action-dialog';
import { AmountField, AssetField, Fields, TextField } from '../forms/fields';
import type { Sending } from '../forms/use-action-form';

const KINDS = {
  deposit: {
    label: 'Deposit',
    route: '/api/accounts/{name}/deposits',
    effect: 'This records money that has come in at the bank, and makes it available to spend.',
  },
  withdrawal: {
    label: 'Withdraw',
    route: '/api/accounts/{name}/withdrawals',
    effect: 'This records money that has left the bank some other way. It sends no payment.',
  },
} as const;

export function FundingDialog({
  kind,
  account,
}: {
  kind: keyof typeof KINDS;
  account: Account;
}): ReactNode {
  const { label, route, effect } = KINDS[kind];
  const { name } = account;
  const initial = {
    asset: Object.keys(account.balances ?? {})[0] ?? '',
    amount: '',
    reference: '',
  };

  async function send(values: typeof initial, { write }: Sending<unknown>): Promise<string> {
    const body = { ...values, amount: readAmount(values.amount, 'amount') };
    const booked = await bodyOf(write.POST(route, { params: { path: { name } }, body }));
    return `Booked a ${kind} of ${formatMoney(booked)} on ${name}.`;
  }
  return (
    <ActionDialog
      name={kind}
      label={label}
      title={`Book a ${kind} on ${name}`}
      confirm={`Book ${kind}`}
      initial={initial}
      blame={{ duplicate_reference: 'reference', insufficient_funds: 'amount' }}
      send={send}
    >
      {(form) => (
        <>
          <Text size="sm">{effect}</Text>
          <Fields>
            <AmountField form={form} path="amount" label="Amount" />
            <AssetField form={form} path="asset" label="Currency" />
          </Fields>
          <TextField
            form={form}
            path="reference"
            label="Reference"
            description="Each counts once. With the bank's own reference, its statement line is matched by itself."
          />
        </>
      )}
    </ActionDialog>
  );
}
