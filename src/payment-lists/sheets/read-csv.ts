import { CsvError, type Options, parse } from 'csv-parse/sync';
import iconv from 'iconv-lite';
import { encodingOf } from '../../platform/text-encoding.js';
import { faultAt, refuseFile, refuseImport, settledBy } from '../faults.js';
import { type Cell, type Row, type Sheet, isBlank } from './sheet.js';

const CONTROL_CHARACTER = /(?![\s\x80-\x9f])\p{Cc}/gu;
const DELIMITERS = [',', ';', '\t'];
// Excel takes the delimiter from this line, and gives the line no number.
const SEP_LINE = /^"?sep=([^\r\n"])"?[,;\t ]*(\r\n?|\n)/i;
// Both are far beyond any list of 1,000 payments, and bound the memory that a file can take.
const MAX_ROWS = 50_000;
const OVERLONG_LINE = /^.{500000}/m;
// Enough to reach the header in most files, and then past any titles.
const SAMPLE_ROWS = [5, 150];

const CSV_OPTIONS: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
};

/** How much some rows look like the start of a payment list, and whether they surely are. */
type Judge = (rows: Row[]) => { score: number; isSure: boolean };

/** Takes the delimiter whose first rows score best. */
export function readCsv(bytes: Buffer, encoding: string | undefined, judge: Judge): Sheet {
  const guessed = encoding === undefined ? encodingOf(bytes) : undefined;
  const decoded = decode(bytes, encoding);
  const [sepLine = '', declared] = SEP_LINE.exec(decoded) ?? [];
  const text = withoutEmptyEnd(decoded.slice(sepLine.length));
  if (OVERLONG_LINE.test(text))
    throw refuseFile({ message: 'has a line of 500,000 characters or more' });
  const delimiter = declared ?? bestDelimiter(text, judge);

  const { rows, count, isCutShort } = readRows(text, delimiter, MAX_ROWS + 1);
  if (isCutShort) {
    const message = 'opens a quotation mark that is never closed';
    throw refuseImport([faultAt({ row: count + 1 }, { message })]);
  }
  if (count > MAX_ROWS) throw refuseFile({ message: 'has far more rows than 1,000 payments take' });
  return { rows, delimiter, isEncodingGuessed: guessed === 'windows-1252' };
}

function bestDelimiter(text: string, judge: Judge): string {
  let best = { delimiter: ',', score: 0, isSure: false };
  for (const count of SAMPLE_ROWS) {
    for (const delimiter of DELIMITERS) {
      const verdict = judge(readRows(text, delimiter, count).rows);
      if (verdict.score > best.score) best = { delimiter, ...verdict };
    }
    if (best.isSure) break;
  }
  return best.delimiter;
}

function decode(bytes: Buffer, given: string | undefined): string {
  const encoding = given?.replace(/-sig$/i, '') ?? encodingOf(bytes);
  if (!iconv.encodingExists(encoding)) {
    throw refuseFile(
      settledBy(
        'encoding',
        `cannot be read as "${given}"`,
        'name an encoding such as ?encoding=iso-8859-2',
      ),
    );
  }
  const text = iconv.decode(bytes, encoding);
  // An export may have a stray control character, and a binary file is full of them.
  if (given || text.replace(CONTROL_CHARACTER, '').length >= text.length * 0.98) return text;
  throw refuseFile({ message: 'is neither CSV text nor an xlsx workbook' });
}

/** A sheet that was formatted down to its last row is saved with a million empty ones. */
function withoutEmptyEnd(text: string): string {
  let end = text.length;
  for (let at = end - 1; at >= 0 && ',;\t \r\n\x1a'.includes(text.charAt(at)); at--) {
    if ('\r\n\x1a'.includes(text.charAt(at))) end = at;
  }
  return text.slice(0, end);
}

interface Reading {
  rows: Row[];
  count: number;
  isCutShort: boolean;
}

function readRows(text: string, delimiter: string, maxRows: number): Reading {
  const reading: Reading = { rows: [], count: 0, isCutShort: false };
  function keep(record: string[]): null {
    const row = { number: ++reading.count, cells: record.map(cellOf) };
    if (row.cells.some(Boolean)) reading.rows.push(row);
    return null;
  }
  try {
    parse(text, { ...CSV_OPTIONS, delimiter, to: maxRows, on_record: keep });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    reading.isCutShort = true;
  }
  return reading;
}

function cellOf(given: string): Cell | undefined {
  // Exports write ="0123" to keep a spreadsheet from taking the text for a number.
  // And the parser leaves the quotation marks on a cell if a space follows them.
  const [, formula, padded] = /^="([^"]*)"$|^"([^"]*)"[ \t]+$/.exec(given) ?? [];
  const text = formula ?? padded ?? given;
  return isBlank(text) ? undefined : { text };
}
