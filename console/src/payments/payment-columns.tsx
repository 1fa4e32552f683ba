import { Link } from '@tanstack/react-router';
import type { Payment } from '../api/types';
import { formatMoney } from '../format/amounts';
import { formatDay } from '../format/dates';
import { Amount } from '../ui/amount';
import { type Column, Detail } from '../ui/lists/table';
import { DOUBTS } from './doubts';
import { PaymentStatus } from './payment-status';

export const PAYMENT_COLUMNS: Column<Payment>[] = [
  {
    header: 'Beneficiary',
    cell: ({ paymentId, beneficiary, remittance, creditorReference, attentionReason }) => (
      <>
        <Link className="row-link" to="/payments/$paymentId" params={{ paymentId }}>
          {beneficiary.name}
        </Link>
        <Detail>
          {attentionReason ? DOUBTS[attentionReason].label : (remittance ?? creditorReference)}
        </Detail>
      </>
    ),
  },
  {
    header: 'From',
    wideOnly: true,
    cell: ({ account, planReference }) => (
      <>
        {account}
        <Detail>{planReference}</Detail>
      </>
    ),
  },
  { header: 'Pay on', kind: 'snug', wideOnly: true, cell: (row) => formatDay(row.executionDate) },
  {
    header: 'Status',
    kind: 'snug',
    wideOnly: true,
    cell: (payment) => <PaymentStatus payment={payment} />,
  },
  {
    header: 'Amount',
    kind: 'amount',
    cell: (payment) => (
      <>
        <Amount asset={payment.asset} amount={payment.amount} />
        {payment.debit && <Detail>estimated at {formatMoney(payment.debit)}</Detail>}
        <Detail narrowOnly>
          <PaymentStatus payment={payment} />
        </Detail>
      </>
    ),
  },
];
