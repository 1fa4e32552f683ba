import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { formatDay } from '../../format/dates';
import type { Warning } from '../plan-words';

/** The API's words, and then the way to whatever they speak of. */
export function WarningText({ warning }: { warning: Warning }): ReactNode {
  const message =
    warning.code.startsWith('date_') || warning.date
      ? warning.message.replace(/\d{4}-\d\d-\d\d/g, formatDay)
      : warning.message.replace('payment is submitted', 'payment is with the bank');
  const { repeatsStep, repeatsPaymentId: paymentId, repeatsPlanId: planId } = warning;
  return (
    <>
      {repeatsStep === undefined
        ? message
        : message.replace('An earlier step', `Step ${repeatsStep + 1}`)}{' '}
      {paymentId && (
        <Link to="/payments/$paymentId" params={{ paymentId }} className="inline-link">
          See that payment.
        </Link>
      )}{' '}
      {warning.bankAccountId && (
        <Link to="/" search={{ bank: warning.bankAccountId }} className="inline-link">
          See its forecast.
        </Link>
      )}{' '}
      {planId && (
        <Link to="/plans/$planId" params={{ planId }} className="inline-link">
          See that draft.
        </Link>
      )}
    </>
  );
}
