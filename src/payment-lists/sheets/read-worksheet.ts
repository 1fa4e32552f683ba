import type { XmlNode } from '../../platform/xml/xml-node.js';
import { type Row, type Sheet, columnOf } from './sheet.js';
import { type Shared, cellOf, isOn, strikes } from './workbook-cell.js';

// In points and in characters. A row or column that was dragged thinner than this shows nothing.
const LEAST_VISIBLE = { ht: 2, width: 0.3 };
const RANGE = /^([A-Z]{1,3})(\d{1,7})(?::([A-Z]{1,3})(\d{1,7}))?$/i;

type Range = Record<'top' | 'left' | 'bottom' | 'right', number>;

export function readWorksheet(sheet: XmlNode, shared: Shared): Sheet {
  const merges = sheet.all('mergeCells/mergeCell').map((merge) => rangeOf(merge.attribute('ref')));
  const struckByRule = rangesStruckByRule(sheet, shared);
  const rows = new Map<number, Row>();

  // A row or cell may leave out its address if it follows the one before.
  let number = 0;
  for (const storedRow of sheet.all('sheetData/row')) {
    number = Number(storedRow.attribute('r') ?? number + 1);
    const isHidden = isOutOfSight(storedRow, 'ht');
    let [top, left] = [number, -1];
    for (const stored of storedRow.all('c')) {
      const address = stored.attribute('r');
      ({ top, left } = address ? rangeOf(address) : { top, left: left + 1 });
      const holds = (range: Range): boolean =>
        range.top <= top && top <= range.bottom && range.left <= left && left <= range.right;
      // A merge shows its first cell alone. The others may still hold their old values.
      const covers = (merge: Range): boolean =>
        holds(merge) && (top > merge.top || left > merge.left);
      const cell = cellOf(stored, shared);
      if (!cell || merges.some(covers)) continue;
      if (struckByRule.some(holds)) cell.mayBeStruck = true;
      const row = rows.get(top) ?? { number: top, cells: [], isHidden };
      row.cells[left] = cell;
      rows.set(top, row);
    }
  }
  for (const merge of merges) markRowsBelowValue(merge, rows);
  const hiddenColumns = sheet
    .all('cols/col')
    .filter((span) => isOutOfSight(span, 'width'))
    .map((span) => ({ start: Number(span.attribute('min')), end: Number(span.attribute('max')) }));
  return { rows: [...rows.values()].sort((a, b) => a.number - b.number), hiddenColumns };
}

function isOutOfSight(line: XmlNode, size: keyof typeof LEAST_VISIBLE): boolean {
  return isOn(line, 'hidden') || Number(line.attribute(size)) < LEAST_VISIBLE[size];
}

/** A rule that refers to another sheet is saved as an extension, with its style inside it. */
function rangesStruckByRule(sheet: XmlNode, { ruleStyles }: Shared): Range[] {
  const isStriking = (rule: XmlNode): boolean =>
    strikes((rule.first('dxf') ?? ruleStyles[Number(rule.attribute('dxfId'))])?.first('font'));
  return [sheet, ...sheet.all('extLst/ext/conditionalFormattings')]
    .flatMap((parent) => parent.all('conditionalFormatting'))
    .filter((rules) => rules.all('cfRule').some(isStriking))
    .flatMap((rules) => (rules.attribute('sqref') ?? rules.text('sqref'))?.split(/\s+/) ?? [])
    .map(rangeOf);
}

function markRowsBelowValue({ top, left, bottom }: Range, rows: Map<number, Row>): void {
  if (top === bottom || !rows.get(top)?.cells[left]) return;
  for (const row of rows.values()) {
    if (top < row.number && row.number <= bottom) (row.mergedColumns ??= []).push(left);
  }
}

/** `B2:C9`, or a single cell. */
function rangeOf(range = ''): Range {
  const [, left, top, right = left, bottom = top] = RANGE.exec(range.replaceAll('$', '')) ?? [];
  if (!left || !right) throw new RangeError('Not the address of a cell');
  return { top: Number(top), left: columnOf(left), bottom: Number(bottom), right: columnOf(right) };
}
