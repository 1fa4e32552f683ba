import { ActionIcon, Popover, TextInput, type TextInputProps } from '@mantine/core';
import { CalendarIcon } from 'lucide-react';
import { type ReactNode, Suspense, lazy, useState } from 'react';
import { asTypedDay, dayIn } from '../format/typed-day';
import { Placeholder } from './loaded';

const Calendar = lazy(() => import('./calendar'));

type DayInputProps = Omit<TextInputProps, 'value' | 'onChange'> & {
  /** As it is typed. */
  value: string;
  onChange: (typed: string) => void;
};

/** Text with a calendar beside it. The browser's own date field gives a half-typed day as an empty one. */
export function DayInput({ value, onChange, ...input }: DayInputProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  function pick(day: string): void {
    onChange(asTypedDay(day));
    setOpen(false);
  }
  const calendar = (
    <Popover
      opened={isOpen}
      onChange={setOpen}
      position="bottom-end"
      shadow="md"
      trapFocus
      returnFocus
    >
      <Popover.Target>
        <ActionIcon
          variant="subtle"
          size="sm"
          aria-label="Open the calendar"
          onClick={() => setOpen(!isOpen)}
        >
          <CalendarIcon size={14} />
        </ActionIcon>
      </Popover.Target>
      <Popover.Dropdown p="xs">
        <Suspense fallback={<Placeholder />}>
          <Calendar day={dayIn(value)} onPick={pick} />
        </Suspense>
      </Popover.Dropdown>
    </Popover>
  );
  return (
    <TextInput
      autoComplete="off"
      placeholder={asTypedDay('1999-12-31')
        .replace('1999', 'yyyy')
        .replace('12', 'mm')
        .replace('31', 'dd')}
      rightSection={calendar}
      {...input}
      value={value}
      onChange={({ currentTarget }) => onChange(currentTarget.value)}
    />
  );
}
