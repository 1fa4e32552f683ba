import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { readList } from '../api/lookups';
import type { Payment } from '../api/types';

export const MOST_FOUND = 200;

/** The newest that the bank has had. A payroll that is still queued must not crowd them out. */
export function findSentPayments(
  filter: { q?: string; asset?: string; bankAccountId?: string },
  alsoWithout?: Payment['status'],
): Promise<Payment[]> {
  return readList(
    (page) => api.GET('/api/payments', { params: { query: { ...filter, ...page } } }),
    {
      fits: ({ status }) => !['queued', 'cancelled', alsoWithout].includes(status),
      enough: MOST_FOUND,
    },
  );
}

export function MoreToFind({ found }: { found: unknown[] }): ReactNode {
  if (found.length < MOST_FOUND) return null;
  return (
    <Text size="xs" c="dimmed" mt={4}>
      These are the newest {MOST_FOUND}. Search to find older ones.
    </Text>
  );
}
