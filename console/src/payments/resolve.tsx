import { Checkbox, Radio, Stack, Text } from '@mantine/core';
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { FieldFault } from '../api/errors';
import { readList } from '../api/lookups';
import { causeOf } from '../api/refusal-words';
import type { Payment, Schemas } from '../api/types';
import { SecondPersonNote } from '../approvals/second-person';
import { useUndeliveredFiles } from '../files/use-undelivered-files';
import { formatMoney, formatTotals, totalsByAsset } from '../format/amounts';
import { counted, firstFewOf } from '../format/text';
import { ActionDialog } from '../forms/action-dialog';
import { TextField } from '../forms/fields';
import type { Form, Sending } from '../forms/use-action-form';
import { useMe } from '../session/session';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { useSearch } from '../ui/use-search';
import { bookedMoneyOf, isOfStoppedFile, subjectOfPayment } from './payment-words';

type Answer = Schemas['ResolveDto']['status'];
type Values = { status: Answer | ''; note: string; isForOthers: boolean };

const LABELS: Record<Answer, string> = {
  settled: 'It was paid',
  rejected: 'It was not paid, and will not be',
  unchanged: 'It is right as it stands',
};

/** The answers that the payment can have, each with what it does to money. */
function effectsOf(payment: Payment, isHeld: boolean): Partial<Record<Answer, string>> {
  const [money, { account, status, needsAttention }] = [
    formatMoney(bookedMoneyOf(payment)),
    payment,
  ];
  const unmoved = `${needsAttention ? 'The flag is cleared. ' : ''}No money moves.`;
  const unchanged = needsAttention && { unchanged: unmoved };
  const refunded = `${money} goes back to ${account}, and can be spent again.`;
  const paidAfterAll = `The refund of ${money} is taken back from ${account}.`;
  if (status === 'returned' || (status === 'queued' && !isHeld)) return { ...unchanged };
  if (status === 'cancelled') return { ...(unchanged && { settled: paidAfterAll }), ...unchanged };
  if (status === 'rejected') return { settled: paidAfterAll, rejected: unmoved };
  if (status === 'settled') return { settled: unmoved, rejected: refunded };
  const settled = `The ${money} that was set aside leaves ${account} for good.`;
  return { settled, rejected: refunded, ...unchanged };
}

interface Rest {
  /** An outcome for the payment ends the sending of its file. */
  stopsFile: boolean;
  /** The file's other payments that the bank may never have had. */
  others: Payment[];
}

function useRestOfFile(payment: Payment, isHeld: boolean, enabled: boolean): UseQueryResult<Rest> {
  const { paymentId, fileId, attentionReason } = payment;
  const undelivered = useUndeliveredFiles(enabled ? [payment] : []);
  const stopsFile = isHeld || Boolean(undelivered.data?.length);
  const isInDoubt = (other: Payment): boolean =>
    other.paymentId !== paymentId &&
    ['queued', 'submitted'].includes(other.status) &&
    (stopsFile || other.attentionReason === 'delivery_unconfirmed');
  return useQuery({
    queryKey: ['rest-of-file', paymentId, stopsFile, attentionReason],
    enabled: enabled && undelivered.data !== undefined,
    async queryFn() {
      if (!stopsFile && attentionReason !== 'delivery_unconfirmed')
        return { stopsFile, others: [] };
      const others = await readList(
        (page) => api.GET('/api/payments', { params: { query: { ...page, fileId } } }),
        { fits: isInDoubt },
      );
      return { stopsFile, others };
    },
  });
}

/** One that has changed in another way than by the stopping of its file keeps its old version, and is refused. */
async function withNewVersions({ fileId }: Payment, shown: Payment[]): Promise<Payment[]> {
  if (shown.length === 0) return [];
  const now = await readList((page) =>
    api.GET('/api/payments', { params: { query: { ...page, fileId } } }),
  );
  const byId = new Map(now.filter(isOfStoppedFile).map((payment) => [payment.paymentId, payment]));
  return shown.map((payment) => byId.get(payment.paymentId) ?? payment);
}

