import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { BankFile, Line, Payment } from '../../api/types';
import { useUndeliveredFiles } from '../../files/use-undelivered-files';
import { formatMoney, isNegative, negated, sum } from '../../format/amounts';
import { firstFewOf } from '../../format/text';
import { DOUBTS } from '../../payments/doubts';
import { Loaded } from '../../ui/loaded';
import { Notice } from '../../ui/notice';

function effectOn(payment: Payment, { asset, open }: Line): string {
  const { account, status, amount, beneficiary } = payment;
  const named = `The payment of ${formatMoney(payment)} to ${beneficiary.name}`;
  if (!isNegative(open)) {
    const credit = formatMoney({
      asset,
      amount: payment.debit || isNegative(sum([open, negated(amount)])) ? open : amount,
    });
    return status === 'returned'
      ? `${named} has come back before. Of this ${credit}, whatever has not been credited yet goes to ${account}.`
      : `${named} will count as returned, and ${credit} will be credited to ${account}.`;
  }
  if (status === 'rejected')
    return `${named} will count as paid after all, and its refund will be taken back from ${account}.`;
  return status === 'settled' || status === 'returned'
    ? `${named} will be tied to the line. No money moves.`
    : `${named} will be settled, and that money will leave ${account}.`;
}

/** What matching the payments to the line would do to each. */
export function MatchEffects({ line, payments }: { line: Line; payments: Payment[] }): ReactNode {
  const undelivered = useUndeliveredFiles(payments);
  const leavesSomeBehind = ({ fileId, count }: BankFile): boolean =>
    count > payments.filter((payment) => payment.fileId === fileId).length;
  const misdirected = payments.filter(
    ({ attentionReason }) => attentionReason === 'payee_mismatch',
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
      {misdirected.length > 0 && isNegative(line.open) && (
        <Notice tone="bad" title={DOUBTS.payee_mismatch.label}>
          The bank shows the payment to{' '}
          {firstFewOf(misdirected.map(({ beneficiary }) => beneficiary.name))} going to another
          account, which may be fraud. Matching clears that flag, so match only once you know that
          the money reached the beneficiary.
        </Notice>
      )}
      <Loaded query={undelivered}>
        {(files) =>
          files.some(leavesSomeBehind) && (
            <Notice tone="warning" title="Its file has not been delivered">
              Matching says that the bank has the file, so it is never sent again, even if the line
              is reopened. Its other payments then need attention.
            </Notice>
          )
        }
      </Loaded>
    </>
  );
}
