import { ApiProperty } from '@nestjs/swagger';
import { ENTRY_KINDS, type EntryKind } from '../ledger/book/pockets.js';
import { BomField } from '../platform/http/csv.js';
import { NULLABLE_TEXT } from '../platform/http/operation.js';
import { BAD_CURSOR, LimitQuery } from '../platform/http/paging.js';
import { Field } from '../platform/validation/field.js';
import { calendarDate, stringRule, text } from '../platform/validation/rules.js';

// The day and the line of the last row shown, and that row's place in its line.
const CURSOR = /^(\d{4}-\d\d-\d\d)_([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})_([\w.-]{1,200})$/;

export function partsOfCursor(
  cursor = '',
): [day: string, lineId: string, place: string] | undefined {
  const [, day = '', lineId = '', place = ''] = CURSOR.exec(cursor) ?? [];
  return calendarDate.faultIn(day, {}) ? undefined : [day, lineId, place];
}

export class JournalQuery extends LimitQuery {
  @BomField() bom?: string;
  @Field(stringRule(String, (cursor) => (partsOfCursor(cursor) ? undefined : BAD_CURSOR)), {
    optional: true,
    description: 'The `nextCursor` of the page before.',
  })
  cursor?: string;
  @Field(calendarDate, { optional: true, description: 'The first day.' }) from?: string;
  @Field(calendarDate, { optional: true, description: 'The day after the last.' }) to?: string;
}

export class JournalRowView {
  @ApiProperty({ format: 'date' }) date!: string;
  @ApiProperty() lineId!: string;
  @ApiProperty({ type: String, enum: [...ENTRY_KINDS, 'open'] }) kind!: EntryKind | 'open';
  @ApiProperty({ description: 'Negative when money left the bank account.' }) amount!: string;
  @ApiProperty() asset!: string;
  @ApiProperty(NULLABLE_TEXT) code!: string | null;
  @ApiProperty(NULLABLE_TEXT) counterparty!: string | null;
  @ApiProperty(NULLABLE_TEXT) text!: string | null;
  @ApiProperty(NULLABLE_TEXT) reference!: string | null;
  @ApiProperty(NULLABLE_TEXT) paymentId!: string | null;
}

export class CloseDto {
  @Field(calendarDate, { description: 'The last day to close.', example: '2026-03-31' })
  through!: string;
}

export class ReopenPeriodDto {
  @Field(calendarDate, {
    optional: true,
    description: 'The last day that stays closed. Null for none.',
  })
  through?: string;
  @Field(calendarDate, {
    optional: true,
    description:
      'The last closed day, as it was seen. Reopening is refused if it has changed since.',
  })
  closedThrough?: string;
  @Field(text(1000), { example: 'A fee has the wrong code' }) note!: string;
}

export class ClosingView {
  @ApiProperty({ description: 'Nothing is in the way of closing through that day.' })
  ready!: boolean;
  @ApiProperty({
    ...NULLABLE_TEXT,
    format: 'date',
    description: 'The day of the latest closing balance.',
  })
  asOf!: string | null;
  @ApiProperty({
    ...NULLABLE_TEXT,
    description:
      'The first closing balance of that day or later, less its lines. Null if there is none.',
  })
  statementGaps!: string | null;
  @ApiProperty({ description: 'A statement up to that one lacks a page.' }) awaitsPages!: boolean;
  @ApiProperty({
    type: [String],
    description: 'The first 1,000 lines that are open through that day.',
  })
  openLines!: string[];
  @ApiProperty({
    description:
      'How many lines of the days to be closed have a booking with no code. They are not in the way.',
  })
  uncodedCount!: number;
}
