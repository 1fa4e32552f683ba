import { type TextLine, UnreadableMessage } from '../bank-report.js';
import { quoted } from '../bank-text.js';

// Each has the shape that its type needs, so that text such as "ORDER 7/16,5 KG" starts none.
const NEXT_IN_LINE =
  /(?<=\/ ?| {2})(?=02,[^,]{0,35},[^,]{0,35},\d?,\d{6}|03,[^,]{1,40},[A-Z]{0,3},|16,\d{3},[+-]?\d*,|(?:49|98|99),[+-]?\d+,\d|88,)/g;
const FULL_LINE = 80;
// Far more than any record needs.
const MAX_RECORD_LENGTH = 100_000;

/** A record with those that continue it. Its fields are read in their order, each once. */
export class Bai2Record {
  private readonly pieces: { text: string; isFull: boolean }[] = [];
  private length = 0;
  private piece = 0;
  private offset = 0;

  constructor(
    readonly type: string,
    readonly line: number,
  ) {}

  add(written: string, isFull: boolean): void {
    this.length += written.length + 1;
    if (this.length > MAX_RECORD_LENGTH)
      throw this.fault(`is longer than ${MAX_RECORD_LENGTH} characters`);
    const text = written.trimEnd();
    this.pieces.push(
      text.endsWith('/') ? { text: text.slice(0, -1), isFull: false } : { text: written, isFull },
    );
  }

  get hasMore(): boolean {
    return this.piece < this.pieces.length;
  }

  /** The next field would be the first of a continuation. */
  get isAtLineEnd(): boolean {
    return this.offset === 0;
  }

  /** Empty once there are no more. */
  next(): string {
    const text = this.pieces[this.piece]?.text ?? '';
    const end = text.indexOf(',', this.offset);
    const field = text.slice(this.offset, end < 0 ? undefined : end);
    this.offset = end + 1;
    if (end < 0) this.piece += 1;
    return field.trim();
  }

  /** All that is left, commas and slashes included. A full line goes on in the next. */
  text(): string {
    return this.pieces
      .slice(this.piece)
      .map(
        ({ text, isFull }, index) =>
          text.slice(index === 0 ? this.offset : 0) + (isFull ? '' : ' '),
      )
      .join('');
  }

  /** In minor units. Undefined if the field is empty. */
  amount(): bigint | undefined {
    const text = this.next();
    if (/^[+-]?\d{1,30}$/.test(text)) return BigInt(text);
    if (text === '') return undefined;
    throw this.fault(`has the amount ${quoted(text)}, which is no whole number of minor units`);
  }

  fault(fault: string): UnreadableMessage {
    return new UnreadableMessage(
      `is a BAI2 file whose record ${this.type} in line ${this.line} ${fault}`,
    );
  }
}

export function* recordsOf(lines: Iterable<TextLine>): Generator<Bai2Record> {
  let record: Bai2Record | undefined;
  for (const { number, text: line } of lines) {
    for (const text of splitLine(line.trimStart())) {
      const type = /^(01|02|03|16|49|88|98|99),/.exec(text)?.[1];
      if (type && type !== '88') {
        if (record) yield record;
        record = new Bai2Record(type, number);
      }
      // Some banks wrap a transaction's text with no 88.
      if (!record || (!type && record.type !== '16'))
        throw new UnreadableMessage(
          `is a BAI2 file whose line ${number}, ${quoted(text)}, is no record`,
        );
      record.add(type ? text.slice(3) : text, text.length >= FULL_LINE);
    }
  }
  if (record) yield record;
}

function* splitLine(line: string): Generator<string> {
  let start = 0;
  for (const { index } of line.matchAll(NEXT_IN_LINE)) {
    yield line.slice(start, index);
    start = index;
  }
  if (start < line.length) yield line.slice(start);
}
