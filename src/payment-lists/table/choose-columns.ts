import { type ImportFault, faultAt, listOf, settledBy } from '../faults.js';
import { type ByField, FIELDS, type FieldName, entriesOf } from '../fields.js';
import type { ImportOptions } from '../import-options.js';
import { type Row, type Sheet, isWithin, textAt } from '../sheets/sheet.js';
import { doubtAboutCurrency } from './currency-doubt.js';
import { type Header, missingFields } from './find-header.js';
import { headerKey } from './known-headers.js';

/** A header, the rows below it, and what the caller said about them. */
export interface Layout {
  sheet: Sheet;
  header: Header;
  body: Row[];
  options: ImportOptions;
}

export interface Choice {
  columns: ByField<number>;
  faults: ImportFault[];
}

/** Gives each field its one column, or says why that takes the caller's word. */
export function chooseColumns(layout: Layout): Choice {
  const { header, options } = layout;
  const named = options.columns ?? {};
  const columns: ByField<number> = {};
  const faults: ImportFault[] = [];
  const complain = (field: FieldName, cause: string, column?: number, wayOut?: string): void => {
    const place = { row: header.row.number, field, header: header.texts[column ?? -1] };
    faults.push(
      faultAt(
        place,
        wayOut ? settledBy('columns', cause, wayOut) : { message: cause, option: 'columns', cause },
      ),
    );
  };

  for (const field of FIELDS) {
    const candidates = header.candidates[field] ?? [];
    const [column, ...rivals] =
      field in named ? candidates : candidates.filter((each) => !isLookalike(field, each, layout));
    if (column === undefined) continue;
    const other = entriesOf(columns).find(([, taken]) => taken === column);
    if (other) complain(field, `cannot be both the ${other[0]} and the ${field}`, column);
    if (rivals.length > 0) {
      const others = listOf(rivals.map((rival) => header.texts[rival] ?? ''));
      const wayOut = `rename one, or choose with ?columns=${field}:HEADER`;
      complain(field, `and ${others} could each be the ${field}`, column, wayOut);
    }
    columns[field] = column;
  }

  const missing = missingFields(columns);
  for (const field of FIELDS.filter((each) => !(each in columns))) {
    if (named[field])
      complain(field, `is to be in "${named[field]}", but no column has that header`);
    else if (missing.includes(field)) {
      complain(
        field,
        'has no column',
        undefined,
        `add one, or name its header with ?columns=${field}:HEADER`,
      );
    }
  }
  if (!named.amount && isWithin(layout.sheet.hiddenColumns ?? [], (columns.amount ?? -1) + 1)) {
    const wayOut = 'show it, or name the column to pay with ?columns=amount:HEADER';
    complain('amount', 'is a hidden column', columns.amount, wayOut);
  }
  const doubt = doubtAboutCurrency(columns, layout);
  if (doubt) faults.push(faultAt({ row: header.row.number, field: 'currency' }, doubt));
  return { columns, faults };
}

const PLAIN_ACCOUNT = ['account', 'Konto', 'compte', 'rekening'].map(headerKey);
const SAYS_NAME = /na+m|nom/;
const PLAIN_ADDRESS = /(address|adres|adresse|anschrift)$/;

/** A few headers have a second meaning, which the rest of the table gives away. */
function isLookalike(field: FieldName, column: number, { header, body }: Layout): boolean {
  const key = headerKey(header.texts[column] ?? '');
  const filled = body.filter((row) => row.cells[column]);
  // A currency in Dutch, but the value date in German.
  if (field === 'currency' && key === 'valuta') {
    return filled.some((row) => /\d/.test(textAt(row, column)));
  }
  // "Supplier" or "Kreditor" over bare digits is the payee's number in the books.
  if (field === 'name' && !SAYS_NAME.test(key)) {
    const digits = filled.filter((row) => /^\d+$/.test(textAt(row, column)));
    return 2 * digits.length > filled.length;
  }
  // Beside an IBAN in every row, this is an account in the books.
  if (PLAIN_ACCOUNT.includes(key)) {
    const [iban] = header.candidates.IBAN ?? [];
    return iban !== undefined && filled.every((row) => row.cells[iban]);
  }
  if (field === 'accountType') return !header.candidates.routingNumber;
  // With no address around it, this is a status.
  if (field === 'state') return !header.candidates.town;
  // A whole address in one cell cannot be told into its parts.
  return PLAIN_ADDRESS.test(key) && !header.candidates.town && !key.startsWith('street');
}
