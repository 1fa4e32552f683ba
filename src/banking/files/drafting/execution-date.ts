import { dayIn } from '../../../platform/days.js';

/** Banks refuse a date in the past, so that becomes today, where the bank account is. */
export function dateToAsk(wanted: string | undefined, now: Date, timeZone: string): string {
  const today = dayIn(timeZone, now);
  return wanted !== undefined && wanted > today ? wanted : today;
}
