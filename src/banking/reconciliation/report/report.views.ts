import { ApiProperty } from '@nestjs/swagger';
import { ENTRY_KINDS, type EntryKind } from '../../../ledger/book/pockets.js';
import { NULLABLE_TEXT, NULLABLE_TIME } from '../../../platform/http/operation.js';

export class CausesView {
  @ApiProperty({ description: "The sum of its lines' open parts." }) openLines!: string;
  @ApiProperty({
    description: 'Minus the settlements, returns, deposits and withdrawals that no line explains.',
  })
  notOnStatement!: string;
  @ApiProperty({
    description: 'Minus the transfers, swaps, loans and moves that no line explains.',
  })
  bookOnly!: string;
  @ApiProperty({ description: "The bank's balance less all its lines." }) statementGaps!: string;
}

export class ReconciliationView {
  @ApiProperty() asset!: string;
  @ApiProperty({
    type: String,
    format: 'date',
    description: 'The day of the latest closing balance.',
  })
  asOf!: string;
  @ApiProperty() bankBalance!: string;
  @ApiProperty({
    description: 'What its ledger accounts hold now: available, in flight and pledged.',
  })
  ledgerBalance!: string;
  @ApiProperty() difference!: string;
  @ApiProperty({ description: 'They add up to the difference.' }) causes!: CausesView;
  @ApiProperty({ description: 'A statement lacks a page.' }) awaitsPages!: boolean;
  @ApiProperty({ description: 'Every cause is zero, no line is open, and no page is missing.' })
  reconciled!: boolean;
}

export class OutstandingView {
  @ApiProperty({ ...NULLABLE_TEXT, description: 'Null for a move.' }) bookingId!: string | null;
  @ApiProperty({ type: String, enum: [...ENTRY_KINDS, 'move'] }) kind!: EntryKind | 'move';
  @ApiProperty() account!: string;
  @ApiProperty({ description: 'As it changed `ledgerBalance`.' }) amount!: string;
  @ApiProperty(NULLABLE_TEXT) paymentId!: string | null;
  @ApiProperty(NULLABLE_TEXT) planId!: string | null;
  @ApiProperty(NULLABLE_TEXT) reference!: string | null;
  @ApiProperty({ ...NULLABLE_TEXT, description: "A payment's beneficiary." }) counterparty!:
    string | null;
  @ApiProperty(NULLABLE_TIME) createdAt!: Date | null;
}
