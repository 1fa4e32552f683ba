import { Button, Text } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Payment } from '../api/types';
import { isWithheld } from '../api/withheld';
import { formatMoney } from '../format/amounts';
import { ActionDialog } from '../forms/action-dialog';
import { TextField } from '../forms/fields';
import type { Sending } from '../forms/use-action-form';
import { useMay } from '../session/session';
import { Notice } from '../ui/notice';
import { bookedMoneyOf, mayBePaidAgain, subjectOfPayment } from './payment-words';
import { Resolve } from './resolve';
import { UndoAppliedReport } from './undo-applied-report';

interface ActionProps {
  payment: Payment;
  /** Its file is held, so the bank may have it even while it is queued. */
  isHeld: boolean;
}

export function PaymentActions(props: ActionProps): ReactNode {
  const [mayCancel, mayResolve] = [useMay('stop'), useMay('reconcile')];
  const seesPayee = !isWithheld(props.payment.beneficiary);
  return (
    <>
      {mayCancel && seesPayee && props.payment.status === 'queued' && <Cancel {...props} />}
      {useMay('prepare') && seesPayee && <PayAgain payment={props.payment} />}
      {mayResolve && <UndoAppliedReport payment={props.payment} />}
      {mayResolve && <Resolve {...props} />}
    </>
  );
}

function PayAgain({ payment }: { payment: Payment }): ReactNode {
  if (!mayBePaidAgain(payment)) return null;
  return (
    <Button
      renderRoot={(props) => (
        <Link to="/plans/new" search={{ again: payment.paymentId }} {...props} />
      )}
    >
      Pay again
    </Button>
  );
}

function Cancel({ payment, isHeld }: ActionProps): ReactNode {
  const { paymentId, account, beneficiary } = payment;
  async function send(
    { reason }: { reason: string },
    { write, version }: Sending<unknown>,
  ): Promise<string> {
    const body = { reason, version };
    await write.POST('/api/payments/{paymentId}/cancel', { params: { path: { paymentId } }, body });
    return `Cancelled. ${formatMoney(bookedMoneyOf(payment))} is back in ${account}.`;
  }
  return (
    <ActionDialog
      name="cancel"
      label="Cancel payment"
      title={`Cancel the payment to ${beneficiary.name}`}
      confirm="Cancel and refund"
      isDestructive
      initial={{ reason: '' }}
      subject={subjectOfPayment(payment)}
      send={send}
    >
      {(form) => (
        <>
          <Text size="sm">
            It is taken out of its bank file, and {formatMoney(bookedMoneyOf(payment))} goes back to{' '}
            {account}. The plan's other payments {isHeld ? 'stay as they are' : 'go ahead'}.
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
