import { Button, Group } from '@mantine/core';
import { useLocation, useNavigate, useRouter } from '@tanstack/react-router';
import { type ReactNode, useEffect } from 'react';
import type { Page } from '../../api/types';
import { Loaded, type Loading, Placeholder } from '../loaded';
import { type Search, useSearch } from '../use-search';
import { type Column, Table } from './table';

interface PagedTableProps<Row> {
  label: string;
  query: Loading<Page<Row>> & { isPlaceholderData?: boolean };
  columns: Column<Row>[];
  keyOf: (row: Row, index: number) => string | number;
  empty: ReactNode;
}

/** One page of a list, as the server cut it. The address's `cursor` says which. */
export function PagedTable<Row>({ query, ...table }: PagedTableProps<Row>): ReactNode {
  const [{ cursor }] = useSearch();
  return (
    <Loaded query={query}>
      {({ data, nextCursor }) =>
        data.length === 0 && cursor ? (
          <>
            <Placeholder />
            {!query.isPlaceholderData && <EarlierPage key={cursor} />}
          </>
        ) : (
          <div>
            <Table {...table} rows={data} />
            <Pager nextCursor={nextCursor} />
          </div>
        )
      }
    </Loaded>
  );
}

/** A later page whose rows have all gone says nothing of the list, so the one before it is shown. */
function EarlierPage(): ReactNode {
  const navigate = useNavigate();
  const { history } = useRouter();
  useEffect(() => {
    const earlier = history.location.state.earlierCursors ?? [];
    void navigate({
      to: '.',
      search: (search: Search) => ({ ...search, cursor: earlier.at(-1) }),
      state: { earlierCursors: earlier.slice(0, -1) },
      replace: true,
    });
  }, [navigate, history]);
  return null;
}

function Pager({ nextCursor }: { nextCursor: string | null }): ReactNode {
  const [{ cursor }] = useSearch();
  const earlier = useLocation({ select: ({ state }) => state.earlierCursors }) ?? [];
  const navigate = useNavigate();
  if (!cursor && !nextCursor) return null;

  const turnTo = (target: string | undefined, earlierCursors: string[]): void =>
    void navigate({
      to: '.',
      search: (search: Search) => ({ ...search, cursor: target }),
      state: { earlierCursors },
    });
  return (
    <Group justify="flex-end" gap="xs" mt="sm">
      <Button
        variant="default"
        disabled={!cursor}
        onClick={() => turnTo(earlier.at(-1), earlier.slice(0, -1))}
      >
        Previous
      </Button>
      <Button
        variant="default"
        disabled={!nextCursor}
        onClick={() => turnTo(nextCursor ?? undefined, cursor ? [...earlier, cursor] : [])}
      >
        Next
      </Button>
    </Group>
  );
}
