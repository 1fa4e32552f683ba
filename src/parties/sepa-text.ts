import anyAscii from 'any-ascii';

/** The room that ISO 20022 gives each text. */
export const TEXT_ROOM = {
  name: 140,
  remittance: 140,
  street: 70,
  postCode: 16,
  town: 35,
  state: 35,
};

const OUTSIDE_SEPA_SET = /[^A-Za-z0-9/?:().,'+ -]/gu;
// Most text needs no change, and a plan may have thousands.
const IS_SEPA_TEXT = /^[A-Za-z0-9/?:().,'+-]+( [A-Za-z0-9/?:().,'+-]+)*$/;
// These may have no Latin form of their own: accents, joiners, silent letters.
const PART_OF_A_WORD = /[\p{L}\p{M}\p{Cf}]/u;

const ASCII_STAND_INS: Record<string, string> = {
  '&': '+',
  '"': "'",
  '`': "'",
  '@': '(at)',
  '%': '(pct)',
  '#': 'No.',
  $: '(dlr)',
  ';': ',',
  _: '-',
  '~': '-',
  '=': '-',
  '\\': '/',
  '|': '/',
  '<': '(',
  '[': '(',
  '{': '(',
  '>': ')',
  ']': ')',
  '}': ')',
};

// How these are spelled on a passport, and so how their owners expect to see them.
const TWO_LETTER_FORMS: Record<string, string> = { ä: 'ae', ö: 'oe', ü: 'ue', å: 'aa', ø: 'oe' };

/**
 * Spells text of any script in the characters that every SEPA bank accepts. "Müller" is "Mueller",
 * unless only "Muller" fits in `room`. Nothing is cut, so the result may still be too long.
 */
export function toSepaText(text: string, room: number = Infinity): string {
  if (IS_SEPA_TEXT.test(text)) return text;
  const spelledOut = transliterate(text.replace(/[äöüåø]/giu, twoLetterForm));
  return spelledOut.length <= room ? spelledOut : transliterate(text);
}

/** Chinese and Japanese characters have several readings, and only one of them is tried. */
export function isSpellingGuessed(text: string): boolean {
  return /\p{Script=Han}/u.test(text);
}

function twoLetterForm(letter: string, index: number, text: string): string {
  const form = TWO_LETTER_FORMS[letter.toLowerCase()] ?? letter;
  if (letter === letter.toLowerCase()) return form;
  const startsWord = /\p{Ll}/u.test(text.charAt(index + 1));
  return startsWord ? form.charAt(0).toUpperCase() + form.slice(1) : form.toUpperCase();
}

function transliterate(text: string): string {
  return text
    .replace(/\s/g, ' ')
    .replace(OUTSIDE_SEPA_SET, (sign) => anyAscii(sign) || (PART_OF_A_WORD.test(sign) ? '' : '?'))
    .replace(OUTSIDE_SEPA_SET, (sign) => ASCII_STAND_INS[sign] ?? '.')
    .replace(/ {2,}/g, ' ')
    .trim();
}
