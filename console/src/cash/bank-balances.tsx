import { Button } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { BankAccount } from '../api/types';
import { formatDay, formatShortDay } from '../format/dates';
import { counted } from '../format/text';
import { Amount } from '../ui/amount';
import { Detail } from '../ui/lists/table';
import { Status } from '../ui/status';
import { useSearch } from '../ui/use-search';
import type { BankCash, CashView, Outlook } from './outlook';

export type BankRow = BankCash & { bankAccount: BankAccount; outlook: Outlook; isLeftOut: boolean };

const MOST_SHOWN_AT_FIRST = 5;

interface BalancesProps {
  cash: CashView;
  rows: BankRow[];
  chosenId: string | undefined;
}

/** Each bank account's last known balance. Those that will be short come first, and those with no statement last. */
export function BankBalances({ cash, rows, chosenId }: BalancesProps): ReactNode {
  const [isWhole, showAll] = useState(false);
  const rank = ({ outlook, asOf }: BankRow): string => outlook.shortage?.date ?? (asOf ? 'a' : 'b');
  const ordered = rows.toSorted((one, other) => rank(one).localeCompare(rank(other)));
  const shown = ordered.filter(
    (row, index) =>
      isWhole || row.bankAccountId === chosenId || (row.asOf && index < MOST_SHOWN_AT_FIRST),
  );
  const leftOut = rows.filter(({ isLeftOut }) => isLeftOut);
  return (
    <div>
      <ul className="bank-balances" aria-label="Balances at the banks">
        <Choice
          id={undefined}
          isChosen={!chosenId}
          title="The group"
          balance={<Amount asset={cash.currency} amount={cash.bankBalance} />}
        >
          {leftOut.length > 0
            ? `Without ${counted(leftOut.length, 'bank account')} that ${leftOut.length === 1 ? 'lacks' : 'lack'} a statement or a rate`
            : 'At the latest rates'}
        </Choice>
        {shown.map((row) => (
          <BankBalance
            key={row.bankAccountId}
            row={row}
            isChosen={row.bankAccountId === chosenId}
          />
        ))}
      </ul>
      {shown.length < rows.length && (
        <Button variant="subtle" mt={4} onClick={() => showAll(true)}>
          Show all {rows.length} bank accounts
        </Button>
      )}
    </div>
  );
}

function BankBalance({ row, isChosen }: { row: BankRow; isChosen: boolean }): ReactNode {
  const { bankAccountId, asset, asOf, bankBalance, outlook, isLeftOut } = row;
  if (asOf === null || bankBalance === null)
    return (
      <li>
        <div>
          <bdi>{outlook.title}</bdi>
          <Detail>No statement yet</Detail>
        </div>
      </li>
    );
  return (
    <Choice
      id={bankAccountId}
      isChosen={isChosen}
      title={outlook.title}
      balance={<Amount asset={asset} amount={bankBalance} />}
    >
      On {formatDay(asOf)}
      {isLeftOut && ' · No rate, so not in the total'}{' '}
      {outlook.shortage && (
        <Status tone="bad" label={`Short from ${formatShortDay(outlook.shortage.date)}`} />
      )}
    </Choice>
  );
}

interface ChoiceProps {
  id: string | undefined;
  isChosen: boolean;
  title: string;
  balance: ReactNode;
  children: ReactNode;
}

function Choice({ id, isChosen, title, balance, children }: ChoiceProps): ReactNode {
  const [, change] = useSearch();
  return (
    <li>
      <button type="button" aria-pressed={isChosen} onClick={() => change({ bank: id })}>
        <bdi>{title}</bdi>
        {balance}
        <Detail>{children}</Detail>
      </button>
    </li>
  );
}
