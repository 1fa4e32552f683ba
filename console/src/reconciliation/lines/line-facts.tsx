import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { LineDetails, Schemas } from '../../api/types';
import { formatDay } from '../../format/dates';
import { inWords, referenceInWords } from '../../format/text';
import { Amount } from '../../ui/amount';
import { Facts } from '../../ui/facts';
import { type Column, Detail, Table } from '../../ui/lists/table';
import { Status } from '../../ui/status';
import { isOpen, lineStatus, ruleInWords } from '../line-words';

type Tie = Schemas['TieView'];

const KINDS: Partial<Record<Tie['kind'], string>> = {
  settlement: 'Payment',
  return: 'Return of the payment',
};

const MAKERS: Record<Tie['madeBy'], string> = {
  ids: "found by the line's id or reference",
  match: 'matched by hand',
  book: 'booked for this line',
  reversal: 'a second debit that the bank reversed',
};

/** What the bank says of a line, and what explains it. */
export function LineFacts({ line }: { line: LineDetails }): ReactNode {
  const { asset, ties, tieCount, valueDate } = line;
  const columns: Column<Tie>[] = [
    { header: 'Tied to', cell: (tie) => <TieName tie={tie} line={line} /> },
    {
      header: 'Amount',
      kind: 'amount',
      cell: ({ amount }) => <Amount asset={asset} amount={amount} />,
    },
  ];
  return (
    <>
      <Facts
        of={{
          Amount: (
            <>
              <strong>
                <Amount asset={asset} amount={line.amount} />
              </strong>{' '}
              <Status {...lineStatus(line)} />
            </>
          ),
          'Still open': isOpen(line) && line.open !== line.amount && (
            <Amount asset={asset} amount={line.open} />
          ),
          Day: formatDay(line.bookedOn),
          'In the journal on':
            line.journalDate !== line.bookedOn &&
            `${formatDay(line.journalDate)}, as it came late for a closed day`,
          'Value date': valueDate && valueDate !== line.bookedOn && formatDay(valueDate),
          'Their account': line.counterpartyAccount,
          Text: line.text,
          'Reason for the return': line.reason,
          "Bank's reference": line.bankReference,
          Note: line.note,
        }}
      />
      {ties.length > 0 && (
        <div
          style={{ maxHeight: 220, overflowY: 'auto' }}
          role="group"
          aria-label="Ties"
          tabIndex={0}
        >
          <Table
            label="What explains the line"
            columns={columns}
            rows={ties}
            keyOf={(_, index) => index}
          />
          {tieCount > ties.length && <Detail>And {tieCount - ties.length} more.</Detail>}
        </div>
      )}
    </>
  );
}

function TieName({ tie, line }: { tie: Tie; line: LineDetails }): ReactNode {
  const { kind, label, account, madeBy, paymentId, planId } = tie;
  const ofPayment = KINDS[kind];
  const words = ofPayment
    ? `${ofPayment} to ${label ?? 'a confidential payee'}`
    : [inWords(kind), referenceInWords(label)].filter(Boolean).join(': ');
  const maker =
    madeBy === 'book' && line.ruleId ? `booked by ${ruleInWords(line)}` : MAKERS[madeBy];
  return (
    <>
      {paymentId ? (
        <Link to="/payments/$paymentId" params={{ paymentId }} className="inline-link">
          {words}
        </Link>
      ) : planId ? (
        <Link to="/plans/$planId" params={{ planId }} className="inline-link">
          {words}
        </Link>
      ) : (
        words
      )}
      <Detail>
        In {account}, {maker}
        {tie.codes.length > 0 && ` · Code ${tie.codes.join(', ')}`}
      </Detail>
    </>
  );
}
