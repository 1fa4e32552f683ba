import { Button, Skeleton, Stack } from '@mantine/core';
import { type ReactNode, createContext, use, useLayoutEffect } from 'react';
import { problemIn } from '../api/errors';
import { causeOf } from '../api/refusal-words';
import { Notice } from './notice';

export interface Loading<Data> {
  data: Data | undefined;
  error: unknown;
  refetch: () => unknown;
}

interface LoadedProps<Data> {
  query: Loading<Data>;
  children: (data: Data) => ReactNode;
}

/** Counts the views within it that have nothing to show yet. It gives the function that ends one's wait. */
export const LoadingContext = createContext<(() => () => void) | undefined>(undefined);

/** Keeps the dialog around it from being confirmed. */
export function useHoldBack(isWaiting: boolean): void {
  const startWaiting = use(LoadingContext);
  useLayoutEffect(() => (isWaiting ? startWaiting?.() : undefined), [isWaiting, startWaiting]);
}

/** The loading and failed states of every view. What was read before stays, marked as old. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  const { data, error } = query;
  useHoldBack(data === undefined);
  if (data === undefined && !error) return <Placeholder />;
  return (
    <>
      {error instanceof Error && (
        <Failure error={error} isStale={data !== undefined} retry={query.refetch} />
      )}
      {data !== undefined && children(data)}
    </>
  );
}

export function Placeholder(): ReactNode {
  return (
    <Stack gap="sm" py="xs" role="status" aria-label="Loading" aria-busy>
      <Skeleton height={14} width="45%" />
      <Skeleton height={14} />
      <Skeleton height={14} width="80%" />
    </Stack>
  );
}

function Failure(props: { error: Error; isStale: boolean; retry: () => unknown }): ReactNode {
  const isMissing = problemIn(props.error)?.error === 'not_found';
  const retry = (
    <Button variant="default" onClick={props.retry}>
      Try again
    </Button>
  );
  const title = props.isStale ? 'This may be out of date' : 'This could not be loaded';
  return (
    <Notice tone="bad" title={isMissing ? 'Not found' : title} action={!isMissing && retry}>
      {causeOf(props.error)}
    </Notice>
  );
}
