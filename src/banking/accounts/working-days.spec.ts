import { expect, test } from 'vitest';
import { addDays, dayIn } from '../../platform/days.js';
import { addWorkingDays, isWorkingDay } from './working-days.js';

const closedIn = (calendar, year) =>
  Array.from({ length: 365 }, (_, index) => addDays(`${year}-01-01`, index))
    .filter((day) => isWorkingDay('weekdays', day) && !isWorkingDay(calendar, day))
    .map((day) => day.slice(5))
    .join(' ');

test.each([
  ['TARGET', 2025, '01-01 04-18 04-21 05-01 12-25 12-26'],
  ['GB', 2026, '01-01 04-03 04-06 05-04 05-25 08-31 12-25 12-28'],
  ['GB', 2027, '01-01 03-26 03-29 05-03 05-31 08-30 12-27 12-28'],
  ['US', 2026, '01-01 01-19 02-16 05-25 06-19 09-07 10-12 11-11 11-26 12-25'],
  ['US', 2027, '01-01 01-18 02-15 05-31 07-05 09-06 10-11 11-11 11-25'],
  ['CH', 2025, '01-01 01-02 04-18 04-21 05-01 05-29 06-09 08-01 12-25 12-26'],
])('%s is closed on these weekdays of %i', (calendar, year, days) => {
  expect(closedIn(calendar, year)).toBe(days);
});

test('two working days after the Thursday before Easter is the Wednesday after it', () => {
  expect(addWorkingDays('GB', '2027-03-25', 2)).toBe('2027-03-31');
});

test('half past four in Los Angeles is still that day', () => {
  expect(dayIn('America/Los_Angeles', new Date('2027-01-05T00:30:00Z'))).toBe('2027-01-04');
});
