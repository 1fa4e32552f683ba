import { type Workbook, convertBinary } from '@borgar/xlsx-convert';
import { Refusal } from '../../../platform/errors/refusal.js';
import { UnreadableZip } from '../../../platform/zip/open-zip.js';
import { refuseFile } from '../faults.js';
import { repackWorkbook } from './repack-workbook.js';
import { type Row, type Sheet, type Span, columnOf, isWithin } from './sheet.js';
import { cellOf } from './workbook-cell.js';
import { STRUCK_UNDERLINE } from './workbook-corrections.js';

type Worksheet = Workbook['sheets'][number];

export async function readWorkbook(bytes: Buffer): Promise<Sheet[]> {
  try {
    const options = { skipMerged: false, reportUnsupported: false };
    const workbook = await convertBinary(await repackWorkbook(bytes), 'payments.xlsx', options);
    return workbook.sheets.flatMap((worksheet) => sheetOf(worksheet, workbook));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = error instanceof UnreadableZip ? error.message : 'cannot be read as a workbook';
    throw refuseFile({ message: `${cause}; save it again as xlsx or CSV` });
  }
}

function sheetOf(worksheet: Worksheet, workbook: Workbook): Sheet {
  const hiddenRows = hiddenAmong(worksheet.rows);
  const merges = (worksheet.merges ?? []).map(mergeOf);
  const rows = new Map<number, Row>();

  for (const [address, stored] of Object.entries(worksheet.cells)) {
    const cell = cellOf(stored, workbook);
    if (!cell) continue;
    const underline: string | undefined = workbook.styles?.[stored.s ?? 0]?.underline;
    if (underline === STRUCK_UNDERLINE) cell.isStruck = true;
    const { row: number, column } = positionOf(address);
    // A merge can cover cells that still hold their old values, which nobody sees.
    if (merges.some((merge) => covers(merge, { row: number, column }))) continue;
    const row = rows.get(number) ?? { number, cells: [], isHidden: isWithin(hiddenRows, number) };
    row.cells[column] = cell;
    rows.set(number, row);
  }
  return {
    name: worksheet.name,
    rows: [...rows.values()].sort((a, b) => a.number - b.number),
    isHidden: Boolean(worksheet.hidden),
    hiddenColumns: hiddenAmong(worksheet.columns),
  };
}

function hiddenAmong(sizes: Worksheet['rows'] = []): Span[] {
  return sizes.filter(({ size }) => size === 0);
}

interface Position {
  row: number;
  column: number;
}
type Merge = [first: Position, last: Position];

function positionOf(address: string): Position {
  const [, letters, digits] = /^([A-Z]{1,3})(\d{1,7})$/.exec(address.toUpperCase()) ?? [];
  if (!letters || !digits) throw new RangeError('Not the address of a cell');
  return { row: Number(digits), column: columnOf(letters) };
}

function mergeOf(range: string): Merge {
  const [first = '', last = ''] = range.split(':');
  return [positionOf(first), positionOf(last)];
}

function covers([first, last]: Merge, { row, column }: Position): boolean {
  if (row < first.row || row > last.row) return false;
  if (column < first.column || column > last.column) return false;
  return row !== first.row || column !== first.column;
}
