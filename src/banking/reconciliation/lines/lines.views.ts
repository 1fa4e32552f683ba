import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { NULLABLE_TEXT, TIME } from '../../../platform/http/operation.js';
import { type BankLine, LINE_KINDS } from '../../messages/lines/bank-line.entity.js';

const DAY = { type: String, format: 'date' } as const;

export class StatementView {
  @ApiProperty() statementId!: string;
  @ApiProperty({ ...NULLABLE_TEXT, description: 'Null until its bank account is added.' })
  bankAccountId!: string | null;
  @ApiProperty({ description: 'The account, as the bank names it.' }) number!: string;
  @ApiProperty() asset!: string;
  @ApiProperty(NULLABLE_TEXT) opening!: string | null;
  @ApiProperty(NULLABLE_TEXT) closing!: string | null;
  @ApiProperty({ ...DAY, nullable: true }) closingDate!: string | null;
  @ApiProperty() lineCount!: number;
  @ApiProperty({
    description: 'False if its lines do not lead from its opening to its closing balance.',
  })
  balanced!: boolean;
}

export class LineView {
  @ApiProperty() lineId!: string;
  @ApiProperty(NULLABLE_TEXT) bankAccountId!: string | null;
  @ApiProperty({ type: String, enum: LINE_KINDS }) kind!: BankLine['kind'];
  @ApiProperty(DAY) bookedOn!: string;
  @ApiProperty() asset!: string;
  @ApiProperty({ description: 'Negative for a debit.' }) amount!: string;
  @ApiProperty({ description: 'The amount less what is tied to it.' }) open!: string;
  @ApiProperty() dismissed!: boolean;
  @ApiProperty(NULLABLE_TEXT) counterparty!: string | null;
  @ApiProperty(NULLABLE_TEXT) text!: string | null;
  @ApiProperty(NULLABLE_TEXT) bankReference!: string | null;
  @ApiProperty(NULLABLE_TEXT) endToEndId!: string | null;
  @ApiProperty({ type: [String], description: 'The payments that are tied to it.' })
  paymentIds!: string[];
  @ApiProperty({ type: [String], description: 'The ledger accounts that it was booked to.' })
  bookedTo!: string[];
  @ApiProperty(NULLABLE_TEXT) note!: string | null;
}

/** A payment or a booking. An outstanding settlement or return has both ids, and either will do. */
export class SuggestionView {
  @ApiPropertyOptional() paymentId?: string;
  @ApiPropertyOptional() bookingId?: string;
  @ApiProperty({ description: "`payment`, or the booking's kind." }) kind!: string;
  @ApiProperty() amount!: string;
  @ApiProperty({ ...NULLABLE_TEXT, description: 'A beneficiary or a reference.' }) label!:
    string | null;
  @ApiProperty(TIME) createdAt!: Date;
}

export class LineDetailsView extends LineView {
  @ApiProperty({ type: [SuggestionView], description: 'Of exactly the open amount, best first.' })
  suggestions!: SuggestionView[];
}
