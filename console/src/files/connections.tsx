import type { ReactNode } from 'react';
import type { Schemas } from '../api/types';
import { formatTime } from '../format/dates';
import { counted } from '../format/text';
import { Status } from '../ui/status';
import { type Column, Detail } from '../ui/lists/table';

type Connection = Schemas['ConnectionView'];

const MOST_UNREADABLE_SHOWN = 5;

export function isInTrouble({ lastError, unreadableCount }: Connection): boolean {
  return lastError !== null || unreadableCount > 0;
}

function statusOf({ lastError, unreadableCount, lastPolledAt }: Connection): ReactNode {
  if (lastError) return <Status tone="bad" label="Failing" />;
  if (unreadableCount > 0)
    return <Status tone="warning" label={counted(unreadableCount, 'unreadable file')} />;
  return lastPolledAt ? <Status tone="good" label="Working" /> : <Status label="Not tried yet" />;
}

export const CONNECTION_COLUMNS: Column<Connection>[] = [
  {
    header: 'Connection',
    cell: ({ name, lastError, unreadable }) => (
      <>
        <span style={{ fontWeight: 500 }}>{name}</span>
        <Detail>{lastError}</Detail>
        {unreadable.slice(0, MOST_UNREADABLE_SHOWN).map((file) => (
          <Detail key={file.name}>
            {file.name}: {file.error}
          </Detail>
        ))}
      </>
    ),
  },
  {
    header: 'Last checked',
    kind: 'snug',
    wideOnly: true,
    cell: ({ lastPolledAt }) => (lastPolledAt ? formatTime(lastPolledAt) : 'Never'),
  },
  { header: 'Status', kind: 'amount', cell: statusOf },
];
