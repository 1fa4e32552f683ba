import { GERMAN_MARKS } from '../transaction-codes.js';
import type { Information } from './read-information.js';

const START = /^\s*(\d{3})? ?([?~<>^])\d\d/;
const SUBFIELD = /^(00|10|2\d|3[0-8]|6[0-5])/;
const FULL_SUBFIELD = 27;
const KEYWORD = /(EREF|KREF|MREF|CRED|DEBT|COAM|OAMT|SVWZ|ABWA|ABWE|IBAN|BIC|PURP)\+/g;
const MAX_ID_LENGTH = 35;

/** ISO's reasons for a return, as ?34 numbers them from 901 on. */
const REASONS =
  'AC01 AC04 AC06 AG01 AG02 AM04 AM05 BE04 MD01 MD02 FF01 MD06 MD07 MS02 RC01 TM01 RR01 SL01'.split(
    ' ',
  );
const FIRST_REASON = 901;

/** `166?00GUTSCHRIFT?20EREF+…?32Name`. Undefined if the text is in another form. */
export function readGermanForm(text: string): Information | undefined {
  const [, code = '', separator] = START.exec(text) ?? [];
  if (!separator) return undefined;
  const subfields = subfieldsOf(text, separator);
  const purpose = [...subfields].flatMap(([number, value]) => (/^[26]/.test(number) ? value : []));
  const { free, values } = byKeyword(purpose);
  const [endToEnd, customers] = [values.get('EREF'), values.get('KREF')].map(splitId) as [Id, Id];
  const others = [...values].flatMap(([keyword, value]) => {
    if (['EREF', 'KREF', 'SVWZ'].includes(keyword)) return [];
    return keyword.startsWith('ABW') ? value : `${keyword}+${value}`;
  });
  return {
    endToEndId: endToEnd.whole,
    references: [customers.whole, customers.start, endToEnd.start],
    counterparty: runOn([subfields.get('32') ?? '', subfields.get('33') ?? '']),
    counterpartyAccount: subfields.get('38') ?? subfields.get('31') ?? values.get('IBAN'),
    remittance: values.get('SVWZ') ?? free,
    notes: [free, endToEnd.rest, customers.rest, ...others, subfields.get('00')],
    mark: GERMAN_MARKS[code],
    reason: REASONS[Number(subfields.get('34')) - FIRST_REASON],
  };
}

/** A separator that no new subfield's number follows is part of the text. */
function subfieldsOf(text: string, separator: string): Map<string, string> {
  const subfields = new Map<string, string>();
  let current = '';
  for (const piece of text.split(separator).slice(1)) {
    const number = piece.slice(0, 2);
    const isNew = SUBFIELD.test(number) && !subfields.has(number);
    if (isNew) current = number;
    subfields.set(
      current,
      isNew ? piece.slice(2) : (subfields.get(current) ?? '') + separator + piece,
    );
  }
  return subfields;
}

/** A full subfield goes on in the next. A line break stands for the end of any other. */
function runOn(subfields: string[]): string {
  return subfields.map((value) => (value.length < FULL_SUBFIELD ? `${value}\n` : value)).join('');
}

/** Within the payer's own words a keyword is only text, unless it starts a subfield. */
function byKeyword(purpose: string[]): { free: string; values: Map<string, string> } {
  const text = runOn(purpose);
  let length = 0;
  const starts = new Set(purpose.map((value) => (length += runOn([value]).length)));
  const values = new Map<string, string>();
  let [keyword, from] = ['', 0];
  for (const { 0: found, 1: next = '', index } of text.matchAll(KEYWORD)) {
    if (next === keyword || values.has(next) || (keyword === 'SVWZ' && !starts.has(index)))
      continue;
    values.set(keyword, text.slice(from, index));
    [keyword, from] = [next, index + found.length];
  }
  values.set(keyword, text.slice(from));
  const free = values.get('') ?? '';
  values.delete('');
  return { free, values };
}

interface Id {
  whole?: string;
  /** Its first subfield, if more follow. Some banks go on with free text, which cannot be told from the rest of an id. */
  start?: string;
  rest?: string;
}

function splitId(value = ''): Id {
  const [start = '', ...more] = value
    .trim()
    .split('\n')
    .map((piece) => piece.trim());
  const whole = start + more.join('');
  if (more.length === 0) return { whole };
  return whole.length <= MAX_ID_LENGTH && !whole.includes(' ')
    ? { whole, start }
    : { whole: start, rest: more.join(' ') };
}
