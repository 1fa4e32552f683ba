import { DateTime } from 'luxon';
import type { Rule } from './field.js';
import { normalised } from './normalised.js';

// With the u flag a lone surrogate is a code point of its own, and falls outside these ranges.
const FORBIDDEN_IN_XML = /[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/u;
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const DATE = /^[1-9]\d{3}-\d\d-\d\d$/;
const TIME_WITH_ZONE = /^[1-9]\d{3}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d(:?\d\d)?)$/;

export const isUuid = (text: string): boolean => UUID.test(text);
export const lowerCased = (text: string): string => text.trim().toLowerCase();
/** How codes such as assets, IBANs and BICs are stored. */
export const compacted = (text: string): string =>
  text.replace(/\s/g, '').replace(/[a-z]+/g, (letters) => letters.toUpperCase());

export function faultInText(text: string, maxLength: number): string | undefined {
  const forbidden = FORBIDDEN_IN_XML.exec(text)?.[0].codePointAt(0);
  if (forbidden !== undefined) {
    const code = forbidden.toString(16).toUpperCase().padStart(4, '0');
    return `must not contain the character U+${code}`;
  }
  const isTooLong =
    text.length > maxLength && (text.length > 2 * maxLength || [...text].length > maxLength);
  return isTooLong ? `must be at most ${maxLength} characters` : undefined;
}

export function stringRule(
  tidy: (text: string) => string,
  faultIn: (text: string, dto: object) => string | undefined,
  schema: Rule['schema'] = {},
): Rule {
  return {
    tidy: (value) => (typeof value === 'string' ? tidy(value) : value),
    faultIn: (value, dto) => (typeof value === 'string' ? faultIn(value, dto) : 'must be a string'),
    schema: { type: String, ...schema },
  };
}

/** Text that looks the same is stored the same, however its accents and line ends were saved. */
export const tidyText = (text: string): string => normalised(text.trim()).replace(/\r\n?/g, '\n');

export function text(maxLength: number): Rule {
  return stringRule(tidyText, (value) => faultInText(value, maxLength), { maxLength });
}

export function matching(pattern: RegExp, expected: string, tidy: (text: string) => string): Rule {
  return stringRule(tidy, (value) => (pattern.test(value) ? undefined : `must be ${expected}`));
}

export function oneOf(choices: readonly string[]): Rule {
  const fault = `must be one of ${choices.join(', ')}`;
  return stringRule(lowerCased, (value) => (choices.includes(value) ? undefined : fault), {
    enum: [...choices],
  });
}

export function wholeNumber(minimum: number, maximum: number): Rule {
  return {
    tidy: (value) =>
      typeof value === 'string' && /^\d{1,15}$/.test(value.trim()) ? +value : value,
    faultIn: (value) =>
      Number.isInteger(value) && Number(value) >= minimum && Number(value) <= maximum
        ? undefined
        : `must be a whole number from ${minimum} to ${maximum}`,
    schema: { type: 'integer', minimum, maximum },
  };
}

export const flag: Rule = {
  faultIn: (value) => (typeof value === 'boolean' ? undefined : 'must be true or false'),
  schema: { type: Boolean },
};

/** A list, each of whose items follows the rule. Equal strings count once. */
export function itemsOf(rule: Rule, what: string, minItems: number, maxItems: number): Rule {
  const size = minItems > 0 ? `${minItems} to ${maxItems}` : `at most ${maxItems}`;
  return {
    tidy(value, { path, faults }) {
      if (!Array.isArray(value) || value.length > maxItems) return value;
      const items = value.map((given: unknown, index) => {
        const place = { path: `${path}[${index}]`, faults };
        const item = rule.tidy ? rule.tidy(given, place, {}) : given;
        const message = rule.faultIn(item, {});
        if (message) faults.push({ path: place.path, message });
        return item;
      });
      return [...new Set(items)];
    },
    faultIn: (value) =>
      Array.isArray(value) && value.length >= minItems && value.length <= maxItems
        ? undefined
        : `must be a list of ${size} ${what}`,
    schema: { type: rule.schema.type, isArray: true, maxItems } as Rule['schema'],
  };
}

export const uuid = matching(UUID, 'an id that this API gave', lowerCased);

export function idList(minItems: number, maxItems: number): Rule {
  const isList = (value: unknown): value is string[] =>
    Array.isArray(value) && value.every((id) => typeof id === 'string');
  return {
    tidy: (value) => (isList(value) ? [...new Set(value.map(lowerCased))] : value),
    faultIn: (value) =>
      isList(value) && value.length >= minItems && value.length <= maxItems
        ? undefined
        : `must be a list of ${minItems} to ${maxItems} ids`,
    schema: { type: 'array', items: { type: 'string' }, minItems, maxItems },
  };
}

export const calendarDate = stringRule(
  (value) => value.trim(),
  (value) =>
    DATE.test(value) && DateTime.fromISO(value).isValid
      ? undefined
      : 'must be a real date, written as YYYY-MM-DD',
  { format: 'date' },
);

/** Tidied to a Date. A bare date is midnight UTC; a time with no zone is ambiguous. */
export const instant: Rule = {
  tidy(value) {
    if (typeof value !== 'string') return value;
    // In a query string, the plus of an offset arrives as a space.
    const iso = value
      .trim()
      .toUpperCase()
      .replace(/^(.{10}) /, '$1T')
      .replace(' ', '+');
    if (!DATE.test(iso) && !TIME_WITH_ZONE.test(iso)) return value;
    const time = DateTime.fromISO(iso, { zone: 'utc' });
    return time.isValid && time.year <= 9999 ? time.toJSDate() : value;
  },
  faultIn: (value) =>
    value instanceof Date
      ? undefined
      : 'must be a date, or a time with its zone, such as 2026-03-31T17:00:00Z',
  schema: { type: String, format: 'date-time' },
};
