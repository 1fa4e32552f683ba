import type { Workbook } from '@borgar/xlsx-convert';
import { format as formatted, isDateFormat } from 'numfmt';
import { plainDecimal } from '../../money/fraction.js';
import { type Cell, isBlank } from './sheet.js';

type StoredCell = Workbook['sheets'][number]['cells'][string];

// What a spreadsheet shows and accepts. Further digits are the noise of binary arithmetic.
const SIGNIFICANT_DIGITS = 15;
const DAYS_FROM_1900_TO_1904 = 1462;
// Stored for "the short date of whoever opens this", so it says nothing of what they saw.
const LOCAL_DATE_FORMAT = /^m+[-/]d+[-/]y+$/;
const FIXED_DECIMALS = /^0+\.0+$/;
const AS_A_QUANTITY = /[#0?][,.][#0?]|%|E[+-][#0]/i;

export function cellOf(stored: StoredCell, workbook: Workbook): Cell | undefined {
  const value = stored.v ?? undefined;
  if (stored.t === 'e') return { text: String(value), fault: `holds the error ${String(value)}` };
  if (value === undefined) {
    if (stored.f === undefined) return undefined;
    const fault = 'is a formula with no saved result; open the workbook, and save it again';
    return { text: '=', fault };
  }
  if (typeof value === 'string') return isBlank(value) ? undefined : { text: value };
  if (typeof value === 'boolean') {
    const text = String(value).toUpperCase();
    return { text, fault: `holds ${text}, which is not an amount or a text` };
  }
  if (!Number.isFinite(value))
    return { text: '#NUM!', fault: 'holds a number that cannot be read' };
  if (value === 0 && stored.f !== undefined) {
    const fault =
      'is a formula that gives zero, as one does for an empty cell or until it is calculated';
    return { text: '0', fault };
  }

  const number = plainDecimal(Number(value.toPrecision(SIGNIFICANT_DIGITS)));
  const format = workbook.styles?.[stored.s ?? 0]?.numberFormat;
  if (format === undefined) return { text: number, number };
  if (!isDateFormat(format)) return { text: withShownZeros(number, format), number, format };

  const serial =
    value + (workbook.calculationProperties?.epoch === 1904 ? DAYS_FROM_1900_TO_1904 : 0);
  const text = show(LOCAL_DATE_FORMAT.test(format) ? 'yyyy-mm-dd' : format, serial);
  return { text, number, format, isDate: true };
}

function show(format: string, value: number): string {
  return formatted(format, value, { throws: false }).trim();
}

/** What a format such as `00-00-00` or `"INV-"0000` adds to a number is part of the text. */
function withShownZeros(number: string, format: string): string {
  // Invoice 2026.10 is not invoice 2026.1.
  if (number.includes('.') && FIXED_DECIMALS.test(format)) {
    const shown = show(format, Number(number));
    return shown.includes(number) ? shown : number;
  }
  if (!/^\d+$/.test(number) || AS_A_QUANTITY.test(format)) return number;
  const shown = show(format, Number(number));
  return shown.replace(/\D/g, '').includes(number) ? shown : number;
}
