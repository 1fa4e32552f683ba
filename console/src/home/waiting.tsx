import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useMe } from '../session/session';
import { Totals } from '../ui/amount';
import { type Column, Detail, Table } from '../ui/lists/table';
import { Loaded } from '../ui/loaded';
import { Section } from '../ui/page';
import { Status } from '../ui/status';
import { type Task, readTasks } from './tasks';

const POLL_INTERVAL_MS = 30_000;

export const TASK_COLUMNS: Column<Task>[] = [
  { header: 'To do', kind: 'snug', wideOnly: true, cell: ({ kind }) => <Status {...kind} /> },
  {
    header: 'What',
    cell: ({ link, title, detail, kind }) => (
      <>
        <Link className="row-link" {...link}>
          {title}
        </Link>
        <Detail>{detail}</Detail>
        <Detail narrowOnly>
          <Status {...kind} />
        </Detail>
      </>
    ),
  },
  { header: 'Amount', kind: 'amount', cell: ({ totals }) => <Totals totals={totals} /> },
];

export function Waiting(): ReactNode {
  const me = useMe();
  const tasks = useQuery({
    queryKey: ['tasks', me],
    queryFn: () => readTasks(me),
    refetchInterval: POLL_INTERVAL_MS,
  });
  return (
    <Section title="Waiting for you">
      <Loaded query={tasks}>
        {(rows) => (
          <Table
            label="Waiting for you"
            columns={TASK_COLUMNS}
            rows={rows}
            keyOf={(_, index) => index}
            empty="Nothing waits for you."
          />
        )}
      </Loaded>
    </Section>
  );
}
