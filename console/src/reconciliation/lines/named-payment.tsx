import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useApi } from '../../api/client';
import type { Line } from '../../api/types';
import { formatMoney } from '../../format/amounts';
import { Notice } from '../../ui/notice';

/** A line that names a payment but not its amount has no suggestion, and would look like a new cost. */
export function NamedPayment({ line }: { line: Line }): ReactNode {
  const q = line.endToEndId ?? undefined;
  const found = useApi(
    'get',
    '/api/payments',
    { params: { query: { q, limit: 1 } } },
    { enabled: q !== undefined },
  );
  const payment = found.data?.data.find(({ endToEndId }) => endToEndId === q);
  if (!payment || line.paymentIds.includes(payment.paymentId)) return null;
  return (
    <Notice tone="warning" title="This line names a payment">
      Look at{' '}
      <Link
        to="/payments/$paymentId"
        params={{ paymentId: payment.paymentId }}
        className="inline-link"
      >
        {formatMoney(payment)} to {payment.beneficiary.name}
      </Link>{' '}
      first. Booking the whole line beside it could count the money twice.
    </Notice>
  );
}
