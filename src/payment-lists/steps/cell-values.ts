import { type Complaint, settledBy } from '../faults.js';
import type { FieldName } from '../fields.js';
import type { Cell } from '../sheets/sheet.js';

const FREE_TEXT: FieldName[] = ['name', 'remittance', 'street', 'town', 'state'];

// As CSV keeps them, in any language: #N/A, #NV, #WERT!, #NAME?, Err:502, and a column too narrow.
const ERROR_VALUE = /^(#(N\/[ABD]|NV|NB|\p{Lu}[\p{Lu}/0_ ]+[!?]|##+)|(Err|Fehler|Fout) ?:\d{3})$/u;
const LINE_BREAK = /[\n\v\f\r\u0085\u2028\u2029]/;
// A byte that was no character, or the two bytes of a UTF-8 letter each read on its own.
const GARBLED = /\uFFFD|Ã[\u00A1-\u00BFŸ–œ„‰]/;
const SCIENTIFIC = /^\d([.,]\d+E[+-]?|E\+)\d{1,3}$/i;
const FULL_WIDTH = /[\uFF01-\uFF5E]/g;
// A spreadsheet keeps 15 digits of a number, and writes zeros for the rest.
const CUT_TO_15_DIGITS = /^[1-9]\d{14}0+$/;

/** What is wrong with the cell as the spreadsheet saved it, before any rule of a plan applies. */
export function faultInCell(field: FieldName, cell: Cell): Complaint | undefined {
  const text = cell.text.trim();
  if (cell.fault) return { message: cell.fault };
  if (ERROR_VALUE.test(text)) return { message: `holds the error ${text}` };
  if (LINE_BREAK.test(cell.text)) return { message: 'has a line break; keep it on one line' };
  if (GARBLED.test(text)) {
    return settledBy(
      'encoding',
      'has a garbled character',
      'save the file as UTF-8, or name its ?encoding=',
    );
  }
  if (field === 'amount') {
    const wayOut = 'format the cell as a number, and enter the amount again';
    if (cell.isDate) return { message: `is a date or a time; ${wayOut}` };
    if (!SCIENTIFIC.test(text)) return undefined;
    return { message: `is in scientific notation, which spreadsheets round; ${wayOut}` };
  }
  const damage = damageTo(field, cell);
  const wayOut = 'format the column as text, and type it again';
  if (!damage) return undefined;
  return { message: `has been damaged by the spreadsheet, which ${damage}; ${wayOut}` };
}

function damageTo(field: FieldName, { text, number, isDate }: Cell): string | undefined {
  if (SCIENTIFIC.test(text.trim())) return 'rounded it to scientific notation';
  if (/^\d{16}/.test(number ?? '')) return 'keeps only 15 digits of a number';
  if (FREE_TEXT.includes(field)) return undefined;
  if (isDate) return 'took it for a date';
  if (/[-.]/.test(number ?? '') || /^\d+[.,]0$/.test(text.trim())) return 'took it for a quantity';
  return undefined;
}

/** CSV does not say whether a cell was a number, so there the zeros are the only sign of damage. */
export function mayHaveLostDigits({ text }: Cell): boolean {
  return CUT_TO_15_DIGITS.test(text.trim());
}

/** In plain width, without the invisible marks of pasted text or the apostrophe that keeps it text. */
export function typedText({ text }: Cell): string {
  return text
    .replace(FULL_WIDTH, (character) => character.normalize('NFKC'))
    .replace(/\p{Cf}/gu, '')
    .trim()
    .replace(/^'/, '');
}

export function valueOf(field: FieldName, cell: Cell): string {
  return FREE_TEXT.includes(field) ? cell.text.replace(/\s/g, ' ').trim() : typedText(cell);
}
