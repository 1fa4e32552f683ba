import { looksLikeIban } from '../../parties/iban.js';
import { ACCOUNT_FIELDS, type ByField, type FieldName, entriesOf } from '../fields.js';
import type { ImportOptions } from '../import-options.js';
import type { Row } from '../sheets/sheet.js';
import { fieldOfHeader, headerKey } from './known-headers.js';

const MAX_TITLE_ROWS = 100;
// These bound what an answer repeats of the file.
const MAX_COLUMNS = 1000;
const MAX_HEADER_LENGTH = 200;

export interface Header {
  row: Row;
  /** By column, up to the last one that has a header. */
  texts: string[];
  /** The columns that each field could be in, by their headers alone. */
  candidates: ByField<number[]>;
  /** The columns that the caller leaves out. */
  ignored: number[];
}

/** Reads any row as if it were the header. The caller's own headers come first. */
export function asHeader(row: Row, { columns: named = {}, ignore = [] }: ImportOptions): Header {
  const cells = row.cells.slice(0, MAX_COLUMNS);
  const texts = Array.from(cells.slice(0, cells.findLastIndex(Boolean) + 1), (cell) =>
    (cell?.text ?? '').trim().slice(0, MAX_HEADER_LENGTH).replace(/\s+/g, ' '),
  );
  const candidates: ByField<number[]> = {};
  for (const [field, name] of entriesOf(named)) {
    const columns = columnsNamed(name, texts);
    if (columns.length > 0) candidates[field] = columns;
  }
  const ignored = ignore.flatMap((name) => columnsNamed(name, texts));
  const taken = Object.values(candidates).flat().concat(ignored);
  texts.forEach((text, column) => {
    const field = text && fieldOfHeader(text);
    if (!field || field in named || taken.includes(column)) return;
    (candidates[field] ??= []).push(column);
  });
  return { row, texts, candidates, ignored };
}

function columnsNamed(name: string, texts: string[]): number[] {
  const columnsWhere = (fits: (text: string) => boolean): number[] =>
    texts.flatMap((text, column) => (text && fits(text) ? [column] : []));
  const exact = columnsWhere((text) => text === name);
  const key = headerKey(name);
  return exact.length > 0 || !key ? exact : columnsWhere((text) => headerKey(text) === key);
}

export function missingFields(columns: ByField<unknown>): FieldName[] {
  const hasAccount = ACCOUNT_FIELDS.some((field) => field in columns);
  const needed: FieldName[] = hasAccount ? ['name', 'amount'] : ['name', 'amount', 'IBAN'];
  return needed.filter((field) => !(field in columns));
}

export function isComplete({ candidates }: Header): boolean {
  return missingFields(candidates).length === 0;
}

/** How much a row looks like the header of a payment list; 0 if not at all. */
export function scoreOf(header: Header | undefined): number {
  if (!header) return 0;
  const texts = header.texts.filter(Boolean);
  const known = Object.keys(header.candidates).length;
  if (isComplete(header)) return (100 + known) * MAX_COLUMNS;
  const isPayment = texts.some((text) => looksLikeIban(text) || /^[\d.,' ]{3,}$/.test(text));
  if (isPayment || texts.length < (known > 0 ? 2 : 3)) return 0;
  return known * MAX_COLUMNS + texts.length;
}

/** The first row that names all that a payment needs; failing that, the likeliest, to report on. */
export function findHeader(rows: Row[], options: ImportOptions): Header | undefined {
  let best: Header | undefined;
  let overPayments: Header | undefined;
  for (const [index, row] of rows.slice(0, MAX_TITLE_ROWS + 1).entries()) {
    const header = asHeader(row, options);
    if (isComplete(header)) return header;
    if (scoreOf(header) > scoreOf(best)) best = header;
    // A title may be as wide as the header and hold a known word, but no payment stands right below it.
    if (scoreOf(header) > scoreOf(overPayments) && looksLikePayment(rows[index + 1]))
      overPayments = header;
  }
  return overPayments ?? best;
}

function looksLikePayment(row: Row | undefined): boolean {
  const texts =
    row?.cells
      .slice(0, MAX_COLUMNS)
      .flatMap((cell) => cell?.text.trim().slice(0, MAX_HEADER_LENGTH) ?? []) ?? [];
  const account = texts.findIndex((text) => looksLikeIban(text) || /^\d{6,}$/.test(text));
  return (
    texts.length >= 3 &&
    account >= 0 &&
    texts.some((text, column) => column !== account && /\d/.test(text))
  );
}
