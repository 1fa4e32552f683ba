/** Unicode's own way to strike text through. */
export const STRIKE_MARK = '\u0336';

/** A cell that is not empty. */
export interface Cell {
  /** As the spreadsheet shows it, except that a number is never rounded or grouped. */
  text: string;
  /** For a cell that is stored as a number: that number, to 15 significant digits. */
  number?: string;
  format?: string;
  isDate?: boolean;
  /** Of a date, as YYYY-MM-DD. */
  day?: string;
  /** By its font, or that of a part of its text. */
  isStruck?: boolean;
  /** A rule of conditional formatting strikes it through if some formula holds, which is not saved. */
  mayBeStruck?: boolean;
  /** Why the cell's value cannot be known. */
  fault?: string;
}

export interface Row {
  /** As the spreadsheet numbers it. */
  number: number;
  /** By column, from 0. A CSV row keeps its empty cells at the end, so its length is its count. */
  cells: (Cell | undefined)[];
  isHidden?: boolean;
  /** The columns in which a merged cell shows the value of a row above. */
  mergedColumns?: number[];
}

/** A worksheet or a CSV file, without its empty rows. */
export interface Sheet {
  rows: Row[];
  name?: string;
  delimiter?: string;
  /** It is no Unicode, and nobody has said what it is. */
  isEncodingGuessed?: boolean;
  isHidden?: boolean;
  hiddenColumns?: Span[];
}

/** Rows or columns counted from 1, both ends included. */
export interface Span {
  start: number;
  end: number;
}

export function isWithin(spans: Span[], position: number): boolean {
  return spans.some(({ start, end }) => start <= position && position <= end);
}

export function isBlank(text: string): boolean {
  return !/[^\s\p{Cf}]/u.test(text);
}

export function textAt({ cells }: Row, column: number | undefined): string {
  return column === undefined ? '' : (cells[column]?.text.trim() ?? '');
}

/** A for 0, AA for 26. */
export function columnLetters(column: number): string {
  const letter = String.fromCharCode(65 + (column % 26));
  return column < 26 ? letter : columnLetters(Math.floor(column / 26) - 1) + letter;
}

export function columnOf(letters: string): number {
  return (
    [...letters.toUpperCase()].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1
  );
}
