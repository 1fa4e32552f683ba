import { groupBy } from '../../platform/group-by.js';
import { normalised } from '../../platform/validation/normalised.js';
import { folded } from './folded.js';

const UMLAUT = /[äöüÄÖÜ]/g;
const NO_LETTER_OR_DIGIT = /[^\p{L}\p{N}]/gu;

/**
 * A text as searches compare it: its letters and digits alone, with "ü" as "u", and again with "ü" as "ue".
 * Payments are stored in these forms, so a change needs a migration.
 */
export function searchForms(text: string): string[] {
  const spelledOut = normalised(text).replace(UMLAUT, '$&e');
  const forms = spelledOut === text ? [text] : [text, spelledOut];
  return [...new Set(forms.map((form) => folded(form).replace(NO_LETTER_OR_DIGIT, '')))].filter(
    Boolean,
  );
}

// Spelled out, as PostgreSQL's own classes know only ASCII in a database of the C locale. A line break parts two fields.
const PUNCTUATION =
  '[ -/:-@\\[-`{-~\\u00A0-\\u00A9\\u00AB-\\u00B1\\u00B4-\\u00B8\\u00BB\\u2000-\\u20CF\\u3000-\\u3004]*';
const ACCENTED = groupBy(
  Array.from({ length: 0x250 - 0xc0 }, (_, index) => String.fromCodePoint(0xc0 + index)),
  folded,
);
const TWO_LETTERS: Partial<Record<string, string>> = {
  ae: 'äÄæÆ',
  oe: 'öÖøØœŒ',
  ue: 'üÜ',
  ss: 'ßẞ',
};

/** The same comparison as a regular expression for PostgreSQL, for text that is stored as it came. Undefined if nothing could match. */
export function searchPattern(search: string): string | undefined {
  const patterns = searchForms(search).map((form) =>
    (form.match(/[aou]e|ss|./gu) ?? []).map(patternOf).join(PUNCTUATION),
  );
  const asTyped = [...normalised(search).replace(NO_LETTER_OR_DIGIT, '')].map((letter) =>
    anyOf(inEachCase(letter)),
  );
  // Folding takes the accents off other scripts too, which the table above does not hold.
  if (/[^\0-\u024F]/.test(search) && asTyped.length > 0) patterns.push(asTyped.join(PUNCTUATION));
  return patterns.join('|') || undefined;
}

function patternOf(letters: string): string {
  const each = [...letters]
    .map((letter) => anyOf([...inEachCase(letter), ...(ACCENTED.get(letter) ?? [])]))
    .join(PUNCTUATION);
  const single = TWO_LETTERS[letters];
  return single ? `(?:${each}|${anyOf([...single])})` : each;
}

function inEachCase(letter: string): string[] {
  return [letter, letter.toLowerCase(), letter.toUpperCase()].filter(
    (form) => [...form].length === 1,
  );
}

/** They are letters and digits, so none needs an escape. */
function anyOf(letters: string[]): string {
  return `[${[...new Set(letters)].join('')}]`;
}
