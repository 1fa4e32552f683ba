import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import { problemIn } from '../api/errors';
import type { Schemas } from '../api/types';
import { formatTime } from '../format/dates';
import { counted } from '../format/text';
import { useMay } from '../session/session';
import { Amount } from '../ui/amount';
import { Facts } from '../ui/facts';
import { type Column, Table } from '../ui/lists/table';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { EditRates, UploadRates } from './rate-dialogs';

type Rates = Schemas['RatesView'];

const SOURCES: Record<Rates['source'], string> = {
  api: 'Entered here or by a program',
  ecb: "The European Central Bank's daily file",
  sample: 'Made-up samples, not market data',
};

const POLL_INTERVAL_MS = 30_000;

export function RatesPage(): ReactNode {
  const query = useApi(
    'get',
    '/api/rates',
    {},
    { refetchInterval: ({ state }) => (state.data ? POLL_INTERVAL_MS : false) },
  );
  const hasNone = problemIn(query.error)?.error === 'not_found';
  const actions = useMay('administerAll') && (query.data || hasNone) && (
    <>
      <UploadRates />
      <EditRates current={query.data} />
    </>
  );
  return (
    <Page title="Rates" about="Swaps and loans are booked at these rates." actions={actions}>
      {hasNone ? (
        <div className="empty">
          No rates are loaded, so nothing can be swapped yet. An admin can load them.
        </div>
      ) : (
        <Loaded query={query}>
          {(rates) => <RateTable table={rates} readAt={query.dataUpdatedAt} />}
        </Loaded>
      )}
    </Page>
  );
}

function RateTable({ table, readAt }: { table: Rates; readAt: number }): ReactNode {
  const { usableUntil } = table;
  const isStale = usableUntil !== null && Date.parse(usableUntil) < readAt;
  const columns: Column<[string, string]>[] = [
    { header: 'Currency', cell: ([asset]) => asset },
    { header: `For 1 ${table.base}`, kind: 'amount', cell: ([, rate]) => <Amount amount={rate} /> },
  ];
  return (
    <Stack gap={24} maw={480}>
      {isStale && (
        <Notice tone="bad" title="These rates are too old to use">
          Since {formatTime(usableUntil)}, a plan that needs a rate cannot be executed. An admin can
          load new ones.
        </Notice>
      )}
      <Facts
        of={{
          'As of': formatTime(table.asOf),
          'Usable until': usableUntil && !isStale && formatTime(usableUntil),
          Source: SOURCES[table.source],
          Spread: `${counted(table.spreadBps, 'basis point')}, taken from every swap`,
        }}
      />
      <Table
        label="Rates"
        columns={columns}
        rows={Object.entries(table.rates).sort()}
        keyOf={([asset]) => asset}
      />
    </Stack>
  );
}
