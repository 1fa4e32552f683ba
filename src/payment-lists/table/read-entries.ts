import { type ImportFault, faultAt } from '../faults.js';
import { type ByField, type FieldName, entriesOf } from '../fields.js';
import { type Cell, type Row, textAt } from '../sheets/sheet.js';
import type { Layout } from './choose-columns.js';
import { asHeader, isComplete } from './find-header.js';
import { headerKey } from './known-headers.js';
import { alignmentCheck, hasAccountAndAmount } from './misaligned-row.js';
import type { TermColumn } from './term-columns.js';

/** A row below the header that is a payment, a total or a mistake. */
export interface Entry {
  row: number;
  cells: ByField<Cell>;
  /** One for each of the table's `termColumns`. */
  termCells: (Cell | undefined)[];
  isHidden: boolean;
  /** The fields that seem filled in, but only by a cell that is merged down from a row above. */
  mergedFields: FieldName[];
  /** Why the cells cannot be trusted to be the fields that they seem. */
  fault?: string;
}

// Far more than any field holds, and a bound on the work that is left for the main thread.
const MAX_CELL_LENGTH = 1000;
// Templates have these filled in further down than the payments go.
const PREFILLED: FieldName[] = ['currency', 'purpose', 'country', 'accountType'];

/** Stops after `maxEntries`. Leaves out repeated headers and titles, and rows that fill no field. */
export function readEntries(
  layout: Layout,
  columns: ByField<number>,
  termColumns: TermColumn[],
  maxEntries: number,
): Entry[] {
  const { sheet, header, body, options } = layout;
  const faultInAlignment = alignmentCheck(layout, columns);
  const titles = new Set(titleRows(layout).map(signatureOf));
  const headerSignature = signatureOf(header.row);
  const entries: Entry[] = [];

  function isRepeat(row: Row): boolean {
    const signature = signatureOf(row);
    const isTitle = titles.has(signature) && !/\d/.test(textAt(row, columns.amount));
    return isTitle || signature === headerSignature;
  }

  for (const row of body) {
    const mayBeHeading = !hasAccountAndAmount(row, columns);
    if (mayBeHeading && isRepeat(row)) continue;
    const fault =
      mayBeHeading && isComplete(asHeader(row, options))
        ? `is the header of another table; give each table a ${sheet.name ? 'sheet' : 'file'} of its own`
        : faultInAlignment(row);
    const cells = cellsOf(row, columns);
    if (!fault && entriesOf(cells).every(([field]) => PREFILLED.includes(field))) continue;
    const mergedFields = entriesOf(columns).flatMap(([field, column]) =>
      row.mergedColumns?.includes(column) ? [field] : [],
    );
    const termCells = termColumns.map(({ column }) => termCellOf(row, column));
    entries.push({
      row: row.number,
      cells,
      termCells,
      isHidden: row.isHidden ?? false,
      mergedFields,
      fault,
    });
    if (entries.length === maxEntries) break;
  }
  return entries;
}

/** Sorting a sheet can move its header down among the payments. */
export function paymentsAboveHeader(layout: Layout, columns: ByField<number>): ImportFault[] {
  const message = `looks like a payment, but is above the header in row ${layout.header.row.number}; move or remove it`;
  return titleRows(layout)
    .filter((row) => hasAccountAndAmount(row, columns))
    .map((row) => faultAt({ row: row.number }, { message }));
}

function titleRows({ sheet, header }: Layout): Row[] {
  return sheet.rows.slice(0, sheet.rows.indexOf(header.row));
}

function signatureOf({ cells }: Row): string {
  const keys = cells.map((cell) => cell && headerKey(cell.text.slice(0, MAX_CELL_LENGTH)));
  return keys.slice(0, cells.findLastIndex(Boolean) + 1).join();
}

/** A mark that is merged down from the row above holds for this one too. */
function termCellOf({ cells, mergedColumns }: Row, column: number): Cell | undefined {
  const cell = cells[column];
  return cell
    ? { ...cell, text: cell.text.slice(0, MAX_CELL_LENGTH) }
    : mergedColumns?.includes(column)
      ? { text: 'merged with the cell above' }
      : undefined;
}

function cellsOf(row: Row, columns: ByField<number>): ByField<Cell> {
  const cells: ByField<Cell> = {};
  for (const [field, column] of entriesOf(columns)) {
    const cell = row.cells[column];
    if (!cell) continue;
    const isTooLong = Math.max(cell.text.length, cell.format?.length ?? 0) > MAX_CELL_LENGTH;
    cells[field] = isTooLong ? { text: '…', fault: 'is far too long' } : cell;
  }
  return cells;
}
