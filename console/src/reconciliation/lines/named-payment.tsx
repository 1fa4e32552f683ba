import { type UseQueryOptions, useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, bodyOf } from '../../api/client';
import type { Line, Payment } from '../../api/types';
import { formatMoney } from '../../format/amounts';
import { Notice } from '../../ui/notice';

/** A line that names a payment but not its amount has no suggestion, and would look like a new cost. */
export function namedPaymentQuery({
  endToEndId,
  paymentIds,
}: Line): UseQueryOptions<Payment | null> {
  return {
    queryKey: ['named-payment', endToEndId, paymentIds],
    async queryFn() {
      if (!endToEndId) return null;
      const query = { q: endToEndId, limit: 1 };
      const [payment] = (await bodyOf(api.GET('/api/payments', { params: { query } }))).data;
      const isNamed = payment?.endToEndId === endToEndId && !paymentIds.includes(payment.paymentId);
      return isNamed ? payment : null;
    },
  };
}

export function NamedPayment({ line }: { line: Line }): ReactNode {
  const payment = useQuery(namedPaymentQuery(line)).data;
  if (!payment) return null;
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
      first. Booking the whole line beside it could count the money twice. Once it is settled,
      Search finds it under Other bookings, and only the difference is left to book.
    </Notice>
  );
}
