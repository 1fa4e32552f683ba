import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { BankAccountView } from '../banking/accounts/bank-accounts.views.js';
import { BUCKETS, type Bucket } from '../ledger/book/pockets.js';
import { SCHEME_NAMES, type SchemeName } from '../payments/instruction.js';
import { PaymentView } from '../payments/payments.views.js';
import { STEP_TYPES, type StepType } from '../plans/dto/steps.dto.js';
import { PLAN_STATUS_SCHEMA, type PlanStatus } from '../plans/plan-status.js';
import { TIME } from '../platform/http/operation.js';
import { WarningView } from '../warnings/warning.view.js';

export class MoneyView {
  @ApiProperty() asset!: string;
  @ApiProperty() amount!: string;
}

export class StepView {
  @ApiProperty({ type: String, enum: STEP_TYPES }) type!: StepType;
  @ApiPropertyOptional({
    description: 'What a swap spent, or a `pay` with a `fromAsset` reserved.',
  })
  input?: MoneyView;
  @ApiProperty() output!: MoneyView;
  @ApiPropertyOptional({ description: 'Its rate after the spread, rounded for display.' })
  rate?: string;
  @ApiPropertyOptional({ description: 'The bank account that pays a `pay` step.' })
  bankAccountId?: string;
  @ApiPropertyOptional({ type: String, enum: SCHEME_NAMES }) scheme?: SchemeName;
}

export class StatusChange {
  @ApiProperty(PLAN_STATUS_SCHEMA) status!: PlanStatus;
  @ApiProperty(TIME) at!: string;
}

export class SimulationView {
  @ApiProperty({ type: [StepView] }) steps!: StepView[];
  @ApiProperty({
    type: [BankAccountView],
    description: 'Those that would pay, which an approval covers.',
  })
  bankAccounts!: BankAccountView[];
  @ApiProperty({ type: [WarningView], description: 'They refuse nothing.' })
  warnings!: WarningView[];
  @ApiProperty({
    description: "Covers the bank accounts, the steps' amounts and the grave warnings.",
  })
  version!: string;
}

export class ShortfallView extends MoneyView {
  @ApiProperty({ description: 'It needs `amount` more, for the whole plan to run.' })
  account!: string;
  @ApiProperty({ type: String, enum: BUCKETS }) bucket!: Bucket;
}

export class PlanStateView {
  @ApiProperty() planId!: string;
  @ApiProperty(PLAN_STATUS_SCHEMA) status!: PlanStatus;
}

export class ExecutionView extends PlanStateView {
  @ApiProperty() executionId!: string;
  @ApiProperty(TIME) startedAt!: string;
  @ApiProperty({ type: [StepView] }) steps!: StepView[];
  @ApiProperty({ type: [PaymentView] }) payments!: PaymentView[];
}

/** Only `planId` and `status` are there before the plan is executed. */
export class StatusView extends PlanStateView {
  @ApiPropertyOptional() executionId?: string;
  @ApiPropertyOptional(TIME) startedAt?: string;
  @ApiPropertyOptional({ type: [StepView] }) steps?: StepView[];
  @ApiPropertyOptional({ type: [PaymentView] }) payments?: PaymentView[];
  @ApiPropertyOptional({ type: [StatusChange] }) history?: StatusChange[];
}
