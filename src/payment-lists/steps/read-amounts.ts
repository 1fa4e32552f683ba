import { currencyMarksOfFormat } from '../currency-marks.js';
import type { Complaint } from '../faults.js';
import type { DecimalMark } from '../import-options.js';
import type { Cell } from '../sheets/sheet.js';
import type { Entry } from '../table/read-entries.js';
import { faultInCell, typedText } from './cell-values.js';
import { type WrittenAmount, markProvedBy, parseWrittenAmount } from './written-amount.js';

export interface Amount {
  /** Plain, and with a minus if negative. */
  decimal: string;
  /** The currencies that the cell or its format shows. */
  currencyMarks: string[];
}

/** The file's decimal mark, and how that is known. */
interface Convention {
  mark: DecimalMark;
  source: string;
}

/** Makes the reader of a file's amounts, all of which share one decimal mark. */
export function amountReader(
  entries: Entry[],
  given: DecimalMark | undefined,
): (cell: Cell | undefined) => Amount | Complaint {
  const convention = given
    ? { mark: given, source: 'the file is read with' }
    : conventionOf(entries);

  return (cell) => {
    if (!cell) return { message: 'is required' };
    const fault = faultInCell('amount', cell);
    if (fault) return fault;
    if (cell.number !== undefined) {
      return { decimal: cell.number, currencyMarks: currencyMarksOfFormat(cell.format ?? '') };
    }
    const written = parseWrittenAmount(typedText(cell));
    if (!written) return { message: 'is not an amount; write it like 1234.56 or 1.234,56' };
    return settle(written, convention);
  };
}

/** The mark that most amounts prove, so that the odd ones out are the faults. */
function conventionOf(entries: Entry[]): Convention | undefined {
  const rowsByMark = new Map<DecimalMark, number[]>();
  for (const { row, cells, fault } of entries) {
    if (fault || !cells.amount || cells.amount.number !== undefined) continue;
    const written = parseWrittenAmount(typedText(cells.amount));
    const mark = written && markProvedBy(written);
    if (mark) rowsByMark.set(mark, [...(rowsByMark.get(mark) ?? []), row]);
  }
  const [commonest] = [...rowsByMark].sort(([, a], [, b]) => b.length - a.length);
  return commonest && { mark: commonest[0], source: `row ${commonest[1][0]} has` };
}

function settle(written: WrittenAmount, convention: Convention | undefined): Amount | Complaint {
  const { readings, currencyMarks, isNegative } = written;
  if (!convention && readings.point !== readings.comma) {
    const choices = `${readings.comma} with ?decimal=comma, and ${readings.point} with ?decimal=point`;
    return {
      message: `is ambiguous: it is ${choices}`,
      option: 'decimal',
      cause: `could be ${readings.comma} or ${readings.point}`,
    };
  }
  const decimal = readings[convention?.mark ?? 'point'];
  if (decimal !== undefined)
    return { decimal: isNegative ? `-${decimal}` : decimal, currencyMarks };
  const clash = `is written for a decimal ${markProvedBy(written)}, but ${convention?.source} a decimal ${convention?.mark}`;
  return { message: `${clash}; write all amounts with one decimal mark` };
}
