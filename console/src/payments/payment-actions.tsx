import { Radio, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { FieldFault } from '../api/errors';
import type { Payment } from '../api/types';
import { formatMoney } from '../format/amounts';
import { ActionDialog } from '../forms/action-dialog';
import { TextField } from '../forms/fields';
import { useMay } from '../session/session';
import { Notice } from '../ui/notice';

interface ActionProps {
  payment: Payment;
  /** Its file is held, so the bank may have it even while it is queued. */
  isHeld: boolean;
}

export function PaymentActions(props: ActionProps): ReactNode {
  const { payment, isHeld } = props;
  const [mayCancel, mayResolve] = [useMay('stop'), useMay('reconcile')];
  if (payment.status === 'queued') {
    return (
      <>
        {mayCancel && <Cancel {...props} />}
        {mayResolve && isHeld && <Resolve {...props} />}
      </>
    );
  }
  const isResolvable =
    payment.needsAttention || !['returned', 'cancelled'].includes(payment.status);
  return mayResolve && isResolvable && <Resolve {...props} />;
}

function Cancel({ payment, isHeld }: ActionProps): ReactNode {
  const { paymentId, account, beneficiary } = payment;
  async function send(body: { reason: string }): Promise<string> {
    await api.POST('/api/payments/{paymentId}/cancel', { params: { path: { paymentId } }, body });
    return `Cancelled. ${formatMoney(payment)} is back in ${account}.`;
  }
  return (
    <ActionDialog
      name="cancel"
      label="Cancel payment"
      title={`Cancel the payment to ${beneficiary.name}`}
      confirm="Cancel and refund"
      isDestructive
      initial={{ reason: '' }}
      send={send}
    >
      {(form) => (
        <>
          <Text size="sm">
            It is taken out of its bank file, and {formatMoney(payment)} goes back to {account}. The
            plan's other payments {isHeld ? 'stay as they are' : 'go ahead'}.
          </Text>
          {isHeld && (
            <Notice tone="warning" title="The bank may have this payment already">
              Its file is held. Cancelling tells the bank nothing, so ask it first.
            </Notice>
          )}
          <TextField form={form} path="reason" label="Reason (optional)" data-autofocus />
        </>
      )}
    </ActionDialog>
  );
}

/** What each answer would do to money, from where the payment stands. */
function effectsOf(payment: Payment): { settled: string; rejected: string } {
  const [money, { account, status }] = [formatMoney(payment), payment];
  const unmoved = 'No money moves.';
  if (status === 'rejected' || status === 'cancelled') {
    return { settled: `The refund of ${money} is taken back from ${account}.`, rejected: unmoved };
  }
  const isPaid = status === 'settled' || status === 'returned';
  return {
    settled: isPaid ? unmoved : `The ${money} that was set aside leaves ${account} for good.`,
    rejected: `${money} goes back to ${account}, and can be spent again.`,
  };
}

function Resolve({ payment, isHeld }: ActionProps): ReactNode {
  const { paymentId } = payment;
  const effects = effectsOf(payment);
  async function send(values: {
    status: '' | 'settled' | 'rejected';
    note: string;
  }): Promise<string> {
    const { status, note } = values;
    if (!status) throw new FieldFault('status', "must be chosen, as the bank's answer");
    await api.POST('/api/payments/{paymentId}/resolve', {
      params: { path: { paymentId } },
      body: { status, note },
    });
    return `Recorded as ${status}.`;
  }
  return (
    <ActionDialog<Parameters<typeof send>[0]>
      name="resolve"
      label="Resolve"
      title="Record the bank's answer"
      confirm="Record answer"
      button={{ variant: payment.needsAttention ? 'filled' : 'default' }}
      initial={{ status: '', note: '' }}
      send={send}
    >
      {(form) => (
        <>
          <Text size="sm">
            Ask the bank first. This changes the books, and tells the bank nothing.
          </Text>
          {isHeld && (
            <Notice tone="warning" title="Its file is held">
              Either answer means that the file can never be sent or released. Its other payments
              then count as sent, and need an answer too.
              {payment.status === 'queued' &&
                ' If the bank never had the file, have the payment cancelled instead.'}
            </Notice>
          )}
          <Radio.Group label="What did the bank say?" {...form.getInputProps('status')}>
            <Stack gap="xs" my={6}>
              <Radio value="settled" label="It was paid" description={effects.settled} />
              {payment.status !== 'returned' && (
                <Radio
                  value="rejected"
                  label="It was not paid, and will not be"
                  description={effects.rejected}
                />
              )}
            </Stack>
          </Radio.Group>
          <TextField
            form={form}
            path="note"
            label="Note"
            description="Who said so, and their case number."
          />
        </>
      )}
    </ActionDialog>
  );
}
