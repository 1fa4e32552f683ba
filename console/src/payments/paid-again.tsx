import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, bodyOf } from '../api/client';
import type { Payment } from '../api/types';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { paymentInBrief } from './payment-words';

export async function readReplacements(paymentId: string): Promise<Payment[]> {
  return (
    await bodyOf(
      api.GET('/api/payments/{paymentId}/replacements', { params: { path: { paymentId } } }),
    )
  ).data;
}

/** For a payment that was refunded, which otherwise looks as if it were still owed. */
export function PaidAgain({ payment: { paymentId } }: { payment: Payment }): ReactNode {
  const query = useQuery({
    queryKey: ['replacements', paymentId],
    queryFn: () => readReplacements(paymentId),
  });
  return (
    <Loaded query={query}>
      {([later]) =>
        later && (
          <Notice tone="warning" title="It seems to have been paid again">
            <Link
              to="/payments/$paymentId"
              params={{ paymentId: later.paymentId }}
              className="inline-link"
            >
              A later payment
            </Link>{' '}
            has the same name and amount: {paymentInBrief(later)}.
          </Notice>
        )
      }
    </Loaded>
  );
}
