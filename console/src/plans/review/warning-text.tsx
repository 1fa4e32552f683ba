import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Warning } from '../plan-words';

/** The API's words, except where they name a step, which it counts from 0, or a payment's id. */
export function WarningText({ warning }: { warning: Warning }): ReactNode {
  const { message, repeatsStep, repeatsPaymentId: paymentId } = warning;
  if (repeatsStep !== undefined)
    return `Step ${repeatsStep + 1} seems to pay this account for the same thing.`;
  if (paymentId === undefined) return message;
  return (
    <>
      <Link to="/payments/$paymentId" params={{ paymentId }} className="inline-link">
        An earlier payment
      </Link>{' '}
      to this account seems to be for the same thing.
    </>
  );
}
