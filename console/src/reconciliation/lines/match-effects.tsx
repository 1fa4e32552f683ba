import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Line, Payment } from '../../api/types';
import { useUndeliveredFiles } from '../../files/use-undelivered-files';
import { formatMoney, isNegative, negated, sum } from '../../format/amounts';
import { Notice } from '../../ui/notice';

function effectOn(payment: Payment, { asset, open }: Line): string {
  const { account, status, amount, beneficiary } = payment;
  const named = `The payment of ${formatMoney(payment)} to ${beneficiary.name}`;
  if (!isNegative(open)) {
    const credit = formatMoney({
      asset,
      amount: isNegative(sum([open, negated(amount)])) ? open : amount,
    });
    return status === 'returned'
      ? `${named} has come back before. Of this ${credit}, whatever has not been credited yet goes to ${account}.`
      : `${named} counts as returned, and ${credit} is credited to ${account}.`;
  }
  if (status === 'rejected')
    return `${named} counts as paid after all, and its refund is taken back from ${account}.`;
  return status === 'settled' || status === 'returned'
    ? `${named} is tied to the line. No money moves.`
    : `${named} is settled, and that money leaves ${account}.`;
}

/** What matching the payments to the line would do to each. */
export function MatchEffects({ line, payments }: { line: Line; payments: Payment[] }): ReactNode {
  const undelivered = useUndeliveredFiles(payments).data ?? [];
  const isLeftBehind = undelivered.some(
    ({ fileId, count }) => count > payments.filter((payment) => payment.fileId === fileId).length,
  );
  return (
    <>
      <div
        style={{ maxHeight: 160, overflowY: 'auto' }}
        role="group"
        aria-label="What this does"
        tabIndex={0}
      >
        {payments.map((payment) => (
          <Text size="sm" key={payment.paymentId}>
            {effectOn(payment, line)}
          </Text>
        ))}
      </div>
      <Text size="sm" c="dimmed">
        Reopening the line undoes this.
      </Text>
      {isLeftBehind && (
        <Notice tone="warning" title="Its file has not been delivered">
          Matching says that the bank has the file, so it is never sent again, even if the line is
          reopened. Its other payments then need attention.
        </Notice>
      )}
    </>
  );
}
