import { ApiProperty } from '@nestjs/swagger';
import { accountName } from '../../../ledger/accounts/account-name.js';
import { CodeField } from '../../../ledger/code-field.js';
import { formatUnits } from '../../../money/amounts.js';
import { signedAmount } from '../../../money/money-rules.js';
import { NULLABLE_TEXT, TIME } from '../../../platform/http/operation.js';
import { PageQuery } from '../../../platform/http/paging.js';
import { Field } from '../../../platform/validation/field.js';
import { nested } from '../../../platform/validation/read-dto.js';
import { calendarDate, itemsOf, oneOf, text, uuid } from '../../../platform/validation/rules.js';
import { anyId } from '../lines/lines.dto.js';
import { ExpectedItem } from './expected-item.entity.js';

const STATUSES = ['open', 'received'] as const;
const MAX_ITEMS = 1000;

export class CreateExpectedDto {
  @Field(anyId) bankAccountId!: string;
  @Field(accountName, { example: 'main' }) account!: string;
  @Field(signedAmount, { description: 'Negative for money that leaves.', example: '1190.00' })
  amount!: string;
  @Field(calendarDate, { example: '2030-03-04' }) date!: string;
  @Field(text(255), { description: "A word that its line's text will hold.", example: 'INV-2041' })
  reference!: string;
  @Field(text(140), { optional: true }) counterparty?: string;
  @CodeField() code?: string;
}

export class CreateManyExpectedDto {
  @Field(itemsOf(nested(CreateExpectedDto), 'expected items', 1, MAX_ITEMS))
  items!: CreateExpectedDto[];
}

export class ExpectedQuery extends PageQuery {
  @Field(uuid, { optional: true }) bankAccountId?: string;
  @Field(oneOf(STATUSES), { optional: true }) status?: (typeof STATUSES)[number];
}

export class ExpectedView {
  @ApiProperty() expectedId!: string;
  @ApiProperty({ type: String, enum: STATUSES }) status!: (typeof STATUSES)[number];
  @ApiProperty() bankAccountId!: string;
  @ApiProperty() account!: string;
  @ApiProperty() asset!: string;
  @ApiProperty() amount!: string;
  @ApiProperty({ format: 'date' }) date!: string;
  @ApiProperty() reference!: string;
  @ApiProperty(NULLABLE_TEXT) counterparty!: string | null;
  @ApiProperty(NULLABLE_TEXT) code!: string | null;
  @ApiProperty({ ...NULLABLE_TEXT, description: 'The line that was booked for it.' })
  receivedLineId!: string | null;
  @ApiProperty(TIME) createdAt!: Date;
}

export class ManyExpectedView {
  @ApiProperty({ type: [ExpectedView] }) items!: ExpectedView[];
  @ApiProperty({ description: 'How many were left out, as they were there already.' })
  repeats!: number;
}

export function viewExpected(item: ExpectedItem): ExpectedView {
  const {
    id,
    bankAccountId,
    account,
    asset,
    date,
    reference,
    counterparty,
    code,
    lineId,
    createdAt,
  } = item;
  return {
    expectedId: id,
    status: lineId ? 'received' : 'open',
    bankAccountId,
    account,
    asset,
    amount: formatUnits(item.amount, asset),
    date,
    reference,
    counterparty,
    code,
    receivedLineId: lineId,
    createdAt,
  };
}
