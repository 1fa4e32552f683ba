import { TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import type { ReactNode } from 'react';

export const TYPING_PAUSE_MS = 250;

/** A search inside a form, which Enter therefore must not submit. */
export function SearchField(props: {
  initial?: string;
  onSearch: (text: string) => void;
}): ReactNode {
  const searchSoon = useDebouncedCallback(props.onSearch, TYPING_PAUSE_MS);
  return (
    <TextInput
      type="search"
      defaultValue={props.initial}
      aria-label="Search by name or reference"
      placeholder="Search by name or reference"
      onChange={({ currentTarget }) => searchSoon(currentTarget.value.trim())}
      onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
    />
  );
}
