import { Button, Checkbox, SegmentedControl, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { FieldFault } from '../../api/errors';
import { usePayments } from '../../api/lookups';
import type { Line } from '../../api/types';
import { formatMoney, isNegative, negated, sum } from '../../format/amounts';
import type { FormProps } from '../../forms/dialog-form';
import { ChangedNotice } from '../../forms/form-notices';
import { changesBetween } from '../../forms/subject';
import type { Form } from '../../forms/use-action-form';
import { Amount } from '../../ui/amount';
import { type Column, Detail, Table } from '../../ui/lists/table';
import { Loaded, useHoldBack } from '../../ui/loaded';
import { Notice } from '../../ui/notice';
import { SearchField } from '../../ui/search-field';
import { subjectOfLines } from '../line-words';
import { MoreToFind } from '../payment-search';
import {
  type Candidate,
  type CandidateKind,
  candidateOfPayment,
  findCandidates,
} from './candidates';
import { MatchEffects } from './match-effects';

type Match = { kind: CandidateKind; chosen: Candidate[] };

const KINDS = [
  { value: 'payments', label: 'Payments' },
  { value: 'bookings', label: 'Other bookings' },
];

export function matchForm(line: Line, bankAccountId: string): FormProps<Match> {
  const { lineId } = line;
  return {
    name: `match-${lineId}`,
    confirm: 'Match line',
    initial: { kind: line.kind === 'opening' ? 'bookings' : 'payments', chosen: [] },
    subject: subjectOfLines([line]),
    async send({ kind, chosen }, { write, version }) {
      if (chosen.length === 0) throw new FieldFault('something', 'must be ticked');
      const ids = chosen.map(({ id }) => id);
      const paymentVersions = chosen.flatMap(({ seen }) => seen?.version ?? []);
      const body =
        kind === 'payments'
          ? { paymentIds: ids, paymentVersions, version }
          : { bookingIds: ids, version };
      await write.POST('/api/bank/lines/{lineId}/match', { params: { path: { lineId } }, body });
      return 'The line is matched.';
    },
    children: (form) => <MatchFields form={form} line={line} bankAccountId={bankAccountId} />,
  };
}

function MatchFields(props: { form: Form<Match>; line: Line; bankAccountId: string }): ReactNode {
  const { form, line, bankAccountId } = props;
  const { kind, chosen } = form.values;
  const [q, search] = useState('');
  const found = useQuery({
    queryKey: ['candidates', line.lineId, kind, q],
    queryFn: () => findCandidates(kind, line, bankAccountId, q),
    placeholderData: keepPreviousData,
  });
  // A tick outlives a reload, and the bank may change its payment at any time.
  const current = usePayments(kind === 'payments' ? chosen.map(({ id }) => id) : []);
  const payments = current.data ?? [];
  const chosenNow =
    payments.length > 0 ? payments.map((payment) => candidateOfPayment(payment, line)) : chosen;
  const changed = chosenNow.flatMap(({ title, seen: now }, index) => {
    const seen = chosen[index]?.seen;
    return seen && now && seen.version !== now.version ? { title, seen, now } : [];
  });
  useHoldBack(changed.length > 0);

  const isChosen = ({ id }: Candidate): boolean => chosen.some((one) => one.id === id);
  const toggle = (row: Candidate): void =>
    form.setValues({
      chosen: isChosen(row) ? chosen.filter(({ id }) => id !== row.id) : [...chosen, row],
    });
  const columns: Column<Candidate>[] = [
    {
      header: 'Candidate',
      cell: (row) => (
        <Checkbox
          size="xs"
          label={
            <>
              {row.title}
              <Detail>{row.detail}</Detail>
            </>
          }
          checked={isChosen(row)}
          onChange={() => toggle(row)}
        />
      ),
    },
    { header: 'Amount', kind: 'amount', cell: ({ amount }) => <Amount amount={amount} /> },
  ];
  const left = sum([line.open, ...chosen.map(({ amount }) => negated(amount))]);
  // What the bank converts may have cost less than was set aside.
  const isTooMuch =
    payments.length > 0 &&
    !payments.some(({ debit }) => debit) &&
    isNegative(line.open) &&
    isNegative(negated(left));

  return (
    <>
      <SegmentedControl
        size="xs"
        aria-label="Match with"
        data={KINDS}
        value={kind}
        onChange={(value) => form.setValues({ kind: value as CandidateKind, chosen: [] })}
      />
      <SearchField onSearch={search} />
      <div style={{ maxHeight: 260, overflowY: 'auto' }}>
        <Loaded query={found}>
          {(rows) => {
            // What is ticked stays on show, whatever is searched for next.
            const kept = chosenNow.filter(({ id }) => !rows.some((row) => row.id === id));
            const shown = [...kept, ...rows.filter((row) => row.kind === kind)];
            return (
              <>
                {kind === 'bookings' && shown.length > 1 && (
                  <Button variant="subtle" onClick={() => form.setValues({ chosen: shown })}>
                    Tick all {shown.length}
                  </Button>
                )}
                <Table
                  label="Candidates"
                  columns={columns}
                  rows={shown}
                  keyOf={({ id }) => id}
                  empty="Nothing was found."
                />
                <MoreToFind found={rows} />
              </>
            );
          }}
        </Loaded>
      </div>
      {isTooMuch && (
        <Notice tone="warning" title="The payments come to more than the line">
          If the bank did debit less, resolve each as paid, and then tick its settlement under Other
          bookings. The difference stays open.
        </Notice>
      )}
      <Loaded query={current}>
        {() =>
          payments.length > 0 && !isTooMuch && <MatchEffects line={line} payments={payments} />
        }
      </Loaded>
      {changed.length > 0 && (
        <ChangedNotice
          changes={changed.flatMap(({ title, seen, now }) =>
            changesBetween(seen, now).map((one) => ({ ...one, label: `${one.label} (${title})` })),
          )}
          accept={() => form.setValues({ chosen: chosenNow })}
        />
      )}
      <Text size="sm" role="status">
        {kind === 'bookings' && 'Ticked bookings are tied to the line. No money moves. '}
        <strong>{formatMoney({ asset: line.asset, amount: left })}</strong> would be left to
        explain.
      </Text>
    </>
  );
}
