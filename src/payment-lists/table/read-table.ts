import { isZip } from '../../platform/zip/open-zip.js';
import { type ImportFault, refuseFile, refuseImport } from '../faults.js';
import { type ByField, entriesOf } from '../fields.js';
import type { ImportOptions } from '../import-options.js';
import { type Sheet, columnLetters } from '../sheets/sheet.js';
import { type Layout, chooseColumns } from './choose-columns.js';
import { chooseSheet, namesOf } from './choose-sheet.js';
import { findHeader, isComplete, scoreOf } from './find-header.js';
import { type Entry, paymentsAboveHeader, readEntries } from './read-entries.js';
import { type TermColumn, termColumnsOf } from './term-columns.js';

/** A payment list with its cells sorted into fields, and not yet checked. */
export interface Table {
  sheet?: string;
  sheets?: string[];
  isEncodingGuessed: boolean;
  termColumns: TermColumn[];
  headers: string[];
  /** The header of each field's column. */
  columns: ByField<string>;
  ignoredColumns: string[];
  entries: Entry[];
  faults: ImportFault[];
}

export const TOO_MANY_PAYMENTS = 'has more than 1,000 payments; split it into several';
// Room for totals and notes below the last payment.
const MAX_ENTRIES = 1200;
// How xls files begin, and xlsx files that have a password.
const COMPOUND_FILE = 'd0cf11e0';

export async function readTable(bytes: Buffer, options: ImportOptions): Promise<Table> {
  const { sheet, sheets } = await readSheet(bytes, options);
  const place = { sheet: sheet.name, sheets };
  if (sheet.rows.length === 0) throw refuseFile({ message: 'is empty' }, place);
  const header = findHeader(sheet.rows, options);
  if (!header) {
    const message =
      'has no header; it needs a row such as "name,IBAN,amount,currency" above the payments';
    throw refuseFile({ message }, place);
  }
  const body = sheet.rows.slice(sheet.rows.indexOf(header.row) + 1);
  const layout: Layout = { sheet, header, body, options };

  const { columns, faults } = chooseColumns(layout);
  const named = entriesOf(columns).map(([field, column]) => [field, header.texts[column]]);
  const findings = {
    ...place,
    headers: header.texts.filter(Boolean),
    columns: Object.fromEntries(named) as ByField<string>,
  };
  if (faults.length > 0) throw refuseImport(faults, findings);

  const termColumns = termColumnsOf(header, Object.values(columns));
  const entries = readEntries(layout, columns, termColumns, MAX_ENTRIES + 1);
  if (entries.length > MAX_ENTRIES) throw refuseFile({ message: TOO_MANY_PAYMENTS }, findings);
  return {
    ...findings,
    isEncodingGuessed: sheet.isEncodingGuessed ?? false,
    termColumns,
    ignoredColumns: ignoredColumnsOf(layout, [
      ...Object.values(columns),
      ...termColumns.flatMap(({ term, column }) => (term === 'status' ? [] : column)),
    ]),
    entries,
    faults: paymentsAboveHeader(layout, columns),
  };
}

/** The bytes decide the kind of file, as browsers declare CSV under several types. */
async function readSheet(
  bytes: Buffer,
  options: ImportOptions,
): Promise<{ sheet: Sheet; sheets?: string[] }> {
  if (bytes.toString('hex', 0, 4) === COMPOUND_FILE) {
    const message = 'is an xls workbook, or has a password; save it as xlsx with none, or as CSV';
    throw refuseFile({ message });
  }
  // Each reader takes a while to load, and most callers only ever use one.
  if (isZip(bytes)) {
    const { readWorkbook } = await import('../sheets/read-workbook.js');
    const sheets = await readWorkbook(bytes);
    return {
      sheet: chooseSheet(sheets, options),
      sheets: namesOf(sheets.filter(({ rows }) => rows.length > 0)),
    };
  }
  const { readCsv } = await import('../sheets/read-csv.js');
  const sheet = readCsv(bytes, options.encoding, (rows) => {
    const header = findHeader(rows, options);
    return { score: scoreOf(header), isSure: header !== undefined && isComplete(header) };
  });
  return { sheet };
}

function ignoredColumnsOf({ header, body }: Layout, used: number[]): string[] {
  return header.texts.flatMap((text, column) => {
    if (used.includes(column)) return [];
    if (text) return [text];
    return body.some((row) => row.cells[column]) ? [`column ${columnLetters(column)}`] : [];
  });
}
