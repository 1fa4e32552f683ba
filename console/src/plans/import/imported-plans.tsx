import { Button, Group, Text } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { Write } from '../../api/attempt';
import { api, bodyOf } from '../../api/client';
import { problemIn } from '../../api/errors';
import type { Schemas } from '../../api/types';
import { formatTotals, moneyIn } from '../../format/amounts';
import { formatDay } from '../../format/dates';
import { counted } from '../../format/text';
import { ActionError } from '../../forms/action-error';
import { useAction } from '../../forms/use-action';
import { useMe } from '../../session/session';
import { Totals } from '../../ui/amount';
import { type Column, Detail, Table } from '../../ui/lists/table';
import { Notice } from '../../ui/notice';
import { Section } from '../../ui/page';
import { Status } from '../../ui/status';
import { payoutsOf } from '../step-amounts';
import { ROW_COLUMNS } from './imported-payments';
import type { ImportedOrder } from './read-list';

type Batch = ImportedOrder['plans'][number] & { reference: string };

/** The plan that a batch has become, or that stands in its way. */
type Saved = { planId: string; outcome: keyof typeof OUTCOMES };

const OUTCOMES = {
  made: { tone: 'good', label: 'Saved' },
  old: { tone: 'warning', label: 'Imported before' },
  changed: { tone: 'bad', label: 'Not saved' },
} as const;

/** No two plans share a reference, so a batch is drafted once, however often and by whomever its file is imported. */
function withReference(plan: ImportedOrder['plans'][number]): Batch {
  const [first, ...others] = plan.steps;
  const more = others.length > 0 ? ` and ${others.length} more` : '';
  return { ...plan, reference: `${first?.reference?.slice(0, 230)}${more}` };
}

/** Equal for plans that would pay alike, in whatever order their fields come. */
function termsOf({
  account,
  executionDate,
  categoryPurpose,
  batchBooking,
  steps,
}: Batch | Schemas['PlanView']): string {
  return JSON.stringify(
    [account, executionDate, categoryPurpose, Boolean(batchBooking), steps],
    (_, value: unknown) =>
      value && typeof value === 'object' && !Array.isArray(value)
        ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
        : value,
  );
}

async function saveBatch(write: Write, batch: Batch, creator: string): Promise<Saved> {
  try {
    const { planId } = await bodyOf(write.POST('/api/plans', { body: { ...batch, creator } }));
    return { planId, outcome: 'made' };
  } catch (error) {
    const problem = problemIn(error);
    if (problem?.error !== 'duplicate_reference' || !problem.planId) throw error;
    const { planId } = problem;
    const earlier = await bodyOf(api.GET('/api/plans/{planId}', { params: { path: { planId } } }));
    return { planId, outcome: termsOf(earlier) === termsOf(batch) ? 'old' : 'changed' };
  }
}

/** A pain.001's batches, each of which becomes a draft. `isCurrent` is false while the file is being read again. */
export function ImportedPlans({
  order,
  isCurrent,
}: {
  order: ImportedOrder;
  isCurrent: boolean;
}): ReactNode {
  const { actor } = useMe();
  const { run, isRunning, failure } = useAction();
  const [saved, setSaved] = useState<Partial<Record<string, Saved>>>({});
  const batches = order.plans.map(withReference);
  const changed = batches.filter(({ reference }) => saved[reference]?.outcome === 'changed');
  const unsaved = batches.filter((batch) => !saved[batch.reference] || changed.includes(batch));

  async function saveAll(write: Write): Promise<string> {
    const counts = { made: 0, old: 0, changed: 0 };
    for (const batch of unsaved) {
      const plan = await saveBatch(write, batch, actor.name);
      counts[plan.outcome] += 1;
      setSaved((earlier) => ({ ...earlier, [batch.reference]: plan }));
    }
    const { made, old } = counts;
    return `${counted(made, 'draft is', 'drafts are')} saved${old > 0 ? `, and ${counted(old, 'was', 'were')} there already` : ''}. No money has moved.`;
  }

  const columns: Column<Batch>[] = [
    {
      header: 'Draft',
      cell: ({ reference, steps, categoryPurpose }) => (
        <>
          {saved[reference] ? (
            <Link
              className="row-link"
              to="/plans/$planId"
              params={{ planId: saved[reference].planId }}
            >
              {reference}
            </Link>
          ) : (
            reference
          )}
          <Detail>
            {counted(
              steps.length,
              categoryPurpose === 'SALA' ? 'salary' : 'payment',
              categoryPurpose === 'SALA' ? 'salaries' : undefined,
            )}{' '}
            {saved[reference] && <Status {...OUTCOMES[saved[reference].outcome]} />}
          </Detail>
        </>
      ),
    },
    { header: 'From account', cell: ({ account }) => account },
    {
      header: 'Pay on',
      cell: ({ executionDate }) =>
        executionDate ? formatDay(executionDate) : 'As soon as possible',
    },
    {
      header: 'Total',
      kind: 'amount',
      cell: ({ steps }) => <Totals totals={payoutsOf(steps).totals} />,
    },
  ];
  return (
    <>
      <Section
        title={`The file makes ${counted(batches.length, 'draft')}, of ${formatTotals(moneyIn(order.totals))}`}
      >
        <Table
          label="Drafts"
          columns={columns}
          rows={batches}
          keyOf={({ reference }) => reference}
        />
      </Section>
      {changed.map(({ reference }) => (
        <Notice
          key={reference}
          tone="bad"
          title={`${reference} differs from what was imported before`}
        >
          The earlier plan is unchanged, and has other payments or another date than this file. Open
          it by its link above. If it is still a draft, abort it, and then save this one. If it was
          executed, cancel its payments or pay the difference by itself.
        </Notice>
      ))}
      <ActionError failure={failure} />
      {unsaved.length > 0 && (
        <Group gap="sm">
          <Button size="sm" loading={isRunning || !isCurrent} onClick={() => void run(saveAll)}>
            Save {counted(unsaved.length, 'draft')}
          </Button>
          <Text size="sm" c="dimmed">
            A draft moves no money. Each is checked, approved and executed by itself.
          </Text>
        </Group>
      )}
      {batches.map((batch) => (
        <BatchPayments key={batch.reference} batch={batch} />
      ))}
    </>
  );
}

/** Drawn only once it is opened, as a file may have ten thousand payments. */
function BatchPayments({ batch: { reference, steps } }: { batch: Batch }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const rows = steps.map((step, index) => ({ ...step, row: index + 1 }));
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>The payments of {reference}</summary>
      {isOpen && (
        <Table
          label={`Payments of ${reference}`}
          columns={ROW_COLUMNS}
          rows={rows}
          keyOf={({ row }) => row}
        />
      )}
    </details>
  );
}
