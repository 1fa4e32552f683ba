import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { ENTRY_KINDS, type EntryKind } from '../../../ledger/book/pockets.js';
import { DAY, NULLABLE_TEXT, TIME } from '../../../platform/http/operation.js';
import { type BankLine, LINE_KINDS } from '../../statements/lines/bank-line.entity.js';
import { TIE_MAKERS, type Tie } from '../ties/tie.entity.js';

export class LineView {
  @ApiProperty() lineId!: string;
  @ApiProperty(NULLABLE_TEXT) bankAccountId!: string | null;
  @ApiProperty({ type: String, enum: LINE_KINDS }) kind!: BankLine['kind'];
  @ApiProperty(DAY) bookedOn!: string;
  @ApiProperty({ ...DAY, nullable: true }) valueDate!: string | null;
  @ApiProperty() asset!: string;
  @ApiProperty({ description: 'Negative for a debit.' }) amount!: string;
  @ApiProperty({ description: 'The amount less what is tied to it.' }) open!: string;
  @ApiProperty() dismissed!: boolean;
  @ApiProperty({ description: 'Its day in the journal is closed, so nothing can be done to it.' })
  closed!: boolean;
  @ApiProperty({
    ...DAY,
    description: 'Its day in the journal: later than `bookedOn` if it came late for a closed one.',
  })
  journalDate!: string;
  @ApiProperty(NULLABLE_TEXT) counterparty!: string | null;
  @ApiProperty(NULLABLE_TEXT) counterpartyAccount!: string | null;
  @ApiProperty(NULLABLE_TEXT) text!: string | null;
  @ApiProperty(NULLABLE_TEXT) bankReference!: string | null;
  @ApiProperty(NULLABLE_TEXT) endToEndId!: string | null;
  @ApiProperty({ ...NULLABLE_TEXT, description: "A return's reason code." }) reason!: string | null;
  @ApiProperty({ type: [String], description: 'The payments that are tied to it.' })
  paymentIds!: string[];
  @ApiProperty({
    type: [String],
    description: 'While it is open, the payments that it debits a second time.',
  })
  secondDebitOf!: string[];
  @ApiProperty({ type: [String], description: 'The ledger accounts that it was booked to.' })
  bookedTo!: string[];
  @ApiProperty({ ...NULLABLE_TEXT, description: 'The rule that booked it.' }) ruleId!:
    string | null;
  @ApiProperty({ ...NULLABLE_TEXT, description: "That rule's `text`, unless it has been deleted." })
  ruleText!: string | null;
  @ApiProperty(NULLABLE_TEXT) note!: string | null;
  @ApiProperty({ description: 'Covers what is open, and what explains the rest.' })
  version!: string;
}

/** A payment or a booking. An outstanding settlement or return has both ids, and either will do. */
export class SuggestionView {
  @ApiPropertyOptional() paymentId?: string;
  @ApiPropertyOptional() bookingId?: string;
  @ApiProperty({ description: "`payment`, `rejected_payment`, or the booking's kind." })
  kind!: string;
  @ApiProperty() amount!: string;
  @ApiProperty({ ...NULLABLE_TEXT, description: 'A beneficiary or a reference.' }) label!:
    string | null;
  @ApiProperty(TIME) createdAt!: Date;
}

export class TieView {
  @ApiProperty() bookingId!: string;
  @ApiProperty({ type: String, enum: ENTRY_KINDS }) kind!: EntryKind;
  @ApiProperty() account!: string;
  @ApiProperty({ description: 'The part of the line that it explains.' }) amount!: string;
  @ApiProperty({
    type: String,
    enum: TIE_MAKERS,
    description:
      "By the line's ids, by `match`, by `book` or a rule, or as one side of a second debit that was reversed.",
  })
  madeBy!: Tie['madeBy'];
  @ApiProperty(NULLABLE_TEXT) paymentId!: string | null;
  @ApiProperty(NULLABLE_TEXT) planId!: string | null;
  @ApiProperty({ type: [String], description: 'Its code, or those of its parts.' })
  codes!: string[];
  @ApiProperty({ ...NULLABLE_TEXT, description: 'A beneficiary or a reference.' }) label!:
    string | null;
}

export class LineDetailsView extends LineView {
  @ApiProperty({ type: [TieView], description: 'The first 100 bookings that explain it.' })
  ties!: TieView[];
  @ApiProperty() tieCount!: number;
  @ApiProperty({
    ...NULLABLE_TEXT,
    description: 'The code that was last given to a line of its party.',
  })
  suggestedCode!: string | null;
  @ApiProperty({
    type: [String],
    description: 'The first 100 payments that it names, and is not tied to.',
  })
  namedPaymentIds!: string[];
  @ApiProperty({
    ...NULLABLE_TEXT,
    description: 'While it has no bank account, a statement to assign.',
  })
  statementId!: string | null;
  @ApiProperty({ type: [SuggestionView], description: 'Of exactly the open amount, best first.' })
  suggestions!: SuggestionView[];
}
