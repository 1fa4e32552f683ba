const TIME = new Intl.DateTimeFormat(navigator.language, {
  dateStyle: 'medium',
  timeStyle: 'short',
});
const DAY = new Intl.DateTimeFormat(navigator.language, { dateStyle: 'medium', timeZone: 'UTC' });

export function formatTime(instant: string): string {
  return TIME.format(new Date(instant));
}

/** A bank's calendar day, which is the same day wherever the reader is. */
export function formatDay(day: string): string {
  return DAY.format(new Date(day));
}

/** The day on which it happened where the reader is. */
export function formatDayOf(instant: string): string {
  return new Date(instant).toLocaleDateString(navigator.language, { dateStyle: 'medium' });
}

/** For a chart's axis. */
export function formatShortDay(day: string): string {
  return new Date(day).toLocaleDateString(navigator.language, {
    day: 'numeric',
    month: 'short',
    timeZone: 'UTC',
  });
}

export function formatWholeDay(day: string): string {
  return new Date(day).toLocaleDateString(navigator.language, {
    dateStyle: 'full',
    timeZone: 'UTC',
  });
}

interface Span {
  from?: string;
  to?: string;
}

const DAY_MS = 86_400_000;

export function addDays(day: string, count: number): string {
  return new Date(Date.parse(day) + count * DAY_MS).toJSON().slice(0, 10);
}

/** Where the reader is, unless a bank account's time zone is given. */
export function today(timeZone?: string): string {
  return new Date().toLocaleDateString('sv', { timeZone });
}

/** The API leaves `to` out, where people mean it to be included. For a bank's calendar days. */
export function daysOf({ from, to }: Span): Span {
  const next = new Date(Date.parse(to ?? '') + DAY_MS).toJSON() as string | null;
  return { from, to: next?.slice(0, 10) ?? to };
}

/** The same for instants, where a day starts at the reader's own midnight. */
export function instantsOf(days: Span): Span {
  const { from, to } = daysOf(days);
  return { from: midnightOf(from), to: midnightOf(to) };
}

/** The last moment of one of the reader's days. */
export function endOfDay(day: string): string {
  return new Date(`${day}T23:59:59.999`).toJSON() ?? day;
}

/** Text that is no day is passed on, for the API to name its fault. */
function midnightOf(day: string | undefined): string | undefined {
  return new Date(`${day}T00:00`).toJSON() ?? day;
}
