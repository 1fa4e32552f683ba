import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { usePayments } from '../../api/lookups';
import type { LineDetails, Payment } from '../../api/types';
import { formatMoney } from '../../format/amounts';
import { DOUBTS, adviceFor } from '../../payments/doubts';
import { Loaded } from '../../ui/loaded';
import { Notice } from '../../ui/notice';

const MOST_SHOWN = 3;

/** An open line that names a payment would otherwise look like a new cost, or new income. */
export function NamedPayments({ line }: { line: LineDetails }): ReactNode {
  const ids = [...new Set([...line.secondDebitOf, ...line.namedPaymentIds])];
  const payments = usePayments(ids.slice(0, MOST_SHOWN));
  if (ids.length === 0) return null;
  return (
    <Loaded query={payments}>
      {(found) => (
        <>
          {found.map((payment) => (
            <NamedPayment
              key={payment.paymentId}
              payment={payment}
              isSecond={line.secondDebitOf.includes(payment.paymentId)}
            />
          ))}
          {ids.length > MOST_SHOWN && (
            <span className="muted">It names more payments than these.</span>
          )}
        </>
      )}
    </Loaded>
  );
}

function NamedPayment({ payment, isSecond }: { payment: Payment; isSecond: boolean }): ReactNode {
  const { paymentId, beneficiary, attentionReason } = payment;
  const link = (
    <Link to="/payments/$paymentId" params={{ paymentId }} className="inline-link">
      {formatMoney(payment)} to {beneficiary.name}
    </Link>
  );
  if (isSecond) {
    return (
      <Notice tone="bad" title="This is a second debit">
        {link} is on another line too. If that one was matched by hand by mistake, reopen it: the
        payment's page leads to it. Otherwise ask the bank to reverse this one, and leave it open,
        since the reversal then explains both. If it is booked, a reversal counts as the payment
        coming back, until this line is reopened.
      </Notice>
    );
  }
  return (
    <Notice
      tone="warning"
      title={attentionReason ? DOUBTS[attentionReason].label : 'This line names a payment'}
    >
      Look at {link} first, since booking this line beside it could count the money twice.{' '}
      {adviceFor(payment)}
    </Notice>
  );
}
