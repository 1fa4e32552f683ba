import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import { readPayment } from '../api/lookups';
import type { Payment } from '../api/types';
import { formatTime } from '../format/dates';
import { ActionDialog } from '../forms/action-dialog';
import type { Sending } from '../forms/use-action-form';
import { actorInWords } from '../history/history-words';
import { PAYMENT_STATUSES } from './payment-words';

/** For the latest report that a person has applied to the payment, and that still is. */
export function UndoAppliedReport({ payment: { paymentId } }: { payment: Payment }): ReactNode {
  const history = useApi('get', '/api/history', { params: { query: { subject: paymentId } } });
  const entries = (history.data?.data ?? []).map((entry) => ({
    ...entry,
    itemId: (entry.detail as { itemId?: string }).itemId,
  }));
  const applied = entries.find(
    (entry) =>
      entry.action === 'payment.matched' &&
      entries.find(({ itemId }) => itemId === entry.itemId) === entry,
  );
  const id = applied?.itemId;
  if (!applied || !id) return null;

  const send = async (_values: unknown, { write }: Sending<unknown>): Promise<string> => {
    await write.POST('/api/bank/unmatched/{id}/unmatch', { params: { path: { id } } });
    // It is undone, whether or not the payment can be read now.
    const standing = await readPayment(paymentId).then(
      ({ status }) => ` The payment's status is: ${PAYMENT_STATUSES[status].label}.`,
      () => '',
    );
    return `The report is waiting again.${standing}`;
  };
  return (
    <ActionDialog
      name={`undo-report-${id}`}
      label="Undo applied report"
      title="Take the report off this payment"
      confirm="Undo"
      isDestructive
      initial={{}}
      send={send}
    >
      {() => (
        <Text size="sm">
          {actorInWords(applied.actor)} applied a report of the bank's to this payment on{' '}
          {formatTime(applied.at)}. Undoing that puts the payment back to what it was before, and
          its money with it, unless the bank or a person has confirmed it since. The report then
          waits under Unmatched reports.
        </Text>
      )}
    </ActionDialog>
  );
}
