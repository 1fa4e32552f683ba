import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { type Balance, balancesOf } from '../accounts/balances';
import { holderOf } from '../accounts/keeper';
import { useAccounts, useBankAccounts } from '../api/lookups';
import type { Account } from '../api/types';
import { formatAmount, isZero, totalsByAsset } from '../format/amounts';
import { useMay } from '../session/session';
import { Amount } from '../ui/amount';
import { Figures } from '../ui/facts';
import { Loaded } from '../ui/loaded';
import { Section } from '../ui/page';
import './home.css';

const MOST_ACCOUNTS_SHOWN = 12;

/** What can be spent: in all, and by company. */
export function Cash(): ReactNode {
  return (
    <Section title="Available cash" actions={<Link to="/accounts">All accounts</Link>}>
      <Loaded query={useAccounts()}>{(accounts) => <CashOf accounts={accounts} />}</Loaded>
    </Section>
  );
}

function CashOf({ accounts }: { accounts: Account[] }): ReactNode {
  const [bankAccounts, seesAll] = [useBankAccounts().data, useMay('seeAll')];
  const funded = accounts.filter(({ balances }) => Object.keys(balances ?? {}).length > 0);
  if (funded.length === 0) {
    return (
      <div className="empty">
        No account holds money yet. Book a deposit, or upload a statement.
      </div>
    );
  }
  const totals = totalsByAsset(
    funded.flatMap(balancesOf).map(({ asset, available }) => ({ asset, amount: available })),
  );
  return (
    <>
      <Figures
        of={Object.fromEntries(
          totals.map(({ asset, amount }) => [asset, <Amount key={asset} amount={amount} />]),
        )}
      />
      <div className="cash-cards">
        {funded.slice(0, MOST_ACCOUNTS_SHOWN).map((account) => (
          <Link
            key={account.name}
            className="cash-card"
            to="/accounts/$name"
            params={{ name: account.name }}
          >
            <strong>{account.name}</strong>
            <span className="muted">
              {(bankAccounts && holderOf(bankAccounts, account.name)) ||
                (bankAccounts && seesAll ? 'No bank account' : '\u00a0')}
            </span>
            {balancesOf(account).map((balance) => (
              <Holding key={balance.asset} {...balance} />
            ))}
          </Link>
        ))}
      </div>
    </>
  );
}

function Holding({ asset, available, inFlight }: Balance): ReactNode {
  return (
    <>
      <span className="holding">
        <span className="muted">{asset}</span>
        <Amount amount={available} />
      </span>
      {!isZero(inFlight) && <small className="muted">and {formatAmount(inFlight)} in flight</small>}
    </>
  );
}
