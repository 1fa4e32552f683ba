import type { Account, Schemas } from '../api/types';
import { formatAmount, isZero } from '../format/amounts';
import { Amount } from '../ui/amount';
import { type Column, Detail } from '../ui/lists/table';

type Balance = Schemas['BalanceView'] & { asset: string };

export function balancesOf({ balances }: Account): Balance[] {
  return Object.entries(balances ?? {}).map(([asset, balance]) => ({ ...balance, asset }));
}

const HELD = { inFlight: 'In flight', pledged: 'Pledged', owed: 'Owed' };
const HELD_BUCKETS = Object.keys(HELD) as (keyof typeof HELD)[];

export const BALANCE_COLUMNS: Column<Balance>[] = [
  { header: 'Currency', cell: ({ asset }) => asset },
  ...HELD_BUCKETS.map((bucket): Column<Balance> => ({
    header: HELD[bucket],
    kind: 'figure',
    wideOnly: true,
    cell: (balance) => <Amount amount={balance[bucket]} />,
  })),
  {
    header: 'Available',
    kind: 'figure',
    cell: (balance) => (
      <>
        <strong>
          <Amount amount={balance.available} />
        </strong>
        {HELD_BUCKETS.filter((bucket) => !isZero(balance[bucket])).map((bucket) => (
          <Detail key={bucket} narrowOnly>
            {HELD[bucket]} {formatAmount(balance[bucket])}
          </Detail>
        ))}
      </>
    ),
  },
];
