import { Button, Group } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import { accountNumberOf } from '../format/text';
import { type TypedParty, asTypedParty } from '../forms/party';
import { TYPING_PAUSE_MS } from '../ui/search-field';
import { Status } from '../ui/status';
import { BENEFICIARY_STATUSES } from './beneficiary-words';

const MOST_SUGGESTED = 4;

/** Entries of the register that fit the name being typed, until an account has been given. */
export function PayeeSuggestions({
  typed,
  onPick,
}: {
  typed: TypedParty;
  onPick: (party: TypedParty) => void;
}): ReactNode {
  const [q] = useDebouncedValue(typed.name.trim(), TYPING_PAUSE_MS);
  const enabled = q.length >= 2 && !typed.IBAN && !typed.accountNumber;
  const { data } = useApi(
    'get',
    '/api/beneficiaries',
    { params: { query: { q, limit: 20 } } },
    { enabled },
  );
  const entries = enabled ? (data?.data ?? []).filter(({ status }) => status !== 'blocked') : [];
  return entries
    .toSorted(
      (one, other) => Number(other.status === 'verified') - Number(one.status === 'verified'),
    )
    .slice(0, MOST_SUGGESTED)
    .map((entry) => (
      <Group key={entry.beneficiaryId} justify="space-between" gap={6} className="suggestion">
        <span>
          <bdi>{entry.name}</bdi>, {accountNumberOf(entry)}{' '}
          <Status {...BENEFICIARY_STATUSES[entry.status]} />
        </span>
        <Button variant="light" onClick={() => onPick(asTypedParty(entry))}>
          Fill in
        </Button>
      </Group>
    ));
}
