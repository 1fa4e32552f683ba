import { Stack, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, bodyOf } from '../api/client';
import { FieldFault } from '../api/errors';
import { causeOf } from '../api/refusal-words';
import type { PolicyRule } from '../api/types';
import { needInWords } from '../approvals/need-words';
import { readAmount } from '../format/typed-amount';
import { AccountField, AmountField, AssetField, Fields } from '../forms/fields';
import { TYPING_PAUSE_MS } from '../ui/search-field';

/** The service's own answer, by the function that execution uses. */
export function PolicyTrial({ rules }: { rules: PolicyRule[] }): ReactNode {
  const form = useForm({ initialValues: { account: '', asset: '', amount: '' } });
  const [{ account, asset, amount }] = useDebouncedValue(form.values, TYPING_PAUSE_MS);
  const { data, error } = useQuery({
    queryKey: ['policy-trial', rules, account, asset, amount],
    enabled: Boolean(account && asset && amount.trim()),
    retry: false,
    queryFn: () =>
      bodyOf(
        api.POST('/api/policy/simulate', {
          body: { rules, account, asset, amount: readAmount(amount, 'amount') },
        }),
      ),
  });
  return (
    <Stack gap="xs" onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}>
      <Fields columns={3}>
        <AccountField form={form} path="account" label="Paid from" />
        <AssetField form={form} path="asset" label="Paid in" payable />
        <AmountField form={form} path="amount" label="Paying" />
      </Fields>
      <Text size="sm" role="status" c={error ? 'red' : undefined} mih="1lh">
        {error
          ? error instanceof FieldFault
            ? `The amount ${error.message}.`
            : causeOf(error)
          : data &&
            `${needInWords(data)}${data.verifiedOnly ? ' Its beneficiary must be verified.' : ''}`}
      </Text>
    </Stack>
  );
}
