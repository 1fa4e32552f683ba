import { Button, Group, NativeSelect, TextInput, type TextInputProps } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { SearchIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { readableAmount } from '../../format/typed-amount';
import { asTypedDay, dayIn, notADay } from '../../format/typed-day';
import { DayInput } from '../day-input';
import { TYPING_PAUSE_MS } from '../search-field';
import { useSearch } from '../use-search';

/** A filter lives in the address. Changing one goes back to the list's first page. */
function useFilter(name: string): [string, (value: string) => void] {
  const [search, change] = useSearch();
  return [search[name] ?? '', (value) => change({ [name]: value, cursor: undefined })];
}

/** `names` are the filters that "Clear" resets, including any that only a link sets. */
export function Filters({ names, children }: { names: string[]; children: ReactNode }): ReactNode {
  const [search, change] = useSearch();
  const clear = (): void =>
    change(Object.fromEntries([...names, 'cursor'].map((name) => [name, undefined])));
  return (
    <Group gap={8} role="search" maw="100%">
      {children}
      {names.some((name) => search[name]) && (
        <Button variant="subtle" onClick={clear}>
          Clear filters
        </Button>
      )}
    </Group>
  );
}

export function AmountFilter(): ReactNode {
  const [typed] = useFilter('amount');
  const isUnreadable = typed.trim() !== '' && !readableAmount(typed);
  return (
    <TextFilter
      name="amount"
      label="Amount"
      type="text"
      inputMode="decimal"
      leftSection={null}
      style={{ width: '7rem' }}
      error={isUnreadable && 'Not used: no clear amount'}
    />
  );
}

export function TextFilter({
  name,
  label,
  ...input
}: TextInputProps & { name: string; label: string }): ReactNode {
  const [applied, apply] = useFilter(name);
  // What has been typed and is not yet in the address.
  const [typed, setTyped] = useState<string>();
  const applySoon = useDebouncedCallback(apply, TYPING_PAUSE_MS);
  if (typed === applied) setTyped(undefined);
  return (
    <TextInput
      size="xs"
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<SearchIcon size={14} />}
      style={{ flex: '1 1 11rem', maxWidth: '24rem' }}
      {...input}
      value={typed ?? applied}
      onChange={({ currentTarget: { value } }) => {
        setTyped(value);
        applySoon(value);
      }}
    />
  );
}

interface ChoiceFilterProps {
  name: string;
  label: string;
  /** The words for no choice. */
  all: string;
  choices: (string | { value: string; label: string })[];
}

export function ChoiceFilter({ name, label, all, choices }: ChoiceFilterProps): ReactNode {
  const [value, apply] = useFilter(name);
  return (
    <NativeSelect
      size="xs"
      maw={200}
      aria-label={label}
      data={[{ value: '', label: all }, ...choices]}
      value={value}
      onChange={(event) => apply(event.currentTarget.value)}
    />
  );
}

/** `of` says which date is meant, where a row has more than one. */
export function DayFilters({
  of,
  names = { from: 'From day', to: 'To day' },
}: {
  of?: string;
  names?: Record<string, string>;
}): ReactNode {
  const [first, last] = Object.entries(names).map(([name, label]) => (
    <DayFilter key={name} name={name} label={label} />
  ));
  return (
    <Group gap={6} wrap="nowrap" align="baseline" fz="xs" c="dimmed" maw="100%">
      {of}
      {first}
      to
      {last}
    </Group>
  );
}

/** It filters while a whole day stands in it, and otherwise not at all. */
function DayFilter({ name, label }: { name: string; label: string }): ReactNode {
  const [applied, apply] = useFilter(name);
  const [typed, setTyped] = useState<string>();
  const [isLeft, setLeft] = useState(false);
  const dayOf = (text: string): string | undefined => (text.trim() === '' ? '' : dayIn(text));

  // The address may change by other means, such as "Clear filters".
  const [lastApplied, setLastApplied] = useState(applied);
  if (applied !== lastApplied) {
    setLastApplied(applied);
    if (typed !== undefined && (dayOf(typed) ?? '') !== applied) setTyped(undefined);
  }

  const applySoon = useDebouncedCallback(
    (text: string) => apply(dayOf(text) ?? ''),
    TYPING_PAUSE_MS,
  );
  const value = typed ?? (dayIn(applied) === applied ? asTypedDay(applied) : applied);
  return (
    <DayInput
      size="xs"
      w={{ base: '10rem', sm: '8.5rem' }}
      miw={0}
      aria-label={label}
      value={value}
      error={isLeft && dayOf(value) === undefined && `Not used: it ${notADay()}`}
      onChange={(text) => {
        setTyped(text);
        setLeft(false);
        applySoon(text);
      }}
      onBlur={() => setLeft(true)}
      onKeyDown={({ key }) => key === 'Enter' && setLeft(true)}
    />
  );
}
