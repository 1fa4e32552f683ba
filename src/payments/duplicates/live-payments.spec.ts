import { expect, test } from 'vitest';
import type { Transaction } from '../../platform/database/transaction.js';
import { checkedStep } from './find-duplicates.js';
import { checkedAccounts, livePaymentsFor, lockPayees } from './live-payments.js';

async function statementsFor(payments: number, remittance: string) {
  const sent: unknown[] = [];
  const tx = {
    send: (sql: unknown) => sent.push(sql),
    query: (sql: unknown) => (sent.push(sql), []),
  } as unknown as Transaction;
  const steps = Array.from({ length: payments }, (_, step) =>
    checkedStep('tenant', step, {
      beneficiary: { name: 'Example', IBAN: `DE${step}` },
      remittance,
    }),
  );
  const plans = [{ planId: 'plan', executionDate: undefined, steps }];
  lockPayees(tx, 'tenant', checkedAccounts(plans));
  await livePaymentsFor(tx, 'tenant', plans);
  return sent.length;
}

test('the check takes a lock and a query at any size, and neither if there is nothing to compare', async () => {
  const counts = [
    statementsFor(1, 'No. 1'),
    statementsFor(1000, 'No. 1'),
    statementsFor(0, ''),
    statementsFor(5, 'Rent'),
  ];
  expect(await Promise.all(counts)).toEqual([2, 2, 0, 0]);
});
