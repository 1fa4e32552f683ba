import { Button, Group, Text } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { Write } from '../../api/attempt';
import { bodyOf } from '../../api/client';
import { problemIn } from '../../api/errors';
import { formatTotals, moneyIn } from '../../format/amounts';
import { formatDay } from '../../format/dates';
import { counted } from '../../format/text';
import { ActionError } from '../../forms/action-error';
import { useAction } from '../../forms/use-action';
import { useMe } from '../../session/session';
import { Totals } from '../../ui/amount';
import { type Column, Detail, Table } from '../../ui/lists/table';
import { Section } from '../../ui/page';
import { Status } from '../../ui/status';
import { payoutsOf } from '../step-amounts';
import { ROW_COLUMNS } from './imported-payments';
import type { ImportedOrder } from './read-list';

type Batch = ImportedOrder['plans'][number] & { reference: string };

/** The plan that a batch has become. `isOld` if it was there already. */
type Saved = { planId: string; isOld: boolean };

/** No two plans share a reference, so a batch is drafted once, however often and by whomever its file is imported. */
function withReference(plan: ImportedOrder['plans'][number]): Batch {
  const [first, ...others] = plan.steps;
  const more = others.length > 0 ? ` and ${others.length} more` : '';
  return { ...plan, reference: `${first?.reference?.slice(0, 230)}${more}` };
}

async function saveBatch(write: Write, batch: Batch, creator: string): Promise<Saved> {
  try {
    const { planId } = await bodyOf(write.POST('/api/plans', { body: { ...batch, creator } }));
    return { planId, isOld: false };
  } catch (error) {
    const problem = problemIn(error);
    if (problem?.error !== 'duplicate_reference' || !problem.planId) throw error;
    return { planId: problem.planId, isOld: true };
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
  const { run, isRunning, error } = useAction();
  const [saved, setSaved] = useState<Partial<Record<string, Saved>>>({});
  const batches = order.plans.map(withReference);
  const unsaved = batches.filter(({ reference }) => !saved[reference]);

  async function saveAll(write: Write): Promise<string> {
    let made = 0;
    for (const batch of unsaved) {
      const plan = await saveBatch(write, batch, actor.name);
      made += Number(!plan.isOld);
      setSaved((earlier) => ({ ...earlier, [batch.reference]: plan }));
    }
    const old = unsaved.length - made;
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
            {saved[reference] && (
              <Status
                {...(saved[reference].isOld
                  ? { tone: 'warning', label: 'Imported before' }
                  : { tone: 'good', label: 'Saved' })}
              />
            )}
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
      <ActionError error={error} />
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
