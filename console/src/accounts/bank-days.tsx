import type { ReactNode } from 'react';
import type { BankAccount } from '../api/types';
import { ChoiceField, type FieldProps, Fields } from '../forms/fields';

type Calendar = BankAccount['calendar'];

export const CALENDARS: Record<Calendar, string> = {
  TARGET: 'Euro area (TARGET)',
  GB: 'England',
  US: 'United States (Federal Reserve)',
  CH: 'Switzerland (SIC)',
  weekdays: 'Every weekday',
};

/** Most people add the bank accounts of the place where they work. */
export const PROPOSED_DAYS = {
  timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  calendar: '' as Calendar | '',
};

export function readDays({ timeZone, calendar }: typeof PROPOSED_DAYS): {
  timeZone: string;
  calendar?: Calendar;
} {
  return { timeZone, calendar: calendar || undefined };
}

export function BankDaysFields({ form }: Pick<FieldProps, 'form'>): ReactNode {
  const [timeZone, calendar] = ['timeZone', 'calendar'].map(
    (path) => form.getInputProps(path).value as string,
  );
  const zones = new Set([timeZone ?? 'UTC', 'UTC', ...Intl.supportedValuesOf('timeZone')]);
  const calendars = Object.entries(CALENDARS).map(([value, label]) => ({ value, label }));
  return (
    <Fields>
      <ChoiceField
        form={form}
        path="timeZone"
        label="Time zone"
        description="It decides which day today is."
        choices={[...zones].sort()}
      />
      <ChoiceField
        form={form}
        path="calendar"
        label="Working days"
        description="The days on which its bank pays."
        choices={
          calendar ? calendars : [{ value: '', label: 'Those of its currency' }, ...calendars]
        }
      />
    </Fields>
  );
}
