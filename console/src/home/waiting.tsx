import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { TASK_COLUMNS } from '../approvals/task';
import { useMe } from '../session/session';
import { Table } from '../ui/lists/table';
import { Loaded } from '../ui/loaded';
import { Section } from '../ui/page';
import { readTasks } from './tasks';

const POLL_INTERVAL_MS = 30_000;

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
