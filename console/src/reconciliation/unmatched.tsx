import { Group, Radio, Stack, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { bodyOf, useApi } from '../api/client';
import { FieldFault } from '../api/errors';
import { formatMoney } from '../format/amounts';
import { formatTime } from '../format/dates';
import { ActionDialog } from '../forms/action-dialog';
import { TextField } from '../forms/fields';
import type { Form, Sending } from '../forms/use-action-form';
import { PAYMENT_STATUSES, paymentInBrief } from '../payments/payment-words';
import { useMay } from '../session/session';
import { Amount } from '../ui/amount';
import { ChoiceFilter } from '../ui/lists/filters';
import { PagedTable } from '../ui/lists/paged-table';
import { type Column, Detail } from '../ui/lists/table';
import { Loaded } from '../ui/loaded';
import { SearchField } from '../ui/search-field';
import { useSearch } from '../ui/use-search';
import { MESSAGE_WORDS, type Unmatched, meaningOf } from './message-words';
import { MoreToFind, findSentPayments } from './payment-search';

type Choice = { payment: string; q: string };

const DECIMAL = /^-?\d{1,18}(\.\d{1,18})?$/;

function Report({ item }: { item: Unmatched }): ReactNode {
  const { status, reason, type, createdAt, dismissedAt, note } = item;
  const codes = [status, reason].filter(Boolean).join(', ');
  const id = item.endToEndId ?? item.otherId;
  return (
    <>
      <span style={{ fontWeight: 500 }}>{meaningOf(item).title}</span>
      {codes && <span className="muted"> ({codes})</span>}
      <Detail>
        {id ? `For ${id}` : 'With no id'}, in {MESSAGE_WORDS[type]} of {formatTime(createdAt)}
      </Detail>
      {dismissedAt && (
        <Detail>
          Put aside {formatTime(dismissedAt)}: <bdi>{note}</bdi>
        </Detail>
      )}
    </>
  );
}

/** It is as the bank wrote it, which may be no number. */
function amountOf({ amount, asset }: Unmatched): ReactNode {
  return amount && DECIMAL.test(amount) ? (
    <Amount amount={amount} asset={asset ?? undefined} />
  ) : (
    amount
  );
}

const COLUMNS: Column<Unmatched>[] = [
  { header: 'The bank says', cell: (item) => <Report item={item} /> },
  { header: 'Amount', kind: 'amount', cell: amountOf },
];
const ACTIONS: Column<Unmatched> = {
  header: 'Actions',
  kind: 'controls',
  cell: (item) =>
    item.dismissedAt ? (
      <BringBack item={item} />
    ) : (
      <Group gap="xs" justify="flex-end">
        <Apply item={item} />
        <PutAside item={item} />
      </Group>
    ),
};

export function UnmatchedReports(): ReactNode {
  const [search] = useSearch();
  const dismissed = search.dismissed === 'true' ? ('true' as const) : undefined;
  const query = { cursor: search.cursor, dismissed };
  return (
    <Stack gap="md">
      <Text size="sm" c="dimmed">
        What the bank reported under an id that no payment has. None of it has moved money. A
        statement's entries are not here, but under Open lines.
      </Text>
      <ChoiceFilter
        name="dismissed"
        label="Which reports"
        all="Waiting"
        choices={[{ value: 'true', label: 'Put aside' }]}
      />
      <PagedTable
        label="Unmatched reports"
        query={useApi('get', '/api/bank/unmatched', { params: { query } })}
        columns={useMay('reconcile') ? [...COLUMNS, ACTIONS] : COLUMNS}
        keyOf={({ id }) => id}
        empty={dismissed ? 'No report is put aside.' : 'No report is waiting.'}
      />
    </Stack>
  );
}

function PutAside({ item }: { item: Unmatched }): ReactNode {
  async function send(body: { note: string }, { write }: Sending<unknown>): Promise<string> {
    await write.POST('/api/bank/unmatched/{id}/dismiss', {
      params: { path: { id: item.id } },
      body,
    });
    return 'The report is put aside.';
  }

  return (
    <ActionDialog
      name={`put-aside-${item.id}`}
      label="Put aside"
      title="Put this report aside"
      confirm="Put report aside"
      initial={{ note: '' }}
      send={send}
    >
      {(form) => (
        <>
          <div>
            {amountOf(item)} <Report item={item} />
          </div>
          <Text size="sm">
            For a report about none of the payments here. No money moves, and you can bring it back.
          </Text>
          <TextField form={form} path="note" label="Why does it need nothing more?" />
        </>
      )}
    </ActionDialog>
  );
}

function BringBack({ item }: { item: Unmatched }): ReactNode {
  async function send(_values: unknown, { write }: Sending<unknown>): Promise<string> {
    await write.POST('/api/bank/unmatched/{id}/reopen', { params: { path: { id: item.id } } });
    return 'The report is waiting again.';
  }

  return (
    <ActionDialog
      name={`bring-back-${item.id}`}
      label="Bring back"
      title="Bring this report back"
      confirm="Bring report back"
      initial={{}}
      send={send}
    >
      {() => (
        <>
          <div>
            {amountOf(item)} <Report item={item} />
          </div>
          <Text size="sm">It waits again, and the history keeps the note. No money moves.</Text>
        </>
      )}
    </ActionDialog>
  );
}

function Apply({ item }: { item: Unmatched }): ReactNode {
  const { effect } = meaningOf(item);
  if (!effect) return null;

  async function send(
    { payment: paymentId }: Choice,
    { write }: Sending<unknown>,
  ): Promise<string> {
    if (!paymentId) throw new FieldFault('payment', 'must be chosen');
    const params = { path: { id: item.id } };
    const { payment } = await bodyOf(
      write.POST('/api/bank/unmatched/{id}/match', { params, body: { paymentId } }),
    );
    const standing = payment.needsAttention
      ? 'Needs attention'
      : PAYMENT_STATUSES[payment.status].label;
    return `Applied to the payment to ${payment.beneficiary.name}. ${standing}.`;
  }

  return (
    <ActionDialog
      name={`apply-${item.id}`}
      label="Apply"
      title="Apply this report to a payment"
      confirm="Apply report"
      size="lg"
      initial={{ payment: '', q: '' }}
      blame={{ item_mismatch: 'payment', payment_not_submitted: 'payment' }}
      send={send}
    >
      {(form) => (
        <>
          <div>
            {amountOf(item)} <Report item={item} />
          </div>
          <Text size="sm">{effect} If that proves wrong, undo it on the payment's page.</Text>
          <PaymentChoice form={form} asset={item.asset} />
        </>
      )}
    </ActionDialog>
  );
}

function PaymentChoice({ form, asset }: { form: Form<Choice>; asset: string | null }): ReactNode {
  const { q } = form.values;
  const filter = { q: q || undefined, asset: asset ?? undefined };
  const found = useQuery({
    queryKey: ['sent-payments', filter],
    queryFn: () => findSentPayments(filter),
    placeholderData: keepPreviousData,
  });

  // A payment that is no longer on show must not stay chosen.
  const search = (text: string): void => form.setValues({ q: text, payment: '' });

  return (
    <>
      <SearchField initial={q} onSearch={search} />
      <Radio.Group label="Which payment is it about?" {...form.getInputProps('payment')}>
        <Stack gap="xs" my={6} mah={260} style={{ overflowY: 'auto' }}>
          <Loaded query={found}>
            {(payments) => (
              <>
                {payments.map((payment) => (
                  <Radio
                    key={payment.paymentId}
                    value={payment.paymentId}
                    label={`${formatMoney(payment)} to ${payment.beneficiary.name}`}
                    description={paymentInBrief(payment)}
                  />
                ))}
                {payments.length === 0 && (
                  <div className="empty">No payment that the bank has was found.</div>
                )}
                <MoreToFind found={payments} />
              </>
            )}
          </Loaded>
        </Stack>
      </Radio.Group>
    </>
  );
}