export function Resolve({ payment, isHeld }: { payment: Payment; isHeld: boolean }): ReactNode {
  const [{ dialog }] = useSearch();
  const rest = useRestOfFile(payment, isHeld, dialog === 'resolve');
  const effects = effectsOf(payment, isHeld);
  const answers = Object.keys(effects) as Answer[];
  if (answers.length === 0) return null;

  async function send(
    { status, note, isForOthers }: Values,
    { write, version }: Sending<Values>,
  ): Promise<string> {
    if (!status || !effects[status])
      throw new FieldFault('status', "must be chosen, as the bank's answer");
    const others = isForOthers && status !== 'unchanged' ? (rest.data?.others ?? []) : [];
    const resolve = (paymentId: string, version: string | undefined): Promise<unknown> =>
      write.POST('/api/payments/{paymentId}/resolve', {
        params: { path: { paymentId } },
        body: { status, note, version },
      });
    await resolve(payment.paymentId, version);
    for (const [done, other] of (await withNewVersions(payment, others)).entries()) {
      await resolve(other.paymentId, other.version).catch((error: Error) => {
        const left = counted(others.length - done, 'other payment');
        throw new Error(
          `This payment is resolved, but ${left} may not be, from the one to ${other.beneficiary.name} on. ${causeOf(error)}`,
        );
      });
    }
    if (status === 'unchanged') return 'The flag is cleared.';
    return `Recorded as ${status}${others.length > 0 ? `, for ${counted(others.length + 1, 'payment')}` : ''}.`;
  }

  return (
    <ActionDialog<Values>
      name="resolve"
      label="Resolve"
      title="Record the bank's answer"
      confirm="Record answer"
      button={{ variant: payment.needsAttention ? 'filled' : 'default' }}
      initial={{ status: '', note: '', isForOthers: false }}
      subject={subjectOfPayment(payment)}
      isBlocked={!rest.data}
      send={send}
    >
      {(form) => (
        <>
          <Text size="sm">
            Ask the bank first. This changes the books, and tells the bank nothing.
          </Text>
          <Radio.Group label="What did the bank say?" {...form.getInputProps('status')}>
            <Stack gap="xs" my={6}>
              {answers.map((answer) => (
                <Radio
                  key={answer}
                  value={answer}
                  label={LABELS[answer]}
                  description={effects[answer]}
                />
              ))}
            </Stack>
          </Radio.Group>
          {form.values.status !== 'unchanged' && (
            <Loaded query={rest}>
              {(loaded) => <RestOfFile {...loaded} form={form} payment={payment} isHeld={isHeld} />}
            </Loaded>
          )}
          <TextField
            form={form}
            path="note"
            label="Note"
            description="Who said so, and their case number."
          />
          <SecondPersonNote />
        </>
      )}
    </ActionDialog>
  );
}

function RestOfFile(
  props: Rest & { form: Form<Values>; payment: Payment; isHeld: boolean },
): ReactNode {
  const { stopsFile, others, form, payment, isHeld } = props;
  const names = firstFewOf(others.map(({ beneficiary }) => beneficiary.name));
  const words = counted(others.length, 'other payment');
  // Stopping the file changes the others, which would make proposals about them out of date.
  const mustWait = useMe().controls.secondPerson && stopsFile;
  return (
    <>
      {stopsFile && (
        <Notice
          tone="warning"
          title={isHeld ? 'Its file is held' : 'Its file has not been delivered'}
        >
          Paid or not paid, the answer means that the file is never sent again
          {others.length > 0
            ? `. So its ${words} will no longer be sent, and must be resolved too.`
            : '.'}
          {payment.status === 'queued' &&
            ' If the bank never had the file, have the payment cancelled instead.'}
        </Notice>
      )}
      {others.length > 0 && !mustWait && (
        <Checkbox
          label={`The same answer holds for the file's ${words}`}
          description={`${formatTotals(totalsByAsset(others))} to ${names}`}
          {...form.getInputProps('isForOthers', { type: 'checkbox' })}
        />
      )}
    </>
  );
}
