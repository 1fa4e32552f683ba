import { looksLikeIban } from '../../parties/iban.js';
import { findAsset } from '../../money/assets.js';
import { type ByField } from '../fields.js';
import { type Row, columnLetters, textAt } from '../sheets/sheet.js';
import type { Layout } from './choose-columns.js';

// What is left on each side when 1,234.56 or 12,50 is cut at a comma.
const BEFORE_A_COMMA = /^\D*(\d+|\d{1,3}([. ']\d{3})+)$/;
const AFTER_A_COMMA = /^(\d{1,2}|\d{3}(\.\d+)?)\s*(\p{Sc}|[A-Z]{3})?$/u;
const ACCOUNT_DIGITS = /\d{4} ?\d{3}/;

export function hasAccountAndAmount(row: Row, columns: ByField<number>): boolean {
  const { amount, IBAN, accountNumber } = columns;
  const hasAccount = looksLikeIban(textAt(row, IBAN)) || /\d{4}/.test(textAt(row, accountNumber));
  return hasAccount && /\d/.test(textAt(row, amount));
}

/** Makes the check that a row's cells stand under their headers. It says what is wrong, if not. */
export function alignmentCheck(
  { sheet: { delimiter }, header, body }: Layout,
  columns: ByField<number>,
): (row: Row) => string | undefined {
  const width = header.texts.length;
  const { amount = 0, remittance } = columns;
  const payments = body.filter((row) => hasAccountAndAmount(row, columns));
  const fewest = Math.min(...new Set(payments.map((row) => row.cells.length)));
  const quoteIt = `put quotation marks around a cell that holds ${JSON.stringify(delimiter)}`;

  /** The row may still fit the header, if the cells that it pushed along were empty or left out. */
  function hasSplitAmount(row: Row): boolean {
    const [before, after] = [textAt(row, amount), textAt(row, amount + 1)];
    if (delimiter !== ',' || !BEFORE_A_COMMA.test(before)) return false;
    if (!AFTER_A_COMMA.test(after)) return false;
    if (row.cells.length > fewest || row.cells.length !== header.row.cells.length) return true;
    return !isAlignedAfterAmount(row) && !(/^\d{3}/.test(after) && /\d{4}/.test(before));
  }

  /** A split would have pushed these out of their columns. */
  function isAlignedAfterAmount(row: Row): boolean {
    const later = (column = 0): string => (column > amount ? textAt(row, column) : '');
    return (
      looksLikeIban(later(columns.IBAN)) ||
      findAsset(later(columns.currency).toUpperCase()) !== undefined
    );
  }

  function hasSplitRemittance(row: Row): boolean {
    if (delimiter === undefined || remittance === undefined) return false;
    const isLonger = row.cells.length > Math.max(fewest, header.row.cells.length);
    return isLonger && textAt(row, remittance + 1) !== '';
  }

  /** Two stray quotation marks make one cell of all the rows between them. */
  function hasSwallowedRows({ cells }: Row): boolean {
    if (delimiter === undefined) return false;
    const laterLines = cells.flatMap((cell) => cell?.text.split(/[\r\n]/).slice(1) ?? []);
    const isWideEnough = (line: string): boolean =>
      line.split(delimiter).length >= Math.min(width, fewest);
    return laterLines.some((line) => isWideEnough(line) && ACCOUNT_DIGITS.test(line));
  }

  /** A line that was pasted with another delimiter, or saved without being split. */
  function isInOneCell({ cells }: Row): boolean {
    const isLine = (text = ''): boolean =>
      text.split(/[,;\t]/, 3).length > 2 && ACCOUNT_DIGITS.test(text);
    return !cells[amount] && cells.some((cell) => isLine(cell?.text));
  }

  return (row) => {
    if (isInOneCell(row))
      return 'seems to have a whole payment in one cell; split it into the columns';
    const last = row.cells.findLastIndex(Boolean);
    if (last >= width || hasSplitRemittance(row)) {
      const wayOut = `give column ${columnLetters(Math.max(last, width))} a header, or empty it`;
      return `has more cells than the header; ${delimiter ? `${quoteIt}, or ` : ''}${wayOut}`;
    }
    if (hasSplitAmount(row)) {
      const amountText = `${textAt(row, amount)},${textAt(row, amount + 1)}`;
      return `seems to have the amount ${amountText.slice(0, 40)} in two cells; ${quoteIt}, or write the amount with its decimals`;
    }
    return hasSwallowedRows(row)
      ? 'has a cell that takes in the rows below it; look for a stray quotation mark'
      : undefined;
  };
}
