import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { readList } from '../api/lookups';
import type { BankFile, Payment } from '../api/types';
import { formatMoney, formatTotals, totalsByAsset } from '../format/amounts';
import { counted } from '../format/text';
import { Loaded, type Loading } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { useSearch } from '../ui/use-search';

const MOST_NAMED = 10;

/** A file never changes once it has left, so it still holds the payments that were refunded since. Read while the dialog is open. */
export function useRefundedIn(
  { fileId, status }: BankFile,
  dialog: string,
): UseQueryResult<Payment[]> {
  const [search] = useSearch();
  const having = (status: Payment['status']): Promise<Payment[]> =>
    readList((page) =>
      api.GET('/api/payments', { params: { query: { ...page, fileId, status } } }),
    );
  return useQuery({
    queryKey: ['refunded-in', fileId],
    enabled: status === 'submitted' && search.dialog === dialog,
    staleTime: 0,
    queryFn: async () => (await Promise.all([having('rejected'), having('returned')])).flat(),
  });
}

export function RefundedPayments({ query }: { query: Loading<Payment[]> }): ReactNode {
  return (
    <Loaded query={query}>
      {(payments) =>
        payments.length > 0 && (
          <Notice
            tone="bad"
            title={`It still holds ${counted(payments.length, 'payment that was', 'payments that were')} refunded`}
          >
            Uploading the file would pay {formatTotals(totalsByAsset(payments))} that the books have
            taken back.
            <ul>
              {payments.slice(0, MOST_NAMED).map((payment) => (
                <li key={payment.paymentId}>
                  <bdi>{payment.beneficiary.name}</bdi>, {formatMoney(payment)}, {payment.status}
                </li>
              ))}
              {payments.length > MOST_NAMED && <li>And {payments.length - MOST_NAMED} more.</li>}
            </ul>
          </Notice>
        )
      }
    </Loaded>
  );
}
