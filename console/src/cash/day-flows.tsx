import { Button, Group, Stack } from '@mantine/core';
import { Link, linkOptions, type LinkProps } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useApi } from '../api/client';
import { useBankAccount } from '../api/lookups';
import type { Schemas } from '../api/types';
import { formatWholeDay } from '../format/dates';
import { bankAccountTitle, counted } from '../format/text';
import { NO_WORDS } from '../reconciliation/line-words';
import { Amount } from '../ui/amount';
import { Dialog } from '../ui/dialog';
import { Facts } from '../ui/facts';
import { type Column, Detail, Table } from '../ui/lists/table';
import { Loaded } from '../ui/loaded';
import { useSearch } from '../ui/use-search';
import type { Outlook } from './outlook';

type Flow = Schemas['CashFlowView'];

const KINDS: Record<Flow['kind'], string> = {
  line: 'Booked by the bank',
  payment: 'Our payment',
  return: 'A payment that comes back',
  own_credit: 'From another of our bank accounts',
  deal: 'A deal with the bank',
  expected: 'Expected money',
};

function linkOf({ bankAccountId, lineId, paymentId, planId, text }: Flow): LinkProps {
  if (lineId)
    return linkOptions({
      to: '/reconciliation/$bankAccountId',
      params: { bankAccountId },
      search: { view: 'lines', line: lineId },
    });
  if (paymentId) return linkOptions({ to: '/payments/$paymentId', params: { paymentId } });
  if (planId) return linkOptions({ to: '/plans/$planId', params: { planId } });
  return linkOptions({ to: '/expected', search: { q: text ?? undefined } });
}

function FlowName({ flow }: { flow: Flow }): ReactNode {
  const [{ kind, counterparty, text }, bankAccount] = [flow, useBankAccount(flow.bankAccountId)];
  return (
    <>
      <Link className="row-link" {...linkOf(flow)}>
        {counterparty ?? text ?? NO_WORDS}
      </Link>
      <Detail>{counterparty && text}</Detail>
      <Detail>
        {KINDS[kind]}
        {bankAccount && ` · ${bankAccountTitle(bankAccount)}`}
      </Detail>
    </>
  );
}

const COLUMNS: Column<Flow>[] = [
  { header: 'What', cell: (flow) => <FlowName flow={flow} /> },
  {
    header: 'Amount',
    kind: 'amount',
    cell: ({ asset, amount }) => <Amount asset={asset} amount={amount} />,
  },
];

/** What comes and goes on the day that the address names. */
export function DayFlows({
  outlook: { title, asset, days, bankAccountId },
}: {
  outlook: Outlook;
}): ReactNode {
  const [search, change] = useSearch();
  const place = days.findIndex(({ date }) => date === search.day);
  const [before, day, next] = [days[place - 1], days[place], days[place + 1]];
  const query = useApi(
    'get',
    '/api/cash/flows',
    { params: { query: { date: day?.date ?? '', bankAccountId } } },
    { enabled: day !== undefined },
  );
  const close = (): void => change({ day: undefined });
  return (
    <Dialog
      title={day ? formatWholeDay(day.date) : ''}
      size="lg"
      isOpen={day !== undefined}
      close={close}
    >
      <Stack gap="sm">
        <Facts
          of={{
            For: title,
            "At the day's end": day?.balance && <Amount asset={asset} amount={day.balance} />,
          }}
        />
        <Loaded query={query}>
          {({ flows, count }) => (
            <>
              <Table
                label="What comes and goes"
                columns={COLUMNS}
                rows={flows}
                keyOf={(_, index) => index}
                empty="Nothing comes or goes on this day."
              />
              {count > flows.length && (
                <Detail>And {counted(count - flows.length, 'smaller one')}.</Detail>
              )}
            </>
          )}
        </Loaded>
        <Group justify="flex-end" gap="xs">
          <Button
            variant="default"
            disabled={!before}
            onClick={() => change({ day: before?.date })}
          >
            Day before
          </Button>
          <Button variant="default" disabled={!next} onClick={() => change({ day: next?.date })}>
            Day after
          </Button>
          <Button variant="default" data-autofocus onClick={close}>
            Close
          </Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
