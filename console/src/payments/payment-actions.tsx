import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import type { Payment } from '../api/types';
import { formatMoney } from '../format/amounts';
import { ActionDialog } from '../forms/action-dialog';
import { TextField } from '../forms/fields';
import { useMay } from '../session/session';
import { Notice } from '../ui/notice';
import { Resolve } from './resolve';
import { UndoAppliedReport } from './undo-applied-report';

interface ActionProps {
  payment: Payment;
  /** Its file is held, so the bank may have it even while it is queued. */
  isHeld: boolean;
}

export function PaymentActions(props: ActionProps): ReactNode {
  const [mayCancel, mayResolve] = [useMay('stop'), useMay('reconcile')];
  return (
    <>
      {mayCancel && props.payment.status === 'queued' && <Cancel {...props} />}
      {mayResolve && <UndoAppliedReport payment={props.payment} />}
      {mayResolve && <Resolve {...props} />}
    </>
  );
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
