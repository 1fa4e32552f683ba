import { addDays } from '../../platform/days.js';

export const CALENDARS = ['TARGET', 'GB', 'US', 'CH', 'weekdays'] as const;
export type Calendar = (typeof CALENDARS)[number];

const BY_CURRENCY: Partial<Record<string, Calendar>> = {
  EUR: 'TARGET',
  GBP: 'GB',
  USD: 'US',
  CHF: 'CH',
};
const [SUNDAY, MONDAY, THURSDAY, SATURDAY] = [0, 1, 4, 6];

/** The days of a year, besides weekends, on which each system is closed. */
const HOLIDAYS: Record<Calendar, (year: string) => string[]> = {
  weekdays: () => [],
  TARGET: (year) => [...dated(year, '01-01 05-01 12-25 12-26'), ...fromEaster(year, -2, 1)],
  CH: (year) => [
    ...dated(year, '01-01 01-02 05-01 08-01 12-25 12-26'),
    ...fromEaster(year, -2, 1, 39, 50),
  ],
  // A holiday on a weekend moves to the next free weekday.
  GB: (year) => [
    firstWeekday(`${year}-01-01`),
    firstWeekday(`${year}-12-25`),
    firstWeekday(addDays(firstWeekday(`${year}-12-25`), 1)),
    ...fromEaster(year, -2, 1),
    ...dated(year, '05-01 05-25 08-25').map((day) => first(MONDAY, day)),
  ],
  // One on a Sunday moves to Monday, and one on a Saturday is lost.
  US: (year) => [
    ...dated(year, '01-01 06-19 07-04 11-11 12-25').map((day) =>
      addDays(day, Number(weekdayOf(day) === SUNDAY)),
    ),
    ...dated(year, '01-15 02-15 05-25 09-01 10-08').map((day) => first(MONDAY, day)),
    first(THURSDAY, `${year}-11-22`),
  ],
};

export function usualCalendarOf(currency: string): Calendar {
  return BY_CURRENCY[currency] ?? 'weekdays';
}

export function isWorkingDay(calendar: Calendar, day: string): boolean {
  return !isWeekend(day) && !HOLIDAYS[calendar](day.slice(0, 4)).includes(day);
}

/** That many working days after the day, which itself need not be one. */
export function addWorkingDays(calendar: Calendar, day: string, count: number): string {
  let reached = day;
  for (let left = count; left > 0; left -= Number(isWorkingDay(calendar, reached)))
    reached = addDays(reached, 1);
  return reached;
}

function dated(year: string, days: string): string[] {
  return days.split(' ').map((day) => `${year}-${day}`);
}

function weekdayOf(day: string): number {
  return new Date(day).getUTCDay();
}

function isWeekend(day: string): boolean {
  return [SATURDAY, SUNDAY].includes(weekdayOf(day));
}

/** The first such weekday on or after the day. */
function first(weekday: number, day: string): string {
  return addDays(day, (weekday - weekdayOf(day) + 7) % 7);
}

function firstWeekday(day: string): string {
  return isWeekend(day) ? first(MONDAY, day) : day;
}

/** Easter is the Sunday after the church's full moon of spring. */
function fromEaster(year: string, ...offsets: number[]): string[] {
  const [cycle, century] = [Number(year) % 19, Math.floor(Number(year) / 100)];
  const age =
    (19 * cycle + 15 + century - Math.floor(century / 4) - Math.floor((8 * century + 13) / 25)) %
    30;
  const fullMoon = addDays(`${year}-03-21`, age - Number(age === 29 || (age === 28 && cycle > 10)));
  const easter = first(SUNDAY, addDays(fullMoon, 1));
  return offsets.map((offset) => addDays(easter, offset));
}
