import { DateTime } from 'luxon';

// A day is written YYYY-MM-DD, so that days sort as text.

export const UTC = 'UTC';
const DAY_MS = 86_400_000;

export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

export function daysBetween(from: string, to: string): number {
  return (Date.parse(to) - Date.parse(from)) / DAY_MS;
}

/** The day that it is there at that time. */
export function dayIn(timeZone: string, time: Date): string {
  return DateTime.fromJSDate(time, { zone: timeZone }).toFormat('yyyy-MM-dd');
}

/** An IANA name in its proper case. Undefined for any other text, and for an offset, which knows no summer time. */
export function timeZoneNamed(name: string): string | undefined {
  if (!/^[A-Za-z][\w/+-]{1,63}$/.test(name)) return undefined;
  try {
    const known = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone;
    // The library answers with its own name for some zones, such as Asia/Calcutta for Asia/Kolkata.
    return known.toLowerCase() === name.toLowerCase() ? known : name;
  } catch {
    return undefined;
  }
}

/** How many minutes the zone is ahead of UTC now. PostgreSQL may not know a zone by the same name. */
export function offsetOf(timeZone: string): number {
  return DateTime.now().setZone(timeZone).offset;
}

/** From the first day up to the last, which is left out. */
export function daysInRange(from: string, to: string): string[] {
  return Array.from({ length: daysBetween(from, to) }, (_, index) => addDays(from, index));
}
