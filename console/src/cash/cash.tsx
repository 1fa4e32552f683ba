import { Button, Group, NativeSelect, Stack, Title } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { lazy, type ReactNode, Suspense } from 'react';
import { useBankAccounts } from '../api/lookups';
import type { BankAccount } from '../api/types';
import { formatMoney } from '../format/amounts';
import { formatDay, formatShortDay } from '../format/dates';
import { Amount } from '../ui/amount';
import { Figures } from '../ui/facts';
import { Loaded, Placeholder } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Section } from '../ui/page';
import { useSearch } from '../ui/use-search';
import { BankBalances, type BankRow } from './bank-balances';
import { CashDays } from './cash-days';
import { DayFlows } from './day-flows';
import { FundButton } from './fund-button';
import {
  cashQuery,
  type CashView,
  lowestOf,
  type Outlook,
  outlookOf,
  outlookOfGroup,
  shortageInWords,
} from './outlook';
import './cash.css';

const CashChart = lazy(() => import('./cash-chart'));
const POLL_INTERVAL_MS = 60_000;
const MOST_SHORTAGES_SHOWN = 3;

/** What the banks hold, and will. */
export function Cash(): ReactNode {
  return (
    <Loaded query={useBankAccounts()}>
      {(bankAccounts) => bankAccounts.length > 0 && <CashAtBanks bankAccounts={bankAccounts} />}
    </Loaded>
  );
}

function CashAtBanks({ bankAccounts }: { bankAccounts: BankAccount[] }): ReactNode {
  // It starts in the commonest currency, and of those in the oldest.
  const byAsset = [...Map.groupBy(bankAccounts.toReversed(), ({ asset }) => asset)].sort(
    ([, one], [, other]) => other.length - one.length,
  );
  const assets = byAsset.map(([asset]) => asset);
  const [chosen, choose] = useLocalStorage({
    key: 'cash-currency',
    defaultValue: '',
    getInitialValueInEffect: false,
  });
  const currency = assets.includes(chosen) ? chosen : (assets[0] ?? '');
  const query = useQuery({
    ...cashQuery(currency),
    refetchInterval: POLL_INTERVAL_MS,
    placeholderData: keepPreviousData,
  });
  const actions = (
    <Group gap="sm">
      <Link to="/expected">Expected money</Link>
      {assets.length > 1 && (
        <NativeSelect
          size="xs"
          aria-label="Currency of the total"
          data={assets.map((value) => ({ value, label: `Total in ${value}` }))}
          value={currency}
          onChange={(event) => choose(event.currentTarget.value)}
        />
      )}
    </Group>
  );
  return (
    <Section title="Cash at the banks" actions={actions}>
      <Loaded query={query}>
        {(cash) =>
          cash.bankAccounts.some(({ asOf }) => asOf) ? (
            <Forecast cash={cash} bankAccounts={bankAccounts} />
          ) : (
            <div className="empty">
              The banks' balances come from their statements, and none has come yet. What the books
              hold is under{' '}
              <Link to="/accounts" className="inline-link">
                Accounts
              </Link>
              .
            </div>
          )
        }
      </Loaded>
    </Section>
  );
}

function Forecast({
  cash,
  bankAccounts,
}: {
  cash: CashView;
  bankAccounts: BankAccount[];
}): ReactNode {
  const [search, change] = useSearch();
  const rows = cash.bankAccounts.flatMap((bank): BankRow[] => {
    const bankAccount = bankAccounts.find(
      ({ bankAccountId }) => bankAccountId === bank.bankAccountId,
    );
    return bankAccount
      ? [
          {
            ...bank,
            bankAccount,
            outlook: outlookOf(bank, bankAccount),
            isLeftOut: cash.unconverted.includes(bank.bankAccountId),
          },
        ]
      : [];
  });
  const chosen = rows.find(({ bankAccountId, asOf }) => asOf && bankAccountId === search.bank);
  const outlook =
    chosen?.outlook ??
    outlookOfGroup(
      cash,
      rows.map((row) => row.outlook),
    );
  const short = rows.filter((row) => row.outlook.shortage);
  return (
    <>
      {short.slice(0, MOST_SHORTAGES_SHOWN).map((row) => (
        <ShortageNotice key={row.bankAccountId} row={row} />
      ))}
      <div className="cash">
        <Stack gap="xs" miw={0}>
          <Group justify="space-between" gap="xs">
            <Title order={3} fz="sm">
              {outlook.title}
            </Title>
            <Group gap="xs">
              {chosen && !chosen.outlook.shortage && (
                <FundButton bankAccountId={chosen.bankAccountId} />
              )}
              <Button
                variant="subtle"
                onClick={() => change({ as: search.as ? undefined : 'table' })}
              >
                {search.as ? 'Show as a chart' : 'Show as a table'}
              </Button>
            </Group>
          </Group>
          <Headline outlook={outlook} atBank={chosen?.bankBalance ?? cash.bankBalance} />
          {search.as ? (
            <CashDays outlook={outlook} />
          ) : (
            <Suspense
              fallback={
                <div className="cash-chart">
                  <Placeholder />
                </div>
              }
            >
              <CashChart
                key={outlook.bankAccountId}
                outlook={outlook}
                open={(day) => change({ day })}
              />
            </Suspense>
          )}
        </Stack>
        <BankBalances cash={cash} rows={rows} chosenId={chosen?.bankAccountId} />
      </div>
      <DayFlows outlook={outlook} />
    </>
  );
}

function Headline({ outlook, atBank }: { outlook: Outlook; atBank: string }): ReactNode {
  const { asset, days, bankAccountId, knownThrough } = outlook;
  const [now, lowest] = [
    days.find(({ date }) => date === outlook.today)?.balance,
    lowestOf(days, outlook.today),
  ];
  return (
    <Figures
      of={{
        [bankAccountId ? `At the bank, ${formatDay(knownThrough)}` : 'On the latest statements']: (
          <Amount asset={asset} amount={atBank} />
        ),
        'Expected tonight': now && <Amount asset={asset} amount={now} />,
        [`Lowest ahead, ${lowest && formatShortDay(lowest.date)}`]: lowest && (
          <Amount asset={asset} amount={lowest.balance} />
        ),
      }}
    />
  );
}

function ShortageNotice({ row: { outlook, bankAccountId } }: { row: BankRow }): ReactNode {
  const { title, asset, shortage } = outlook;
  return (
    shortage && (
      <Notice tone="warning" action={<FundButton bankAccountId={bankAccountId} />}>
        <Link to="/" search={{ bank: bankAccountId }} resetScroll={false} className="inline-link">
          <bdi>{title}</bdi>
        </Link>
        : {shortageInWords(outlook, shortage)}. On its worst day it lacks{' '}
        <strong>{formatMoney({ asset, amount: shortage.amount })}</strong>.
      </Notice>
    )
  );
}
