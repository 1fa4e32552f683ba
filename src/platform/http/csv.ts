import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { StreamableFile } from '@nestjs/common';
import { stringify } from 'csv-stringify/sync';
import { Field } from '../validation/field.js';
import { oneOf } from '../validation/rules.js';
import type { Page } from './paging.js';

// Reading and writing this many takes a few milliseconds, which is all that others wait.
const ROWS_PER_PAGE = 250;
// A page that takes longer is waiting for the database, and holds up no other download.
const LONGEST_TURN_MS = 25;
// A spreadsheet may skip white space before these signs, and takes their full-width forms too.
const FORMULA = /^[\t\r]|^\s*[=+\-@＝＋－＠]/;
const DIALECT = { record_delimiter: 'windows', quoted_match: /[\r\n]/ } as const;

/** For the `content` of an operation that also answers in CSV. */
export const CSV_CONTENT = { 'text/csv': { schema: { type: 'string' } } };

export interface CsvExport<Item> {
  /** The download's name, without `.csv`. Never a user's free text. */
  name: string;
  /** The items' members, in order. One that is an object or a list is written as JSON. */
  columns: readonly (keyof Item & string)[];
  /** The columns that hold amounts, whose minus sign must stay as it is. */
  amounts?: readonly (keyof Item & string)[];
  /** From `BomField`. */
  bom: string | undefined;
  readPage(paging: { cursor: string | undefined; limit: number }): Promise<Page<Item>>;
}

interface Chunk {
  lines: string;
  nextCursor: string | null;
}

let lastTurn: Promise<void> = Promise.resolve();

export function BomField(): PropertyDecorator {
  return Field(oneOf(['true', 'false']), {
    optional: true,
    description: 'Starts CSV with a byte order mark, which Excel needs to read it as UTF-8.',
  });
}

export function wantsCsv(accept: string | undefined): boolean {
  return /text\/csv/i.test(accept ?? '');
}

/**
 * Streams a whole list, a page at a time, so no connection is held while the client reads. A failure
 * of the first page is an ordinary error; a later one breaks the download rather than shortening it.
 */
export async function csvDownload<Item>(list: CsvExport<Item>): Promise<StreamableFile> {
  const first = await readChunk(list, undefined);
  return new StreamableFile(Readable.from(chunksOf(list, first), { objectMode: false }), {
    type: 'text/csv; charset=utf-8',
    disposition: `attachment; filename="${list.name}.csv"`,
  });
}

async function* chunksOf<Item>(list: CsvExport<Item>, chunk: Chunk): AsyncGenerator<string> {
  yield stringify([list.columns], { ...DIALECT, bom: list.bom === 'true' }) + chunk.lines;
  while (chunk.nextCursor !== null) {
    chunk = await readChunk(list, chunk.nextCursor);
    yield chunk.lines;
  }
}

/** Downloads take turns, so that however many there are, other requests wait for about one page. */
function readChunk<Item>(list: CsvExport<Item>, cursor: string | undefined): Promise<Chunk> {
  const turn = lastTurn;
  const chunk = turn.then(async () => {
    const page = await list.readPage({ cursor, limit: ROWS_PER_PAGE });
    return { lines: linesOf(list, page), nextCursor: page.nextCursor };
  });
  lastTurn = turn.then(async () => {
    await Promise.race([Promise.allSettled([chunk]), sleep(LONGEST_TURN_MS)]);
  });
  return chunk;
}

function linesOf<Item>({ columns, amounts = [] }: CsvExport<Item>, { data }: Page<Item>): string {
  const cellsOf = (item: Item): string[] =>
    columns.map((column) => {
      const text = textOf(item[column]);
      return FORMULA.test(text) && !amounts.includes(column) ? `'${text}` : text;
    });
  return stringify(data.map(cellsOf), DIALECT);
}

function textOf(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (value instanceof Date) return value.toISOString();
  return typeof value === 'string' ? value : JSON.stringify(value);
}
