import { ApiExtraModels, ApiProperty, getSchemaPath } from '@nestjs/swagger';
import { NULLABLE_TEXT, TIME } from '../platform/http/operation.js';
import { ENTRY_KINDS, type EntryKind } from './book/pockets.js';
import type { Funding } from './fundings/funding.entity.js';

export class AssetView {
  @ApiProperty() code!: string;
  @ApiProperty() decimals!: number;
  @ApiProperty({ description: 'Whether a `pay` step can send it.' }) payable!: boolean;
}

export class BalanceView {
  @ApiProperty() available!: string;
  @ApiProperty({ description: 'Reserved for payments that are still open.' }) inFlight!: string;
  @ApiProperty({ description: 'Held as collateral.' }) pledged!: string;
  @ApiProperty({ description: 'Borrowed and not yet repaid.' }) owed!: string;
}

@ApiExtraModels(BalanceView)
export class AccountView {
  @ApiProperty() name!: string;

  @ApiProperty({
    type: 'object',
    nullable: true,
    additionalProperties: { $ref: getSchemaPath(BalanceView) },
    description: 'Null for a person who is limited to other accounts.',
  })
  balances!: Record<string, BalanceView> | null;

  @ApiProperty(TIME) createdAt!: Date;
}

export class FundingView {
  @ApiProperty({ type: String, enum: ['deposit', 'withdrawal'] }) type!: Funding['type'];
  @ApiProperty() account!: string;
  @ApiProperty() asset!: string;
  @ApiProperty() amount!: string;
  @ApiProperty() reference!: string;
  @ApiProperty(TIME) createdAt!: Date;
}

export class EntryView {
  @ApiProperty() entryId!: string;
  @ApiProperty(TIME) createdAt!: Date;
  @ApiProperty({ type: String, enum: ENTRY_KINDS }) kind!: EntryKind;
  @ApiProperty() asset!: string;
  @ApiProperty({ description: 'Negative when money left.' }) amount!: string;
  @ApiProperty() balanceAfter!: string;
  @ApiProperty(NULLABLE_TEXT) planId!: string | null;
  @ApiProperty({
    ...NULLABLE_TEXT,
    description: "A funding's reference, or the end-to-end id of a payment that comes back.",
  })
  reference!: string | null;

  @ApiProperty({ description: 'Shared by all the entries of one cause.' }) bookingId!: string;
  @ApiProperty(NULLABLE_TEXT) planReference!: string | null;
  @ApiProperty(NULLABLE_TEXT) paymentId!: string | null;
  @ApiProperty({ ...NULLABLE_TEXT, description: "The statement's line that explains it." })
  lineId!: string | null;
  @ApiProperty({ ...NULLABLE_TEXT, description: "Its payee, or else its line's party." })
  counterparty!: string | null;
  @ApiProperty({
    ...NULLABLE_TEXT,
    format: 'date',
    description: "The bank's day, once a line explains it or its payment's settlement.",
  })
  bookedOn!: string | null;
}

class TotalsView {
  @ApiProperty() debits!: string;
  @ApiProperty() credits!: string;
}

@ApiExtraModels(TotalsView)
export class TrialBalanceView {
  @ApiProperty({ type: 'object', additionalProperties: { $ref: getSchemaPath(TotalsView) } })
  assets!: Record<string, TotalsView>;
}
