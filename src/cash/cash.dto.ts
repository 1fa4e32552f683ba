import { ApiProperty } from '@nestjs/swagger';
import { assetCode } from '../money/money-rules.js';
import { DAY, NULLABLE_TEXT } from '../platform/http/operation.js';
import { Field } from '../platform/validation/field.js';
import { calendarDate, uuid } from '../platform/validation/rules.js';
import { type CashFlow, FLOW_KINDS } from './forecast.js';

export class CashQuery {
  @Field(assetCode, { description: 'That of the total.', example: 'EUR' }) currency!: string;
  @Field(calendarDate, { optional: true, description: 'The first day. A week ago, if left out.' })
  from?: string;
  @Field(calendarDate, {
    optional: true,
    description: 'The day after the last. 30 days ahead, if left out.',
  })
  to?: string;
}

export class FlowsQuery {
  @Field(calendarDate) date!: string;
  @Field(uuid, { optional: true }) bankAccountId?: string;
}

export class TotalDayView {
  @ApiProperty(DAY) date!: string;
  @ApiProperty({ ...NULLABLE_TEXT, description: "At the day's end. Null if it is not known." })
  balance!: string | null;
}

export class CashDayView extends TotalDayView {
  @ApiProperty() in!: string;
  @ApiProperty() out!: string;
}

export class BankCashView {
  @ApiProperty() bankAccountId!: string;
  @ApiProperty() asset!: string;
  @ApiProperty({
    ...DAY,
    nullable: true,
    description: 'The day of the latest closing balance. Later days are a forecast.',
  })
  asOf!: string | null;
  @ApiProperty(NULLABLE_TEXT) bankBalance!: string | null;
  @ApiProperty(NULLABLE_TEXT) overdraft!: string | null;
  @ApiProperty({ type: [CashDayView] }) days!: CashDayView[];
}

export class CashView {
  @ApiProperty() currency!: string;
  @ApiProperty({ description: 'The latest closing balances, added up as the total is.' })
  bankBalance!: string;
  @ApiProperty({ type: [TotalDayView], description: 'The total, at the latest mid rates.' })
  days!: TotalDayView[];
  @ApiProperty({
    type: [String],
    description: 'The bank accounts that the total leaves out, for want of a statement or a rate.',
  })
  unconverted!: string[];
  @ApiProperty({ type: [BankCashView] }) bankAccounts!: BankCashView[];
}

export class CashFlowView {
  @ApiProperty({ type: String, enum: FLOW_KINDS }) kind!: CashFlow['kind'];
  @ApiProperty() bankAccountId!: string;
  @ApiProperty() asset!: string;
  @ApiProperty({ description: 'Negative if it leaves.' }) amount!: string;
  @ApiProperty(NULLABLE_TEXT) counterparty!: string | null;
  @ApiProperty(NULLABLE_TEXT) text!: string | null;
  @ApiProperty(NULLABLE_TEXT) lineId!: string | null;
  @ApiProperty(NULLABLE_TEXT) paymentId!: string | null;
  @ApiProperty(NULLABLE_TEXT) planId!: string | null;
  @ApiProperty(NULLABLE_TEXT) expectedId!: string | null;
}

export class DayFlowsView {
  @ApiProperty({ type: [CashFlowView], description: 'The 200 largest.' }) flows!: CashFlowView[];
  @ApiProperty() count!: number;
}
