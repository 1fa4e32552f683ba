import { FieldFault } from '../api/errors';

// Thousands are in threes, or in India's twos, with one separator throughout: in 1 234,500 the comma starts the decimals.
const WITH_DECIMAL_POINT =
  /^(?<whole>\d*|[1-9]\d{0,2}([, '])(?:\d{2,3}\2)*\d{3})(?:\.(?<decimals>\d+))?$/;
const WITH_DECIMAL_COMMA =
  /^(?<whole>\d*|[1-9]\d{0,2}([. '])(?:\d{3}\2)*\d{3})(?:,(?<decimals>\d+))?$/;

export function decimalMarkOf(locale: string = navigator.language): string {
  return new Intl.NumberFormat(locale).format('0.5').includes(',') ? ',' : '.';
}

/**
 * Turns an amount as a person types it into the API's form. `12.500` has two readings, a thousand
 * times apart, and people type both whatever their browser's language. So it is never guessed.
 */
export function readAmount(typed: string, path: string, locale?: string): string {
  const text = typed.trim().replace(/\s+/g, ' ').replaceAll('’', "'");
  if (text === '') return '';
  const mark = decimalMarkOf(locale);
  if (isAmbiguous(text)) {
    const decimal = text.replace(/[.,]/, mark);
    const choices = `${text.replace(/[.,]/, '')} or ${decimal.endsWith('0') ? decimal.slice(0, -1) : `${decimal}0`}`;
    throw new FieldFault(path, `could mean two things: write ${choices}`);
  }
  const amount = reading(text, WITH_DECIMAL_POINT) ?? reading(text, WITH_DECIMAL_COMMA);
  if (amount === undefined) throw new FieldFault(path, `must be a number such as 1250${mark}50`);
  return amount;
}

/** Three decimals are usual in a rate, so there the reader's own decimal mark is taken as one. */
export function readRate(typed: string, path: string, locale?: string): string {
  const text = typed.trim();
  const isDecimal = isAmbiguous(text) && text.includes(decimalMarkOf(locale));
  return isDecimal ? text.replace(',', '.') : readAmount(text, path, locale);
}

function isAmbiguous(text: string): boolean {
  return /^[1-9]\d{0,2}[.,]\d{3}$/.test(text);
}

function reading(text: string, pattern: RegExp): string | undefined {
  const match = pattern.exec(text);
  if (!match) return undefined;
  const { whole = '', decimals } = match.groups ?? {};
  return (whole.replace(/\D/g, '') || '0') + (decimals ? `.${decimals}` : '');
}

/** The reverse, for a field that starts with an amount in it. */
export function asTyped(amount: string): string {
  return (isAmbiguous(amount) ? `${amount}0` : amount).replace('.', decimalMarkOf());
}

/** Undefined while it is empty or zero, or cannot be read. */
export function readableAmount(typed: string): string | undefined {
  try {
    const amount = readAmount(typed, 'amount');
    return /[1-9]/.test(amount) ? amount : undefined;
  } catch {
    return undefined;
  }
}

/** The same with a sign, written as books and spreadsheets do: -5, 5-, (5) or +5. */
export function readSignedAmount(typed: string, path: string, locale?: string): string {
  const [, ...forms] = /^[-−–](.+)$|^(.+)-$|^\((.+)\)$/.exec(typed.trim()) ?? [];
  const negative = forms.find(Boolean);
  return negative
    ? `-${readAmount(negative, path, locale)}`
    : readAmount(typed.trim().replace(/^\+/, ''), path, locale);
}
