import { FieldFault } from '../api/errors';

type Part = 'day' | 'month' | 'year';

const [FIRST_YEAR, LAST_YEAR] = [1900, 2999];
const DAY_FIRST: Part[] = ['day', 'month', 'year'];
const YEAR_FIRST: Part[] = ['year', 'month', 'day'];

function numericFormat(locale: string): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat(locale, {
    day: '2-digit',
    month: '2-digit',
    year: 'numeric',
    timeZone: 'UTC',
    calendar: 'gregory',
    numberingSystem: 'latn',
  });
}

function orderIn(locale: string): Part[] {
  return numericFormat(locale)
    .formatToParts(0)
    .flatMap(({ type }) => DAY_FIRST.filter((part) => part === type));
}

/** A day as its reader would type it, which `dayIn` reads back. */
export function asTypedDay(day: string, locale: string = navigator.language): string {
  return numericFormat(locale)
    .format(new Date(day))
    .replace(/[^\d./-]/g, '')
    .replace(/\.$/, '');
}

/**
 * The day in what a person has typed, as `YYYY-MM-DD`. It takes that form, the reader's own order with
 * any separator or none, and a month's name. The year must be whole, so that nothing half typed passes.
 */
export function dayIn(typed: string, locale: string = navigator.language): string | undefined {
  const text = typed.trim().toLowerCase();
  const numbers = text.match(/\d+/g) ?? [];
  const [name, otherWord] = text.replace(/(?<=\d)(st|nd|rd|th)\b/, '').match(/\p{L}+/gu) ?? [];
  if (otherWord) return undefined;
  if (name) {
    const dayAndYear = numbers.toSorted((one, other) => one.length - other.length);
    return dayOf([monthNamed(name, locale), ...dayAndYear], ['month', 'day', 'year']);
  }
  if (!/^\d+([\s./-]+\d+)*\.?$/.test(text)) return undefined;
  const orders = [orderIn(locale), YEAR_FIRST];
  // Nobody puts the month first with dots.
  if (text.includes('.')) orders.unshift(DAY_FIRST);
  const fitting = orders.find((order) => yearIsIn(split(text, order), order));
  return fitting && dayOf(split(text, fitting), fitting);
}

/** For a field that may be left empty. */
export function readDay(typed: string, path: string, locale?: string): string {
  const day = typed.trim() === '' ? '' : dayIn(typed, locale);
  const hasShortYear = /^\d\d?([./-])\d\d?\1\d\d$/.test(typed.trim());
  if (day === undefined)
    throw new FieldFault(path, hasShortYear ? 'must have a year of four digits' : notADay(locale));
  return day;
}

export function notADay(locale?: string): string {
  return `must be a day that exists, such as ${asTypedDay(`${new Date().getFullYear()}-12-31`, locale)}`;
}

function split(text: string, order: Part[]): string[] {
  const unseparated = order.map((part) => (part === 'year' ? '(\\d{4})' : '(\\d\\d)')).join('');
  return new RegExp(`^${unseparated}$`).exec(text)?.slice(1) ?? text.match(/\d+/g) ?? [];
}

function yearIsIn(numbers: string[], order: Part[]): boolean {
  const year = Number(numbers[order.indexOf('year')]);
  return FIRST_YEAR <= year && year <= LAST_YEAR;
}

function dayOf(numbers: string[], order: Part[]): string | undefined {
  if (numbers.length !== order.length || !yearIsIn(numbers, order)) return undefined;
  const day = YEAR_FIRST.map((part) => numbers[order.indexOf(part)]?.padStart(2, '0')).join('-');
  return (new Date(`${day}T00:00Z`).toJSON() as string | null)?.startsWith(day) ? day : undefined;
}

/** Its number, or 0 unless the word starts the name of just one month, in the reader's language or in English. */
function monthNamed(word: string, locale: string): string {
  const formats = [locale, 'en'].map(
    (language) => new Intl.DateTimeFormat(language, { month: 'long', timeZone: 'UTC' }),
  );
  const months = Array.from({ length: 12 }, (_, index) => index).filter((index) =>
    formats.some((format) => format.format(Date.UTC(2000, index)).toLowerCase().startsWith(word)),
  );
  return String(months.length === 1 ? Number(months[0]) + 1 : 0);
}
