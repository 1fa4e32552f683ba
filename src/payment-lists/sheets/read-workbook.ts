import { type Workbook, convertBinary } from '@borgar/xlsx-convert';
import { Refusal } from '../../platform/errors/refusal.js';
import { UnreadableZip } from '../../platform/zip/open-zip.js';
import { refuseFile } from '../faults.js';
import { repackWorkbook } from './repack-workbook.js';
import { type Row, type Sheet, type Span, columnOf, isWithin } from './sheet.js';
import { cellOf } from './workbook-cell.js';
import { STRUCK_UNDERLINE } from './workbook-corrections.js';

type Worksheet = Workbook['sheets'][number];

// In points or pixels. A row or column that was dragged thinner than this shows nothing.
const LEAST_VISIBLE_SIZE = 2;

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
  const merges = (worksheet.merges ?? []).map(rangeOf);
  const struckByRule = (worksheet.conditionalFormatting ?? [])
    .filter((rule) => 'dxf' in rule && strikes(workbook.diffStyles?.[rule.dxf ?? -1]))
    .flatMap(({ ref }) => ref.map(rangeOf));
  const rows = new Map<number, Row>();

  for (const [address, stored] of Object.entries(worksheet.cells)) {
    const cell = cellOf(stored, workbook);
    if (!cell) continue;
    const position = positionOf(address);
    // A merge can cover cells that still hold their old values, which nobody sees.
    if (merges.some((merge) => covers(merge, position))) continue;
    if (strikes(workbook.styles?.[stored.s ?? 0])) cell.isStruck = true;
    if (struckByRule.some((range) => holds(range, position))) cell.mayBeStruck = true;
    const { row: number, column } = position;
    const row = rows.get(number) ?? { number, cells: [], isHidden: isWithin(hiddenRows, number) };
    row.cells[column] = cell;
    rows.set(number, row);
  }
  for (const merge of merges) markRowsBelowValue(merge, rows);
  return {
    name: worksheet.name,
    rows: [...rows.values()].sort((a, b) => a.number - b.number),
    isHidden: Boolean(worksheet.hidden),
    hiddenColumns: hiddenAmong(worksheet.columns),
  };
}

function markRowsBelowValue([first, last]: Range, rows: Map<number, Row>): void {
  if (first.row === last.row || !rows.get(first.row)?.cells[first.column]) return;
  for (const row of rows.values()) {
    if (first.row < row.number && row.number <= last.row) {
      (row.mergedColumns ??= []).push(first.column);
    }
  }
}

function strikes(style: { underline?: string } | undefined): boolean {
  return style?.underline === STRUCK_UNDERLINE;
}

function hiddenAmong(sizes: Worksheet['rows'] = []): Span[] {
  return sizes.filter(({ size = Infinity }) => size < LEAST_VISIBLE_SIZE);
}

interface Position {
  row: number;
  column: number;
}
type Range = [first: Position, last: Position];

function positionOf(address: string): Position {
  const [, letters, digits] = /^([A-Z]{1,3})(\d{1,7})$/.exec(address.toUpperCase()) ?? [];
  if (!letters || !digits) throw new RangeError('Not the address of a cell');
  return { row: Number(digits), column: columnOf(letters) };
}

function rangeOf(range: string): Range {
  const [first = '', last = first] = range.split(':');
  return [positionOf(first), positionOf(last)];
}

function holds([first, last]: Range, { row, column }: Position): boolean {
  return first.row <= row && row <= last.row && first.column <= column && column <= last.column;
}

/** A merge shows its first cell alone. */
function covers(merge: Range, position: Position): boolean {
  const [first] = merge;
  return holds(merge, position) && !holds([first, first], position);
}
