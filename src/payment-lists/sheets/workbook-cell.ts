import { format as formatted, isDateFormat } from 'numfmt';
import { plainDecimal } from '../../money/fraction.js';
import type { XmlNode } from '../../platform/xml/xml-node.js';
import { type Cell, isBlank } from './sheet.js';

/** What the sheets of a workbook share. Cells and rules refer to an item by its index. */
export interface Shared {
  texts: (Cell | undefined)[];
  styles: { format?: string; isStruck: boolean }[];
  ruleStyles: XmlNode[];
  countsFrom1904: boolean;
}

// A workbook names these formats by number alone. The others change nothing that is read here.
const BUILT_IN_FORMATS = Object.entries({
  '0.00': [2],
  '"$"#,##0.00': [5, 6, 7, 8, 32, 34, 42, 44],
  'm/d/yy': [14, 26],
  'd-mmm-yy': [15],
  'd-mmm': [16],
  'mmm-yy': [17],
  'h:mm AM/PM': [18],
  'h:mm:ss AM/PM': [19],
  'h:mm': [20],
  'h:mm:ss': [21, 23, 24, 25],
  'm/d/yy h:mm': [22],
  'mm:ss': [35, 45],
  '[h]:mm:ss': [36, 46],
  'mm:ss.0': [47],
  'yyyy/mm/dd': [55],
}).flatMap(([format, ids]) => ids.map((id) => [id, format] as const));
// What a spreadsheet shows and accepts. Further digits are the noise of binary arithmetic.
const SIGNIFICANT_DIGITS = 15;
const DAYS_FROM_1900_TO_1904 = 1462;
// Stored for "the short date of whoever opens this", so it says nothing of what they saw.
const LOCAL_DATE_FORMAT = /^m+[-/]d+[-/]y+$/;
const FIXED_DECIMALS = /^0+\.0+$/;
const AS_A_QUANTITY = /[#0?][,.][#0?]|%|E[+-][#0]/i;

export function sharedOf(
  strings: XmlNode | undefined,
  styles: XmlNode | undefined,
  countsFrom1904: boolean,
): Shared {
  const all = (path: string): XmlNode[] => styles?.all(path) ?? [];
  const [fonts, formats] = [all('fonts/font'), new Map(BUILT_IN_FORMATS)];
  for (const format of all('numFmts/numFmt')) {
    formats.set(
      Number(format.attribute('numFmtId')),
      unescaped(format.exactAttribute('formatCode')),
    );
  }
  return {
    texts: strings?.all('si').map(richTextOf) ?? [],
    styles: all('cellXfs/xf').map((style) => ({
      format: formats.get(Number(style.attribute('numFmtId'))),
      isStruck: strikes(fonts[Number(style.attribute('fontId'))]),
    })),
    ruleStyles: all('dxfs/dxf'),
    countsFrom1904,
  };
}

export function cellOf(stored: XmlNode, shared: Shared): Cell | undefined {
  const style = shared.styles[Number(stored.attribute('s') ?? 0)];
  const cell = valueOf(stored, style?.format, shared);
  return cell && { ...cell, isStruck: style?.isStruck ? true : cell.isStruck };
}

export function isOn(node: XmlNode | undefined, attribute: string): boolean {
  return ['1', 'true'].includes(node?.attribute(attribute) ?? '');
}

export function strikes(font: XmlNode | undefined): boolean {
  const strike = font?.first('strike');
  return strike !== undefined && !['0', 'false'].includes(strike.attribute('val') ?? '');
}

/** A workbook writes what XML cannot hold as `_x000D_`. */
export function unescaped(text = ''): string {
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
}

function plainTextOf(stored = ''): Cell | undefined {
  const text = unescaped(stored);
  return isBlank(text) ? undefined : { text };
}

/** A text is stored whole, or in runs that each have a font. How it is pronounced is left out. */
function richTextOf(stored: XmlNode | undefined): Cell | undefined {
  const runs = stored ? [stored, ...stored.all('r')] : [];
  const cell = plainTextOf(runs.map((run) => run.first('t')?.exactText() ?? '').join(''));
  if (cell && runs.some((run) => strikes(run.first('rPr')) && run.text('t'))) cell.isStruck = true;
  return cell;
}

function valueOf(stored: XmlNode, format: string | undefined, shared: Shared): Cell | undefined {
  const [type = 'n', saved] = [stored.attribute('t'), stored.text('v')];
  const isFormula = stored.first('f') !== undefined;
  if (type === 'inlineStr') return richTextOf(stored.first('is'));
  if (type === 'str' || type === 'd') return plainTextOf(stored.first('v')?.exactText());
  if (saved === undefined) {
    const fault = 'is a formula with no saved result; open the workbook, and save it again';
    return isFormula ? { text: '=', fault } : undefined;
  }
  if (type === 's') return shared.texts[Number(saved)];
  if (type === 'e') return { text: saved, fault: `holds the error ${saved}` };
  if (type === 'b') {
    const text = ['0', 'false'].includes(saved) ? 'FALSE' : 'TRUE';
    return { text, fault: `holds ${text}, which is not an amount or a text` };
  }
  const value = type === 'n' ? Number(saved) : NaN;
  if (!Number.isFinite(value))
    return { text: '#NUM!', fault: 'holds a number that cannot be read' };
  if (value === 0 && isFormula) {
    const fault =
      'is a formula that gives zero, as one does for an empty cell or until it is calculated';
    return { text: '0', fault };
  }

  const number = plainDecimal(Number(value.toPrecision(SIGNIFICANT_DIGITS)));
  if (!format || /^general$/i.test(format)) return { text: number, number };
  if (!isDateFormat(format)) return { text: withShownZeros(number, format), number, format };

  const serial = value + (shared.countsFrom1904 ? DAYS_FROM_1900_TO_1904 : 0);
  const text = show(LOCAL_DATE_FORMAT.test(format) ? 'yyyy-mm-dd' : format, serial);
  return { text, number, format, isDate: true, day: show('yyyy-mm-dd', Math.floor(serial)) };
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
